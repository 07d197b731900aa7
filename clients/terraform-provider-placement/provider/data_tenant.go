package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

var tenantSchema = schema.Schema{
	MarkdownDescription: "The policy in effect for a tenant, and where it comes from. Other tenants are named only to callers with cluster-wide rights.",
	Attributes: dataMembers{
		"namespace":                  question("The tenant's namespace."),
		"parent":                     answer("Its parent's namespace; empty at the top."),
		"scheduling_class":           answer("The class in effect; empty for none."),
		"allowed_scheduling_classes": answers("The list in effect."),
		"accepted_classes":           answers("The classes that its applications may name: the class, then the list."),
		"class_inherited":            flag("Whether the class comes from an ancestor."),
		"list_inherited":             flag("Whether the list comes from an ancestor."),
		"class_from":                 answer("The namespace that sets the class."),
		"list_from":                  answer("The namespace that sets the list."),
		"warnings":                   answers("What is amiss with its policy."),
	},
}

type tenant struct {
	Namespace      string       `tfsdk:"namespace"`
	Parent         types.String `tfsdk:"parent"`
	Class          types.String `tfsdk:"scheduling_class"`
	Allowed        []string     `tfsdk:"allowed_scheduling_classes"`
	Accepted       []string     `tfsdk:"accepted_classes"`
	ClassInherited types.Bool   `tfsdk:"class_inherited"`
	ListInherited  types.Bool   `tfsdk:"list_inherited"`
	ClassFrom      types.String `tfsdk:"class_from"`
	ListFrom       types.String `tfsdk:"list_from"`
	Warnings       []string     `tfsdk:"warnings"`
}

func readTenant(ctx context.Context, s *session, m *tenant, _ *diag.Diagnostics) error {
	response, err := s.service.GetTenant(ctx, &pb.GetTenantRequest{Namespace: m.Namespace, AtLeast: s.atLeast()})
	found := response.GetTenant()
	*m = tenant{
		Namespace:      m.Namespace,
		Parent:         types.StringValue(found.GetParent()),
		Class:          types.StringValue(found.GetSchedulingClass()),
		Allowed:        neverNull(found.GetAllowedSchedulingClasses()),
		Accepted:       neverNull(found.GetAcceptedClasses()),
		ClassInherited: types.BoolValue(found.GetClassInherited()),
		ListInherited:  types.BoolValue(found.GetListInherited()),
		ClassFrom:      types.StringValue(found.GetClassFrom()),
		ListFrom:       types.StringValue(found.GetListFrom()),
		Warnings:       neverNull(found.GetWarnings()),
	}
	return err
}
