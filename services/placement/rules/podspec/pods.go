package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// PodAffinity checks affinity or anti-affinity. Here and in Spread a term may have
// matchLabelKeys and no labelSelector, since a class's term is given one.
func PodAffinity(affinity *corev1.PodAffinity, path *field.Path) field.ErrorList {
	if affinity == nil {
		return nil
	}
	var errs field.ErrorList
	for i, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		errs = append(errs, podTerm(term, path.Child("requiredDuringSchedulingIgnoredDuringExecution").Index(i))...)
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		at := path.Child("preferredDuringSchedulingIgnoredDuringExecution").Index(i)
		errs = append(errs, slices.Concat(weight(term.Weight, at), podTerm(term.PodAffinityTerm, at.Child("podAffinityTerm")))...)
	}
	return errs
}

func podTerm(term corev1.PodAffinityTerm, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		labelSelector(term.LabelSelector, path.Child("labelSelector")),
		labelSelector(term.NamespaceSelector, path.Child("namespaceSelector")),
		topologyKey(term.TopologyKey, path),
		matchLabelKeys(term.MatchLabelKeys, term.LabelSelector, path.Child("matchLabelKeys")),
		labelKeys(term.MismatchLabelKeys, path.Child("mismatchLabelKeys")),
	)
	for i, key := range term.MatchLabelKeys {
		if slices.Contains(term.MismatchLabelKeys, key) {
			errs = append(errs, field.Invalid(path.Child("matchLabelKeys").Index(i), key, "is in mismatchLabelKeys too"))
		}
	}
	for i, namespace := range term.Namespaces {
		errs = append(errs, invalid(namespace, path.Child("namespaces").Index(i), apivalidation.ValidateNamespaceName(namespace, false))...)
	}
	return errs
}

// Spread checks topologySpreadConstraints.
func Spread(constraints []corev1.TopologySpreadConstraint, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]bool{}
	for i, spread := range constraints {
		at := path.Index(i)
		errs = append(errs, slices.Concat(
			positive(spread.MaxSkew, at.Child("maxSkew")),
			topologyKey(spread.TopologyKey, at),
			oneOf(spread.WhenUnsatisfiable, at.Child("whenUnsatisfiable"), corev1.DoNotSchedule, corev1.ScheduleAnyway),
			labelSelector(spread.LabelSelector, at.Child("labelSelector")),
			matchLabelKeys(spread.MatchLabelKeys, spread.LabelSelector, at.Child("matchLabelKeys")),
			inclusionPolicy(spread.NodeAffinityPolicy, at.Child("nodeAffinityPolicy")),
			inclusionPolicy(spread.NodeTaintsPolicy, at.Child("nodeTaintsPolicy")),
		)...)
		if spread.MinDomains != nil {
			errs = append(errs, positive(*spread.MinDomains, at.Child("minDomains"))...)
			if spread.WhenUnsatisfiable != corev1.DoNotSchedule {
				errs = append(errs, field.Invalid(at.Child("minDomains"), *spread.MinDomains, "needs whenUnsatisfiable: DoNotSchedule"))
			}
		}
		pair := spread.TopologyKey + ", " + string(spread.WhenUnsatisfiable)
		if seen[pair] {
			errs = append(errs, field.Duplicate(at, pair))
		}
		seen[pair] = true
	}
	return errs
}

func inclusionPolicy(policy *corev1.NodeInclusionPolicy, path *field.Path) field.ErrorList {
	if policy == nil {
		return nil
	}
	return oneOf(*policy, path, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
}

func labelSelector(selector *metav1.LabelSelector, path *field.Path) field.ErrorList {
	return metavalidation.ValidateLabelSelector(selector, metavalidation.LabelSelectorValidationOptions{}, path)
}

func topologyKey(key string, parent *field.Path) field.ErrorList {
	if key == "" {
		return field.ErrorList{field.Required(parent.Child("topologyKey"), "name a node label")}
	}
	return metavalidation.ValidateLabelName(key, parent.Child("topologyKey"))
}

func labelKeys(keys []string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, key := range keys {
		errs = append(errs, metavalidation.ValidateLabelName(key, path.Index(i))...)
	}
	return errs
}

// matchLabelKeys checks keys that the apiserver will fold into a selector, which may have each only once.
func matchLabelKeys(keys []string, selector *metav1.LabelSelector, path *field.Path) field.ErrorList {
	errs := labelKeys(keys, path)
	for i, key := range keys {
		if slices.Contains(keys[:i], key) {
			errs = append(errs, field.Duplicate(path.Index(i), key))
		}
		if selector == nil {
			continue
		}
		_, taken := selector.MatchLabels[key]
		if taken || slices.ContainsFunc(selector.MatchExpressions, func(r metav1.LabelSelectorRequirement) bool { return r.Key == key }) {
			errs = append(errs, field.Invalid(path.Index(i), key, "is in labelSelector too"))
		}
	}
	return errs
}
