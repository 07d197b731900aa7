package site

import (
	"context"
	"net/http"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/cozystack/placement/clients/placement"
)

// problem is a failure as a page tells it.
type problem struct {
	Code                 int
	Title, Cause, Advice string
}

// problemOf is the one mapping from errors to HTTP statuses and advice. It is nil for no error.
func problemOf(err error) *problem {
	if err == nil {
		return nil
	}
	cause := placement.Describe(err)
	switch status.Code(err) {
	case codes.InvalidArgument:
		return &problem{http.StatusBadRequest, "That cannot be used", cause, ""}
	case codes.OutOfRange:
		return &problem{http.StatusRequestEntityTooLarge, "That is too large", cause, ""}
	case codes.Unauthenticated:
		return &problem{http.StatusUnauthorized, "The token was not accepted", cause, "Use one that the cluster's apiserver accepts."}
	case codes.PermissionDenied:
		return &problem{http.StatusForbidden, "You may not see this", cause, "Open a tenant of your own, or ask an administrator for access."}
	case codes.NotFound:
		return &problem{http.StatusNotFound, "Not found", cause, "Check the spelling. It may also have been deleted."}
	case codes.ResourceExhausted:
		return &problem{http.StatusTooManyRequests, "Placement is busy", cause, "Try again in a moment."}
	case codes.DeadlineExceeded:
		return &problem{http.StatusGatewayTimeout, "That took too long", cause, "Narrow it to one namespace, or use placementctl, which waits as long as it takes."}
	case codes.Unavailable:
		return &problem{http.StatusServiceUnavailable, "Placement cannot answer", cause, "Running pods stay where they are. Try again in a moment."}
	case codes.Canceled:
		return &problem{http.StatusRequestTimeout, "The request was cancelled", cause, ""}
	}
	return &problem{http.StatusBadGateway, "Something went wrong", cause, "The log of placementd has more."}
}

// invalid is a fault that the dashboard itself finds in a form.
func invalid(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

func noSuchPage(context.Context, *visit) (any, error) {
	return nil, status.Error(codes.NotFound, "there is no page at this address")
}
