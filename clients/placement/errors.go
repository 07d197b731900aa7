package placement

import (
	"errors"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Reason is the service's reason for a failed call, or UNSPECIFIED if the service gave none.
func Reason(err error) pb.ErrorReason {
	for _, detail := range statusOf(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return pb.ErrorReason(pb.ErrorReason_value["ERROR_REASON_"+info.GetReason()])
		}
	}
	return pb.ErrorReason_ERROR_REASON_UNSPECIFIED
}

// Describe puts a failed call into words for a person.
func Describe(err error) string {
	failure := statusOf(err)
	switch {
	case Reason(err) != pb.ErrorReason_ERROR_REASON_UNSPECIFIED:
		return failure.Message()
	case failure.Code() == codes.Unavailable:
		return "placementd is unavailable (every replica is down, starting or stale): " + failure.Message()
	case failure.Code() == codes.DeadlineExceeded:
		return "placementd did not answer in time: " + failure.Message()
	}
	return failure.Message()
}

// statusOf differs from status.Convert in dropping what retries have wrapped round the message.
func statusOf(err error) *status.Status {
	var wrapped interface{ GRPCStatus() *status.Status }
	if errors.As(err, &wrapped) {
		return wrapped.GRPCStatus()
	}
	return status.Convert(err)
}
