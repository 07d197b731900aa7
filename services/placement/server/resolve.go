package server

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/wire"
)

// MaxBatch is the most questions in one BatchApplications.
const MaxBatch = 1000

// ResolveClass implements the RPC.
func (s *Service) ResolveClass(ctx context.Context, request *pb.ResolveClassRequest) (*pb.ResolveClassResponse, error) {
	response, err := s.resolveClass(ctx, request)
	if err == nil && !access.From(ctx).ClusterWide {
		response.Edits = nil // Inline, they hold the class's constraints, which may name nodes and other tenants.
	}
	return response, err
}

func (s *Service) resolveClass(ctx context.Context, request *pb.ResolveClassRequest) (*pb.ResolveClassResponse, error) {
	question, err := toQuestion(request)
	if err != nil {
		return nil, err
	}
	cluster := s.view(ctx, question.Namespace)
	var stamp rules.Stamp
	if question.Pod != nil {
		stamp, err = s.settings.Delivery.Stamp(cluster, question)
	} else {
		stamp.Resolution, err = rules.Resolve(cluster, question)
	}
	if err != nil {
		return nil, err
	}
	if question.Pod != nil {
		s.metrics.countPod(&stamp.Resolution)
	} else if own := cluster.Store.Namespace(question.Namespace); own != nil && stamp.Class != nil && (survey.Options{Exempt: s.settings.Exempt}).IsExempt(own) {
		stamp.Warnings = append(stamp.Warnings, survey.ExemptWarning(own.Name))
	}
	edits, err := fromEdits(stamp.Edits)
	return &pb.ResolveClassResponse{
		SchedulingClass: stamp.ClassName(),
		Source:          wire.Source(stamp.Source),
		Warnings:        stamp.Warnings,
		PassedOver:      fromPassedOver(stamp.Candidates),
		Application:     wire.Application(stamp.Application),
		Versions:        fromVersions(ctx, cluster, question.Namespace),
		Edits:           edits,
		Violations:      fromViolations(stamp.Violations),
	}, err
}

func toQuestion(request *pb.ResolveClassRequest) (q rules.Question, err error) {
	q = rules.Question{Namespace: request.GetNamespace(), Class: request.GetSchedulingClass()}
	switch {
	case request.GetPod() != nil && request.GetApplication() != nil:
		err = fault.InvalidRequest.Errorf("give a pod or an application, not both: a pod's owners lead to its application")
	case request.GetPod() != nil:
		q.Pod, err = toPod(q.Namespace, request.GetPod())
	case request.GetApplication() != nil:
		q.Application, err = toApplication(request.GetApplication())
	}
	return q, errors.Join(requireNamespace(q.Namespace), err)
}

// BatchApplications implements the RPC.
func (s *Service) BatchApplications(ctx context.Context, request *pb.BatchApplicationsRequest) (*pb.BatchApplicationsResponse, error) {
	if size := len(request.GetResolve()) + len(request.GetValidate()); size > MaxBatch {
		return nil, fault.LimitExceeded.Errorf("the batch has %d questions; the most is %d", size, MaxBatch)
	}
	resolved, err := answerEach(ctx, request.GetResolve(), s.ResolveClass)
	if err != nil {
		return nil, err
	}
	validated, err := answerEach(ctx, request.GetValidate(), s.ValidateApplication)
	return &pb.BatchApplicationsResponse{Resolved: resolved, Validated: validated}, err
}

func answerEach[Q, A any](ctx context.Context, questions []Q, answer func(context.Context, Q) (A, error)) ([]A, error) {
	answers := make([]A, len(questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8) // Most need no read; those that do would add up if they went one by one.
	for i, question := range questions {
		group.Go(func() (err error) {
			answers[i], err = answer(ctx, question)
			return err
		})
	}
	return answers, group.Wait()
}
