package server

import (
	"context"
	"slices"

	"google.golang.org/grpc/health/grpc_health_v1"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	reflectionv1alpha "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
)

// need is what a method asks of its caller.
type need int

const (
	// undeclared closes a method to everybody, the shim too.
	undeclared need = iota
	nothing
	anyIdentity
	// namespaceRights are those in each namespace that the request names; naming none needs clusterRights.
	namespaceRights
	clusterRights
)

var needs = map[string]need{
	grpc_health_v1.Health_Check_FullMethodName: nothing,
	grpc_health_v1.Health_List_FullMethodName:  nothing,
	grpc_health_v1.Health_Watch_FullMethodName: nothing,

	reflectionv1.ServerReflection_ServerReflectionInfo_FullMethodName:      anyIdentity,
	reflectionv1alpha.ServerReflection_ServerReflectionInfo_FullMethodName: anyIdentity,
	pb.PlacementService_GetStatus_FullMethodName:                           anyIdentity,

	pb.PlacementService_ResolveClass_FullMethodName:         namespaceRights,
	pb.PlacementService_ValidateApplication_FullMethodName:  namespaceRights,
	pb.PlacementService_BatchApplications_FullMethodName:    namespaceRights,
	pb.PlacementService_ValidateHamiPolicies_FullMethodName: namespaceRights,
	pb.PlacementService_ValidateTenant_FullMethodName:       namespaceRights,
	pb.PlacementService_ListClasses_FullMethodName:          namespaceRights,
	pb.PlacementService_GetClass_FullMethodName:             namespaceRights,
	pb.PlacementService_ListTenants_FullMethodName:          namespaceRights,
	pb.PlacementService_GetTenant_FullMethodName:            namespaceRights,
	pb.PlacementService_ListApplications_FullMethodName:     namespaceRights,
	pb.PlacementService_Explain_FullMethodName:              namespaceRights,
	pb.PlacementService_Audit_FullMethodName:                namespaceRights,
	pb.PlacementService_Preview_FullMethodName:              namespaceRights,
	pb.PlacementService_Check_FullMethodName:                namespaceRights,

	// These would tell a tenant of nodes, of other tenants, or of what is in a pod template.
	pb.PlacementService_ValidatePod_FullMethodName:            clusterRights,
	pb.PlacementService_ValidateNamespace_FullMethodName:      clusterRights,
	pb.PlacementService_ValidateClass_FullMethodName:          clusterRights,
	pb.PlacementService_ValidateClassDeletion_FullMethodName:  clusterRights,
	pb.PlacementService_ValidateWorkloadSpread_FullMethodName: clusterRights,
}

func (n need) readsCaches() bool { return n == namespaceRights || n == clusterRights }

// authorize checks a request against what its method needs. gate is not asked about a caller
// with cluster-wide rights, which with no gate is every caller.
func authorize(ctx context.Context, gate *access.Gate, n need, request any) error {
	switch {
	case n == undeclared:
		return fault.Forbidden.Errorf("this method has not declared who may call it")
	case !n.readsCaches(), access.From(ctx).ClusterWide:
		return nil
	case n == clusterRights:
		return gate.Authorize(ctx, "")
	}
	for _, namespace := range namespacesOf(request) {
		if namespace != "" {
			if err := requireNamespace(namespace); err != nil {
				return err
			}
		}
		if err := gate.Authorize(ctx, namespace); err != nil {
			return err
		}
	}
	return nil
}

func namespacesOf(request any) []string {
	switch request := request.(type) {
	case interface{ GetNamespace() string }:
		return []string{request.GetNamespace()}
	case *pb.BatchApplicationsRequest:
		var namespaces []string
		for _, question := range request.GetResolve() {
			namespaces = append(namespaces, question.GetNamespace())
		}
		for _, question := range request.GetValidate() {
			namespaces = append(namespaces, question.GetNamespace())
		}
		if slices.Sort(namespaces); len(namespaces) > 0 {
			return slices.Compact(namespaces)
		}
	}
	return []string{""}
}
