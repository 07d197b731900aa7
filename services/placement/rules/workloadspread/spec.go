package workloadspread

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/rules/podspec"
	"github.com/cozystack/placement/services/placement/state"
)

type spec struct {
	target  state.OwnerRef
	subsets []subset
}

// subset is the same in every API version, apart from the paths of two fields.
type subset struct {
	commonFields
	text                              json.RawMessage
	required                          *corev1.NodeSelectorTerm
	preferred                         []corev1.PreferredSchedulingTerm
	path, requiredPath, preferredPath *field.Path
}

type commonFields struct {
	Name        string              `json:"name"`
	Tolerations []corev1.Toleration `json:"tolerations"`
	MaxReplicas *intstr.IntOrString `json:"maxReplicas"`
	Patch       json.RawMessage     `json:"patch"`
}

type alphaSubset struct {
	commonFields
	Required  *corev1.NodeSelectorTerm         `json:"requiredNodeSelectorTerm"`
	Preferred []corev1.PreferredSchedulingTerm `json:"preferredNodeSelectorTerms"`
}

type betaSubset struct {
	commonFields
	Required  *corev1.NodeSelectorTerm         `json:"requiredNodeSelector"`
	Preferred []corev1.PreferredSchedulingTerm `json:"preferredNodeSelector"`
}

// decodeSpec leaves out, and refuses, a subset that does not decode.
func decodeSpec(v *rules.Verdict, subject string, spread Spread) (spec, bool) {
	var raw struct {
		Target  state.OwnerRef    `json:"targetRef"`
		Subsets []json.RawMessage `json:"subsets"`
	}
	var outer rules.Verdict // Its warnings are dropped: the spec has fields that are none of our business.
	if !outer.Decode(subject, field.NewPath("spec"), []byte(spread.SpecJSON), &raw) {
		v.Violations = outer.Violations
		return spec{}, false
	}
	result := spec{target: raw.Target}
	for i, data := range raw.Subsets {
		path := field.NewPath("spec", "subsets").Index(i)
		var s alphaSubset
		into, required, preferred := any(&s), "requiredNodeSelectorTerm", "preferredNodeSelectorTerms"
		if spread.APIVersion != names.KruiseGroup+"/v1alpha1" {
			into, required, preferred = (*betaSubset)(&s), "requiredNodeSelector", "preferredNodeSelector"
		}
		if v.Decode(subject, path, data, into) {
			result.subsets = append(result.subsets, subset{s.commonFields, data, s.Required, s.Preferred, path, path.Child(required), path.Child(preferred)})
		}
	}
	return result, true
}

func (s subset) hasPatch() bool { return len(s.Patch) > 0 && string(s.Patch) != "null" }

func (s subset) checkPlacement() field.ErrorList {
	var required field.ErrorList
	if s.required != nil {
		required = podspec.NodeTerm(*s.required, s.requiredPath)
	}
	return slices.Concat(required,
		podspec.PreferredNodeTerms(s.preferred, s.preferredPath),
		podspec.Tolerations(s.Tolerations, s.path.Child("tolerations")))
}

func checkNames(subsets []subset) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]bool{}
	for _, s := range subsets {
		if s.Name == "" {
			errs = append(errs, field.Required(s.path.Child("name"), "every subset needs a name"))
		} else if seen[s.Name] {
			errs = append(errs, field.Duplicate(s.path.Child("name"), s.Name))
		}
		seen[s.Name] = true
	}
	return errs
}
