package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// patiently waits its turn where the service limits the caller's rate. A large plan is then slow,
// where the client's own few tries would have it fail.
func patiently(ctx context.Context, timeout time.Duration, ask func(context.Context) error) error {
	return repeat(ctx, timeout, ask, func(err error) bool { return placement.Reason(err) == pb.ErrorReason_ERROR_REASON_OVERLOADED })
}

// repeat tries until it succeeds, meets an error that will not pass, or runs out of time.
func repeat(ctx context.Context, timeout time.Duration, try func(context.Context) error, mayPass func(error) bool) (last error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		err := try(ctx)
		if err != nil && last != nil && ctx.Err() != nil {
			return last // It says more than that the time is up.
		}
		if last = err; err == nil || !mayPass(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return last
		case <-time.After(wait.Jitter(100*time.Millisecond, 1)):
		}
	}
}

// atLeast names this run's writes. Every question carries it, since each may go to another replica.
func (s *session) atLeast() *pb.AtLeast {
	s.mu.Lock()
	defer s.mu.Unlock()
	return proto.CloneOf(s.written)
}

// wrote records a write, and returns once the service has seen it.
func (s *session) wrote(ctx context.Context, kind fields.Kind, name, version string, diagnostics *diag.Diagnostics) {
	s.mu.Lock()
	latest := &s.written.NamespaceVersion
	if kind == classes {
		latest = &s.written.ClassVersion
	}
	if order, err := resourceversion.CompareResourceVersion(version, *latest); order > 0 || err != nil {
		*latest = version
	}
	s.mu.Unlock()

	await(ctx, kind.Name+" "+name, diagnostics, func(ctx context.Context) error {
		_, err := s.service.BatchApplications(ctx, &pb.BatchApplicationsRequest{AtLeast: s.atLeast()}) // It asks nothing else.
		return err
	})
}

// await repeats a question until it is answered. Failing that is only a warning: the write stands,
// and an error would have Terraform destroy a new resource at the next apply.
func await(ctx context.Context, subject string, diagnostics *diag.Diagnostics, ask func(context.Context) error) {
	if err := repeat(ctx, callTimeout, ask, func(error) bool { return true }); err != nil {
		warn(diagnostics, "Placement has not yet seen the change to "+subject, placement.Describe(err))
	}
}
