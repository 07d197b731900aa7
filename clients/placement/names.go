package placement

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// The environment variables that placementctl and the Terraform provider both read.
const (
	ServerVariable     = "PLACEMENT_SERVER"
	ServerCAVariable   = "PLACEMENT_SERVER_CA_FILE"
	ServerNameVariable = "PLACEMENT_SERVER_NAME"
	TokenVariable      = "PLACEMENT_TOKEN"
)

// SourceName is "application", "pod", "tenant" or "none".
func SourceName(source pb.ClassSource) string {
	switch source {
	case pb.ClassSource_CLASS_SOURCE_APPLICATION:
		return "application"
	case pb.ClassSource_CLASS_SOURCE_POD:
		return "pod"
	case pb.ClassSource_CLASS_SOURCE_TENANT:
		return "tenant"
	}
	return "none"
}
