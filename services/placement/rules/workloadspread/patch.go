package workloadspread

// Compares a subset's pod before and after its patch, so that a fault is found however it is spelt.

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/rules/podspec"
	"github.com/cozystack/placement/services/placement/state"
)

// namedFields are read from the patch itself, as the result does not always show them: the template
// may lack the class that its pods will have, and its own key may outrank one in another case.
type namedFields struct {
	Metadata struct{ Labels, Annotations map[string]json.RawMessage }
	Spec     struct{ NodeName, SchedulerName string }
}

// checkPatch gives the patched pod, or nil if the patch leads to none.
func checkPatch(v *rules.Verdict, subject string, hami rules.Hami, s subset, template *corev1.Pod) *corev1.Pod {
	path := s.path.Child("patch")
	before := inject(template, s)
	merged, err := applyPatch(before, s.Patch)
	if err != nil {
		v.Include(subject, field.ErrorList{field.Invalid(path, field.OmitValueType{}, "does not apply to a Pod: "+err.Error())})
		return nil
	}
	after := &corev1.Pod{}
	// Kruise decodes with encoding/json, to which "NodeName" is "nodeName".
	if err := json.Unmarshal(merged, after); err != nil {
		v.Malformed(subject, path, merged, after, err)
		return nil
	}
	v.Decode(subject, path, merged, &corev1.Pod{}) // For its warnings of unknown keys.
	after.Name, after.Namespace = cmp.Or(after.Name, before.Name), cmp.Or(after.Namespace, before.Namespace)

	var named namedFields
	_ = json.Unmarshal(s.Patch, &named) // What has another shape names nothing.
	metadata, spec := path.Child("metadata"), path.Child("spec")
	v.Include(subject, slices.Concat(
		checkScheduling(named, before, after, spec),
		checkClassKeys(named, before, after, metadata),
		checkNodeSelector(s, before, after, spec.Child("nodeSelector")),
		checkInjected(s, after, spec),
		apivalidation.ValidateObjectMeta(&after.ObjectMeta, true, apivalidation.NameIsDNSSubdomain, metadata),
		checkHami(hami, after, metadata.Child("annotations")),
	))
	return after
}

func checkScheduling(named namedFields, before, after *corev1.Pod, spec *field.Path) field.ErrorList {
	var errs field.ErrorList
	if named.Spec.NodeName != "" || after.Spec.NodeName != "" && after.Spec.NodeName != before.Spec.NodeName {
		errs = append(errs, field.Forbidden(spec.Child("nodeName"), "it would skip the scheduler; select nodes with the subset's own terms"))
	}
	scheduler := before.Spec.SchedulerName
	if cmp.Or(named.Spec.SchedulerName, scheduler) != scheduler || cmp.Or(after.Spec.SchedulerName, corev1.DefaultSchedulerName) != scheduler {
		errs = append(errs, field.Forbidden(spec.Child("schedulerName"), "a subset may not change the scheduler; set it in the workload's template"))
	}
	return errs
}

func checkClassKeys(named namedFields, before, after *corev1.Pod, metadata *field.Path) field.ErrorList {
	var errs field.ErrorList
	check := func(name string, keys map[string]json.RawMessage, from, to map[string]string) {
		if _, touched := keys[names.Class]; touched || from[names.Class] != to[names.Class] {
			errs = append(errs, field.Forbidden(metadata.Child(name).Key(names.Class), "a subset may not touch the class; set it on the application"))
		}
	}
	check("annotations", named.Metadata.Annotations, before.Annotations, after.Annotations)
	check("labels", named.Metadata.Labels, before.Labels, after.Labels)
	return errs
}

func checkNodeSelector(s subset, before, after *corev1.Pod, path *field.Path) field.ErrorList {
	written := maps.Clone(after.Spec.NodeSelector)
	maps.DeleteFunc(written, func(key, value string) bool {
		old, had := before.Spec.NodeSelector[key]
		return had && old == value
	})
	errs := podspec.NodeSelector(written, path)
	if s.required != nil {
		for _, key := range rules.Contradictions(written, rules.RequireTerm(*s.required)) {
			errs = append(errs, field.Invalid(path.Key(key), written[key], "contradicts "+s.requiredPath.String()+", so the pods could never run"))
		}
	}
	return errs
}

func checkInjected(s subset, after *corev1.Pod, spec *field.Path) field.ErrorList {
	var errs field.ErrorList
	lost := func(at, from *field.Path) {
		errs = append(errs, field.Forbidden(at, "it erases "+from.String()+", since Kruise applies the patch last; repeat that in the patch, or leave this field alone"))
	}
	if s.required != nil && !requires(after, *s.required) {
		lost(spec.Child("affinity"), s.requiredPath)
	}
	var preferred []corev1.PreferredSchedulingTerm
	if affinity := after.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		preferred = affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	}
	if !containsAll(preferred, s.preferred) {
		lost(spec.Child("affinity"), s.preferredPath)
	}
	if !containsAll(withOperators(after.Spec.Tolerations), withOperators(s.Tolerations)) {
		lost(spec.Child("tolerations"), s.path.Child("tolerations"))
	}
	return errs
}

// requires reports whether every way to satisfy the pod's node affinity also satisfies term.
func requires(pod *corev1.Pod, term corev1.NodeSelectorTerm) bool {
	required := state.Constraints{Affinity: pod.Spec.Affinity}.RequiredNodes()
	if required == nil || len(required.NodeSelectorTerms) == 0 {
		return rules.TermImplies(corev1.NodeSelectorTerm{}, term)
	}
	return !slices.ContainsFunc(required.NodeSelectorTerms, func(own corev1.NodeSelectorTerm) bool { return !rules.TermImplies(own, term) })
}

func withOperators(tolerations []corev1.Toleration) []corev1.Toleration {
	tolerations = slices.Clone(tolerations)
	for i := range tolerations {
		tolerations[i].Operator = cmp.Or(tolerations[i].Operator, corev1.TolerationOpEqual)
	}
	return tolerations
}

func containsAll[T any](have, want []T) bool {
	return !slices.ContainsFunc(want, func(w T) bool {
		return !slices.ContainsFunc(have, func(h T) bool { return equality.Semantic.DeepEqual(h, w) })
	})
}

func checkHami(hami rules.Hami, pod *corev1.Pod, annotations *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, policy := range hami.Policies() {
		value, present := pod.Annotations[policy.Key]
		if _, valid := policy.Parse(value); present && !valid {
			errs = append(errs, field.Invalid(annotations.Key(policy.Key), field.OmitValueType{}, policy.Complaint(value)))
		}
	}
	return errs
}
