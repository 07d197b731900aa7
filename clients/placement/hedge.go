package placement

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// patience is how long a call waits before it also asks another replica.
func patience(method string) time.Duration {
	switch method {
	case pb.PlacementService_Check_FullMethodName, pb.PlacementService_GetClass_FullMethodName,
		pb.PlacementService_BatchApplications_FullMethodName:
		return 5 * time.Second
	}
	return 400 * time.Millisecond
}

// hedge gets past a hung replica, which grpc-go cannot. The slow try is left running, because a
// time-out for each try would also cut off a replica that is only busy.
func hedge(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	message, ok := reply.(proto.Message)
	if !ok {
		return invoke(ctx, method, request, reply, conn, options...)
	}
	return race(ctx, patience(method), message, func(ctx context.Context, reply proto.Message) error {
		return invoke(ctx, method, request, reply, conn, options...)
	})
}

// race calls try, calls it again after wait, again after twice that, and so on. The first answer wins.
func race(ctx context.Context, wait time.Duration, reply proto.Message, try func(context.Context, proto.Message) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	replyType := reply.ProtoReflect().Type()
	timer := time.AfterFunc(wait, func() {
		rival := &overtaken{reply: replyType.New().Interface()}
		if rival.err = race(ctx, 2*wait, rival.reply, try); isAnswer(rival.err) {
			cancel(rival)
		}
	})
	defer timer.Stop()

	err := try(ctx, reply)
	if isAnswer(err) {
		return err
	}
	if rival, ok := context.Cause(ctx).(*overtaken); ok { //nolint:errorlint // It is never wrapped.
		proto.Reset(reply)
		proto.Merge(reply, rival.reply)
		return rival.err
	}
	return err
}

// overtaken is the cause with which a later try cancels an earlier one.
type overtaken struct {
	reply proto.Message
	err   error
}

func (*overtaken) Error() string { return "another replica answered first" }

func isAnswer(err error) bool {
	code := status.Code(err)
	return code != codes.Unavailable && code != codes.ResourceExhausted && code != codes.DeadlineExceeded && code != codes.Canceled
}
