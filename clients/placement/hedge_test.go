package placement

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

type replica struct {
	takes time.Duration
	class string
	code  codes.Code
}

// synctest also fails a test that leaves a try running.
func TestTheFirstAnswerWins(t *testing.T) {
	hung := replica{takes: time.Hour}
	for name, test := range map[string]struct {
		replicas []replica
		want     replica
	}{
		"from a quick replica":            {[]replica{{class: "first"}}, replica{class: "first"}},
		"past a hung one":                 {[]replica{hung, {class: "second"}}, replica{class: "second"}},
		"past two hung ones":              {[]replica{hung, hung, {class: "third"}}, replica{class: "third"}},
		"from a busy one, if others fail": {[]replica{{takes: 2 * time.Second, class: "first"}, {code: codes.Unavailable}}, replica{class: "first"}},
		"even if it is an error":          {[]replica{hung, {code: codes.NotFound}}, replica{code: codes.NotFound}},
		"or the deadline, if all hang":    {[]replica{hung, hung, hung}, replica{code: codes.DeadlineExceeded}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
				defer cancel()
				var tries atomic.Int32
				var reply pb.ResolveClassResponse
				err := race(ctx, 400*time.Millisecond, &reply, func(ctx context.Context, reply proto.Message) error {
					asked := test.replicas[tries.Add(1)-1]
					select {
					case <-time.After(asked.takes):
						reply.(*pb.ResolveClassResponse).SchedulingClass = asked.class
						return status.Error(asked.code, "")
					case <-ctx.Done():
						return status.FromContextError(ctx.Err()).Err()
					}
				})
				if got := (replica{class: reply.GetSchedulingClass(), code: status.Code(err)}); got != test.want || int(tries.Load()) != len(test.replicas) {
					t.Errorf("got %+v after %d tries, want %+v", got, tries.Load(), test.want)
				}
			})
		})
	}
}
