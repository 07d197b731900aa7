package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

var classesSchema = schema.Schema{
	MarkdownDescription: "The classes that a tenant may use.",
	Attributes: dataMembers{
		"namespace": schema.StringAttribute{
			Optional: true, Validators: notEmpty, MarkdownDescription: "The tenant's namespace. Without it, every class, which needs cluster-wide rights.",
		},
		"names": answers("The names of those that exist, in order."),
		"classes": schema.ListNestedAttribute{
			Computed: true, MarkdownDescription: "Each class, by name.",
			NestedObject: schema.NestedAttributeObject{Attributes: dataMembers{
				"name":           answer("Its name."),
				"exists":         flag("False if the tenant's policy names it and there is no such class."),
				"tenant_class":   flag("Whether it is the tenant's own class."),
				"meaning":        answers("Its constraints in plain words."),
				"matching_nodes": schema.Int32Attribute{Computed: true, MarkdownDescription: "How many nodes satisfy it."},
				"spec_json":      answer("Its spec, for `jsondecode`."),
			}},
		},
	},
}

type classList struct {
	Namespace types.String  `tfsdk:"namespace"`
	Names     []string      `tfsdk:"names"`
	Classes   []listedClass `tfsdk:"classes"`
}

type listedClass struct {
	Name          string   `tfsdk:"name"`
	Exists        bool     `tfsdk:"exists"`
	TenantClass   bool     `tfsdk:"tenant_class"`
	Meaning       []string `tfsdk:"meaning"`
	MatchingNodes int32    `tfsdk:"matching_nodes"`
	SpecJSON      string   `tfsdk:"spec_json"`
}

func readClasses(ctx context.Context, s *session, m *classList, _ *diag.Diagnostics) error {
	found, err := s.listClasses(ctx, &pb.ListClassesRequest{Namespace: m.Namespace.ValueString()})
	m.Names, m.Classes = []string{}, []listedClass{}
	for _, class := range found {
		if class.GetExists() {
			m.Names = append(m.Names, class.GetName())
		}
		m.Classes = append(m.Classes, listedClass{
			Name: class.GetName(), Exists: class.GetExists(), TenantClass: class.GetTenantClass(),
			Meaning: neverNull(class.GetMeaning()), MatchingNodes: class.GetMatchingNodes(), SpecJSON: class.GetSpecJson(),
		})
	}
	return err
}

func (s *session) listClasses(ctx context.Context, request *pb.ListClassesRequest) ([]*pb.Class, error) {
	request.AtLeast = s.atLeast()
	return placement.AllClasses(ctx, s.service, request)
}
