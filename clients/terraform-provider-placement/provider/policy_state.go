package provider

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	"github.com/cozystack/placement/services/placement/names"
)

const (
	classAttribute = "scheduling_class"
	listAttribute  = "allowed_scheduling_classes"
)

var (
	classLabel     = fields.Label(names.Class)
	listAnnotation = fields.Annotation(names.Allowlist)
)

var policySchema = schema.Schema{
	MarkdownDescription: "A tenant's class and list, as the label and annotation of its namespace. The namespace must exist, and outlives the resource. " +
		"An attribute that is left out is not managed, so Helm can set the class while this sets the list.",
	Attributes: members{
		"namespace": objectName("The tenant's namespace."),
		classAttribute: schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "The class of the tenant's pods, unless an application chooses from the list. `\"\"` keeps it at none.",
			Validators: []validator.String{
				stringvalidator.Any(validName, stringvalidator.OneOf("")),
				stringvalidator.AtLeastOneOf(path.MatchRoot(listAttribute)),
			},
		},
		listAttribute: schema.ListAttribute{
			Optional: true, ElementType: types.StringType,
			MarkdownDescription: "The other classes that its applications may name. `[]` keeps it empty.",
			Validators:          []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(validName)},
		},
	},
}

// policyState is the plan or the state of a placement_tenant_policy.
type policyState struct{ tftypes.Value }

// namespace is empty for a policy that is null, or whose namespace is unknown.
func (p policyState) namespace() string { return as[string](attributes(p.Value)["namespace"]) }

func (p policyState) class() string { return as[string](attributes(p.Value)[classAttribute]) }

func (p policyState) list() []string {
	var list []string
	for _, class := range as[[]tftypes.Value](attributes(p.Value)[listAttribute]) {
		list = append(list, as[string](class))
	}
	return list
}

func (p policyState) manages(attribute string) bool {
	return !p.IsNull() && !attributes(p.Value)[attribute].IsNull()
}

func (p policyState) values() fields.Values {
	values := fields.Values{}
	if p.manages(classAttribute) {
		values[classLabel] = absentIfEmpty(p.class())
	}
	if p.manages(listAttribute) {
		values[listAnnotation] = absentIfEmpty(strings.Join(p.list(), ","))
	}
	return values
}

func absentIfEmpty(value string) any {
	if value == "" {
		return nil
	}
	return value
}

// refreshed takes the live values of the attributes that are managed.
func (p policyState) refreshed(live *unstructured.Unstructured) tftypes.Value {
	state := maps.Clone(attributes(p.Value))
	class, list := policyOf(live)
	if p.manages(classAttribute) {
		state[classAttribute] = tftypes.NewValue(tftypes.String, class)
	}
	if p.manages(listAttribute) {
		elements := []any{}
		for _, class := range list {
			elements = append(elements, class)
		}
		state[listAttribute] = fromJSON(state[listAttribute].Type(), elements)
	}
	return tftypes.NewValue(p.Type(), state)
}

// policyOf gives what a namespace itself sets.
func policyOf(namespace *unstructured.Unstructured) (class string, list []string) {
	for entry := range strings.SplitSeq(namespace.GetAnnotations()[names.Allowlist], ",") {
		list = append(list, strings.TrimSpace(entry))
	}
	return namespace.GetLabels()[names.Class], slices.DeleteFunc(list, func(entry string) bool { return entry == "" })
}
