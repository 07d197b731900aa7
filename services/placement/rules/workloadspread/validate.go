// Package workloadspread checks an OpenKruise WorkloadSpread by building each subset's pod as
// Kruise will. Kruise checks a patch against the bare template, but applies it after the subset's
// placement has been injected, so a patch can erase that placement unseen.
package workloadspread

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// Cluster is what the check may ask.
type Cluster interface {
	// Object gives an object's JSON, or nil if it does not exist.
	Object(namespace string, ref state.OwnerRef) ([]byte, error)
	// DryRun gives the apiserver's complaints about each template, with paths that start at
	// "metadata" or "spec". It gives nil if there is no apiserver to ask.
	DryRun(namespace string, templates []*corev1.PodTemplateSpec) ([]field.ErrorList, error)
}

// Spread is a WorkloadSpread under review.
type Spread struct {
	Namespace, Name, APIVersion string
	// OldSpecJSON is empty on CREATE.
	SpecJSON, OldSpecJSON string
}

// patched is the pod that one subset's patch leads to.
type patched struct {
	path *field.Path
	pod  *corev1.Pod
}

// Validate reports every violation at once.
func Validate(cluster Cluster, hami rules.Hami, spread Spread) (rules.Verdict, error) {
	var v rules.Verdict
	if spread.SpecJSON == spread.OldSpecJSON {
		return v, nil
	}
	subject := names.SpreadKind + " " + spread.Name
	spec, ok := decodeSpec(&v, subject, spread)
	if !ok {
		return v, nil
	}
	if len(spec.subsets) > MaxSubsets {
		return v, fault.LimitExceeded.Errorf("%s has %d subsets; the most is %d", subject, len(spec.subsets), MaxSubsets)
	}
	v.Include(subject, slices.Concat(checkNames(spec.subsets), checkReplicas(spec)))

	var template *corev1.Pod
	found, hasPatch := false, slices.ContainsFunc(spec.subsets, subset.hasPatch)
	if hasPatch {
		var err error
		if template, found, err = targetPod(cluster, spread.Namespace, spec.target); err != nil {
			return v, err
		}
		if err = checkSize(subject, template, spec.subsets); err != nil {
			return v, err
		}
	}
	var results []patched
	for _, s := range spec.subsets {
		own := s.checkPlacement()
		v.Include(subject, own)
		if !s.hasPatch() {
			continue
		}
		pod := checkPatch(&v, subject, hami, s, template)
		if pod != nil && len(own) == 0 { // The apiserver would only repeat the subset's own faults.
			results = append(results, patched{s.path.Child("patch"), pod})
		}
	}
	if hasPatch && !found {
		v.Warn(subject, "its target was not found, so the patched pods were not validated")
		return v, nil
	}
	err := dryRun(&v, subject, cluster, spread.Namespace, results)
	return v, err
}

func dryRun(v *rules.Verdict, subject string, cluster Cluster, namespace string, results []patched) error {
	if len(results) == 0 {
		return nil
	}
	templates := make([]*corev1.PodTemplateSpec, len(results))
	for i, result := range results {
		templates[i] = &corev1.PodTemplateSpec{ObjectMeta: result.pod.ObjectMeta, Spec: result.pod.Spec}
	}
	complaints, err := cluster.DryRun(namespace, templates)
	if complaints == nil && err == nil {
		v.Warn(subject, "there is no apiserver to ask, so the patched pods were not validated")
	}
	reported := map[string]bool{}
	for _, violation := range v.Violations {
		reported[violation.Field] = true
	}
	for i, errs := range complaints {
		for _, complaint := range errs {
			if path := results[i].path.Child(complaint.Field).String(); !reported[path] {
				v.Violations = append(v.Violations, rules.Violation{Field: path, Type: complaint.Type, Message: subject + ": " + path + ": " + complaint.Detail})
			}
		}
	}
	return err
}
