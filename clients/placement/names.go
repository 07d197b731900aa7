package placement

import (
	"strings"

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
	return strings.ToLower(strings.TrimPrefix(source.String(), "CLASS_SOURCE_"))
}
