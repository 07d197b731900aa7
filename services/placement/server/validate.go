package server

import (
	"context"
	"errors"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/rules/workloadspread"
	"github.com/cozystack/placement/services/placement/state"
)

// ValidateApplication implements the RPC.
func (s *Service) ValidateApplication(ctx context.Context, r *pb.ValidateApplicationRequest) (*pb.ValidateApplicationResponse, error) {
	ref, err := toApplication(r.GetApplication())
	if err = errors.Join(requireNamespace(r.GetNamespace()), err); err != nil {
		return nil, err
	}
	cluster := s.view(ctx, r.GetNamespace())
	v, err := rules.ValidateApplication(cluster, r.GetNamespace(), ref,
		rules.ClassValue{Name: r.GetSchedulingClass(), NotAString: r.GetNotAString()},
		rules.ClassValue{Name: r.GetOldSchedulingClass(), NotAString: r.GetOldNotAString()})
	if err != nil {
		return nil, err
	}
	response := &pb.ValidateApplicationResponse{AcceptedClasses: v.Accepted, Versions: fromVersions(ctx, cluster, r.GetNamespace())}
	response.Allowed, response.Violations, response.Warnings = s.report(checkApplication, v.Verdict)
	return response, nil
}

// ValidatePod implements the RPC.
func (s *Service) ValidatePod(ctx context.Context, r *pb.ValidatePodRequest) (*pb.ValidatePodResponse, error) {
	pod, old, err := toPods(r)
	if err = errors.Join(requireNamespace(r.GetNamespace()), err); err != nil {
		return nil, err
	}
	v, err := rules.ValidatePod(s.view(ctx, pod.Namespace), pod, old)
	if err != nil {
		return nil, err
	}
	var response pb.ValidatePodResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkPod, v)
	return &response, nil
}

// ValidateHamiPolicies implements the RPC.
func (s *Service) ValidateHamiPolicies(_ context.Context, r *pb.ValidateHamiPoliciesRequest) (*pb.ValidateHamiPoliciesResponse, error) {
	pod, old, err := toPods(r)
	if err != nil {
		return nil, err
	}
	v, edits := s.settings.Hami.Validate(pod, old, r.GetWillEdit())
	var response pb.ValidateHamiPoliciesResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkHami, v)
	response.Edits, err = fromEdits(edits)
	return &response, err
}

// ValidateTenant implements the RPC.
func (s *Service) ValidateTenant(ctx context.Context, r *pb.ValidateTenantRequest) (*pb.ValidateTenantResponse, error) {
	if err := errors.Join(requireNamespace(r.GetNamespace()), require("name", r.GetName())); err != nil {
		return nil, err
	}
	v, err := rules.ValidateTenant(s.view(ctx, r.GetNamespace()), r.GetNamespace(), r.GetName(), toSettings(r.GetSettings()), toSettings(r.GetOldSettings()))
	if err != nil {
		return nil, err
	}
	var response pb.ValidateTenantResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkTenant, v)
	return &response, nil
}

// ValidateNamespace implements the RPC.
func (s *Service) ValidateNamespace(ctx context.Context, r *pb.ValidateNamespaceRequest) (*pb.ValidateNamespaceResponse, error) {
	owners, err := toOwners(r.GetOwners())
	if err = errors.Join(require("name", r.GetName()), err); err != nil {
		return nil, err
	}
	parent := state.NewLinks("", owners, nil).Parent()
	namespace := &state.Namespace{Meta: state.Meta{Name: r.GetName()}, Parent: parent.Name, ParentUID: parent.UID}
	v, err := rules.ValidateNamespace(s.view(ctx, parent.Name), namespace, toSettings(r.GetSettings()), toSettings(r.GetOldSettings()))
	if err != nil {
		return nil, err
	}
	var response pb.ValidateNamespaceResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkNamespace, v)
	return &response, nil
}

// ValidateClass implements the RPC.
func (s *Service) ValidateClass(ctx context.Context, r *pb.ValidateClassRequest) (*pb.ValidateClassResponse, error) {
	if err := require("name", r.GetName()); err != nil {
		return nil, err
	}
	v := rules.ValidateClass(s.view(ctx, ""), r.GetName(), r.GetSpecJson(), r.GetOldSpecJson())
	var response pb.ValidateClassResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkClass, v)
	return &response, nil
}

// ValidateClassDeletion implements the RPC.
func (s *Service) ValidateClassDeletion(ctx context.Context, r *pb.ValidateClassDeletionRequest) (*pb.ValidateClassDeletionResponse, error) {
	if err := require("name", r.GetName()); err != nil {
		return nil, err
	}
	v, err := rules.ValidateClassDeletion(s.view(ctx, ""), r.GetName(), r.GetAllowDelete())
	if err != nil {
		return nil, err
	}
	var response pb.ValidateClassDeletionResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkClassDeletion, v)
	return &response, nil
}

// ValidateWorkloadSpread implements the RPC.
func (s *Service) ValidateWorkloadSpread(ctx context.Context, r *pb.ValidateWorkloadSpreadRequest) (*pb.ValidateWorkloadSpreadResponse, error) {
	if err := errors.Join(requireNamespace(r.GetNamespace()), require("name", r.GetName()), require("api_version", r.GetApiVersion())); err != nil {
		return nil, err
	}
	v, err := workloadspread.Validate(s.view(ctx, r.GetNamespace()), s.settings.Hami, workloadspread.Spread{
		Namespace: r.GetNamespace(), Name: r.GetName(), APIVersion: r.GetApiVersion(), SpecJSON: r.GetSpecJson(), OldSpecJSON: r.GetOldSpecJson(),
	})
	if err != nil {
		return nil, err
	}
	var response pb.ValidateWorkloadSpreadResponse
	response.Allowed, response.Violations, response.Warnings = s.report(checkWorkloadSpread, v)
	return &response, nil
}

// report counts a verdict, and gives the three fields that every response has for one.
func (s *Service) report(check string, v rules.Verdict) (allowed bool, violations []*pb.Violation, warnings []string) {
	s.metrics.countVerdict(check, v.Allowed())
	return v.Allowed(), fromViolations(v.Violations), v.Warnings
}
