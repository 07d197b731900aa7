package provider

// The schema follows a Pod's fields one for one. Their values are the service's to judge.

import (
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type members = map[string]schema.Attribute

const (
	requiredTerms  = "required_during_scheduling_ignored_during_execution"
	preferredTerms = "preferred_during_scheduling_ignored_during_execution"
)

var classSchema = schema.Schema{
	MarkdownDescription: "A SchedulingClass: a named set of constraints on where pods may run. The constraints are those of a Pod, in snake_case. " +
		"The resource manages the whole spec, and only the labels and annotations that it sets.",
	Attributes: members{
		"name":          objectName("The name by which tenants and applications ask for the class. Changing it replaces the class."),
		"labels":        textMap("Labels of the class itself."),
		"annotations":   textMap("Annotations of the class itself. Apply `placement.cozystack.io/allow-delete = \"true\"` before you destroy a class that is in use."),
		"node_selector": textMap("Labels that a node must have."),
		"node_affinity": object("Requires or prefers nodes by their labels.", members{
			requiredTerms: object("The nodes that pods may run on.", members{
				"node_selector_terms": schema.ListNestedAttribute{
					Required: true, MarkdownDescription: "A node must satisfy one of these.", NestedObject: schema.NestedAttributeObject{Attributes: nodeTerm},
				},
			}),
			preferredTerms: objects("The nodes that pods should run on.", members{
				"weight":     weight,
				"preference": schema.SingleNestedAttribute{Required: true, MarkdownDescription: "The nodes to prefer.", Attributes: nodeTerm},
			}),
		}),
		"pod_affinity":      object("Puts pods near other pods.", podAffinity),
		"pod_anti_affinity": object("Keeps pods away from other pods.", podAffinity),
		"topology_spread_constraints": objects("Spreads pods over zones or nodes.", members{
			"max_skew":             schema.Int32Attribute{Required: true, MarkdownDescription: "The greatest difference in the number of pods between two domains."},
			"topology_key":         topologyKey,
			"when_unsatisfiable":   schema.StringAttribute{Required: true, MarkdownDescription: "`DoNotSchedule` or `ScheduleAnyway`."},
			"label_selector":       podSelector,
			"match_label_keys":     matchLabelKeys,
			"min_domains":          schema.Int32Attribute{Optional: true, MarkdownDescription: "The least number of domains to spread over."},
			"node_affinity_policy": schema.StringAttribute{Optional: true, MarkdownDescription: "`Honor` or `Ignore`: whether only the nodes that the pod's node constraints allow are counted."},
			"node_taints_policy":   schema.StringAttribute{Optional: true, MarkdownDescription: "`Honor` or `Ignore`: whether only the nodes whose taints the pod tolerates are counted."},
		}),
	},
}

var (
	weight         = schema.Int32Attribute{Required: true, MarkdownDescription: "How much it counts, from 1 to 100."}
	topologyKey    = schema.StringAttribute{Required: true, MarkdownDescription: "The node label whose values are the domains, such as `topology.kubernetes.io/zone`."}
	matchLabelKeys = texts("Counts only the pods that have the same values as the new pod for these labels.")
	podSelector    = object("The pods to count. Without it, those of the same application.", labelSelector)

	requirement = members{
		"key":      schema.StringAttribute{Required: true, MarkdownDescription: "The label or field."},
		"operator": schema.StringAttribute{Required: true, MarkdownDescription: "`In`, `NotIn`, `Exists` or `DoesNotExist`; for a node's labels also `Gt` or `Lt`."},
		"values":   texts("What to compare it with."),
	}
	nodeTerm = members{
		"match_expressions": objects("Requirements on the node's labels, all of which must hold.", requirement),
		"match_fields":      objects("Requirements on the node's `metadata.name`.", requirement),
	}
	labelSelector = members{
		"match_labels":      textMap("Labels that must have these values."),
		"match_expressions": objects("Requirements on labels, all of which must hold.", requirement),
	}
	podTerm = members{
		"topology_key":        topologyKey,
		"label_selector":      podSelector,
		"match_label_keys":    matchLabelKeys,
		"mismatch_label_keys": texts("Counts only the pods that have other values than the new pod for these labels."),
		"namespaces":          texts("The namespaces to look in. Without it or `namespace_selector`, the pod's own."),
		"namespace_selector":  object("More namespaces to look in; `{}` for all.", labelSelector),
	}
	podAffinity = members{
		requiredTerms: objects("Terms that must all hold.", podTerm),
		preferredTerms: objects("Terms that should hold.", members{
			"weight":            weight,
			"pod_affinity_term": schema.SingleNestedAttribute{Required: true, MarkdownDescription: "The term.", Attributes: podTerm},
		}),
	}

	validName = stringvalidator.RegexMatches(regexp.MustCompile(`^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$`),
		"must be the name of a Kubernetes object: lower-case letters, digits, '-' and '.'")
)

func objectName(description string) schema.Attribute {
	return schema.StringAttribute{
		Required: true, MarkdownDescription: description,
		Validators:    []validator.String{validName},
		PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
	}
}

func texts(description string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

func textMap(description string) schema.Attribute {
	return schema.MapAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
}

func object(description string, of members) schema.Attribute {
	return schema.SingleNestedAttribute{Optional: true, MarkdownDescription: description, Attributes: of}
}

func objects(description string, of members) schema.Attribute {
	return schema.ListNestedAttribute{Optional: true, MarkdownDescription: description, NestedObject: schema.NestedAttributeObject{Attributes: of}}
}
