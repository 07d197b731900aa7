package server

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
)

var statuses = map[fault.Kind]struct {
	code   codes.Code
	reason pb.ErrorReason
	level  slog.Level
}{
	fault.InvalidRequest:    {codes.InvalidArgument, pb.ErrorReason_ERROR_REASON_INVALID_REQUEST, slog.LevelInfo},
	fault.LimitExceeded:     {codes.InvalidArgument, pb.ErrorReason_ERROR_REASON_LIMIT_EXCEEDED, slog.LevelInfo},
	fault.NamespaceNotFound: {codes.NotFound, pb.ErrorReason_ERROR_REASON_NAMESPACE_NOT_FOUND, slog.LevelInfo},
	fault.ObjectNotFound:    {codes.NotFound, pb.ErrorReason_ERROR_REASON_OBJECT_NOT_FOUND, slog.LevelInfo},
	fault.Forbidden:         {codes.PermissionDenied, pb.ErrorReason_ERROR_REASON_FORBIDDEN, slog.LevelInfo},
	fault.ReadFailed:        {codes.Unavailable, pb.ErrorReason_ERROR_REASON_READ_FAILED, slog.LevelWarn},
	fault.Internal:          {codes.Internal, pb.ErrorReason_ERROR_REASON_INTERNAL, slog.LevelError},
	// These come in floods, and the metrics count them.
	fault.Stale:           {codes.Unavailable, pb.ErrorReason_ERROR_REASON_STALE, slog.LevelDebug},
	fault.Overloaded:      {codes.ResourceExhausted, pb.ErrorReason_ERROR_REASON_OVERLOADED, slog.LevelDebug},
	fault.Unauthenticated: {codes.Unauthenticated, pb.ErrorReason_ERROR_REASON_UNAUTHENTICATED, slog.LevelDebug},
}

// toStatus logs a failure and gives its status. It is the only place where one is made.
func toStatus(ctx context.Context, method string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return status.FromContextError(ctx.Err()).Err()
	}
	kind := fault.KindOf(err)
	if _, isStatus := status.FromError(err); isStatus && kind == fault.Internal {
		return err // It is gRPC's own, from a send or a receive.
	}
	mapped, caller := statuses[kind], access.From(ctx)
	reason := strings.TrimPrefix(mapped.reason.String(), "ERROR_REASON_")
	slog.Log(ctx, mapped.level, "could not decide", "method", method, "reason", reason, "user", caller.User, "error", err)

	message := strings.ReplaceAll(err.Error(), "\n", "; ")
	if kind == fault.ReadFailed && !caller.ClusterWide {
		message = "something that the answer needs could not be read; try again" // The cause may name the tenant's parent.
	}
	answer, _ := status.New(mapped.code, strings.ToValidUTF8(message, "?")).WithDetails(&errdetails.ErrorInfo{Domain: names.Group, Reason: reason})
	return answer.Err()
}
