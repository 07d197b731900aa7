// Package wire turns the rules' values into the API's, for admission's answers and for reports.
package wire

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// Source says whose choice a class is.
func Source(source rules.Source) pb.ClassSource {
	return [...]pb.ClassSource{
		rules.None:            pb.ClassSource_CLASS_SOURCE_NONE,
		rules.FromApplication: pb.ClassSource_CLASS_SOURCE_APPLICATION,
		rules.FromPod:         pb.ClassSource_CLASS_SOURCE_POD,
		rules.FromTenant:      pb.ClassSource_CLASS_SOURCE_TENANT,
	}[source]
}

// Application gives nil for none.
func Application(ref state.ApplicationRef) *pb.ApplicationRef {
	if ref.IsZero() {
		return nil
	}
	return &pb.ApplicationRef{Kind: ref.Kind, Name: ref.Name}
}
