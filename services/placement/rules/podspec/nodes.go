// Package podspec checks pieces of a pod's spec as the apiserver would, for objects that hold
// such pieces outside a Pod. Kubernetes does not publish its own checks as a library.
package podspec

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// NodeSelector checks a map of node labels.
func NodeSelector(selector map[string]string, path *field.Path) field.ErrorList {
	return metavalidation.ValidateLabels(selector, path)
}

// NodeAffinity also refuses an empty required term, which a Pod may have and no node matches.
func NodeAffinity(affinity *corev1.NodeAffinity, path *field.Path) field.ErrorList {
	if affinity == nil {
		return nil
	}
	errs := PreferredNodeTerms(affinity.PreferredDuringSchedulingIgnoredDuringExecution, path.Child("preferredDuringSchedulingIgnoredDuringExecution"))
	required := affinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		return errs
	}
	path = path.Child("requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
	if len(required.NodeSelectorTerms) == 0 {
		errs = append(errs, field.Required(path, "give at least one term"))
	}
	for i, term := range required.NodeSelectorTerms {
		if len(term.MatchExpressions)+len(term.MatchFields) == 0 {
			errs = append(errs, field.Required(path.Index(i), "an empty term matches no node; give it matchExpressions or matchFields"))
		}
		errs = append(errs, NodeTerm(term, path.Index(i))...)
	}
	return errs
}

// PreferredNodeTerms checks weighted terms.
func PreferredNodeTerms(terms []corev1.PreferredSchedulingTerm, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, term := range terms {
		errs = append(errs, weight(term.Weight, path.Index(i))...)
		errs = append(errs, NodeTerm(term.Preference, path.Index(i).Child("preference"))...)
	}
	return errs
}

// NodeTerm checks one term with the scheduler's own parser.
func NodeTerm(term corev1.NodeSelectorTerm, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	_, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	if all, ok := errors.AsType[utilerrors.Aggregate](err); ok {
		for _, each := range utilerrors.Flatten(all).Errors() {
			invalid, ok := errors.AsType[*field.Error](each)
			if !ok {
				invalid = field.Invalid(field.NewPath("nodeSelectorTerms").Index(0), field.OmitValueType{}, each.Error())
			}
			invalid.Field = path.String() + strings.TrimPrefix(invalid.Field, "nodeSelectorTerms[0]")
			errs = append(errs, invalid)
		}
	}
	for i, requirement := range term.MatchFields {
		at := path.Child("matchFields").Index(i)
		errs = append(errs, oneOf(requirement.Key, at.Child("key"), metav1.ObjectNameField)...)
		for j, value := range requirement.Values {
			errs = append(errs, invalid(value, at.Child("values").Index(j), apivalidation.NameIsDNSSubdomain(value, false))...)
		}
	}
	return errs
}
