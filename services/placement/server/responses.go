package server

// Turns the rules' answers into messages.

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/view"
	"github.com/cozystack/placement/services/placement/wire"
)

func fromPassedOver(candidates []rules.Candidate) []*pb.PassedOver {
	var passed []*pb.PassedOver
	for _, candidate := range candidates {
		if !candidate.PassedOver() {
			continue
		}
		reason := pb.PassedOver_REASON_NOT_FOUND
		if candidate.Outcome == rules.NotAccepted {
			reason = pb.PassedOver_REASON_NOT_ACCEPTED
		}
		passed = append(passed, &pb.PassedOver{SchedulingClass: candidate.Class, Source: wire.Source(candidate.Source), Reason: reason})
	}
	return passed
}

// fromVersions leaves a tenant's ancestors out, unless the caller may know of other tenants.
func fromVersions(ctx context.Context, cluster *view.View, namespace string) []*pb.ObjectVersion {
	clusterWide := access.From(ctx).ClusterWide
	versions := make([]*pb.ObjectVersion, 0, len(cluster.Versions()))
	for _, read := range cluster.Versions() {
		if clusterWide || read.Kind != state.Namespaces || read.Name == namespace {
			versions = append(versions, &pb.ObjectVersion{Kind: read.Kind.Name, Name: read.Name, ResourceVersion: read.Version})
		}
	}
	return versions
}

func fromEdits(edits []rules.Edit) ([]*pb.Edit, error) {
	messages := make([]*pb.Edit, len(edits))
	for i, edit := range edits {
		var value []byte
		var err error
		if text, isText := edit.Value.(string); isText { // Nearly all are, and Marshal would cost a tenth of the handler's time.
			value, err = jsontext.AppendQuote(make([]byte, 0, 64), text)
		} else if edit.Value != nil {
			value, err = json.Marshal(edit.Value, json.Deterministic(true))
		}
		if err != nil {
			return nil, err
		}
		messages[i] = &pb.Edit{Path: edit.Pointer, ValueJson: string(value)}
	}
	return messages, nil
}

func fromViolations(violations []rules.Violation) []*pb.Violation {
	var messages []*pb.Violation
	for _, violation := range violations {
		messages = append(messages, &pb.Violation{Field: violation.Field, Type: string(violation.Type), Message: violation.Message})
	}
	return messages
}
