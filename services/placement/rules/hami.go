package rules

// Reads a pod's hami.io/gpu-scheduler-policy and hami.io/node-scheduler-policy annotations.
//
//	Pod train: metadata.annotations[hami.io/node-scheduler-policy] "sprad" is not valid; use "binpack" or "spread"

import (
	"slices"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// HamiPolicy is one of HAMi's policy annotations.
type HamiPolicy struct {
	Key   string
	Words []string
	// Chains says whether several words may stand between commas.
	Chains bool
	// Default is what HAMi is configured to use for a pod with no annotation.
	Default string
}

// Hami holds both of HAMi's policies.
type Hami struct{ GPU, Node HamiPolicy }

// DefaultHami has the words and defaults of HAMi's latest release.
func DefaultHami() Hami {
	return Hami{
		GPU:  HamiPolicy{Key: names.HamiGPUPolicy, Words: []string{"binpack", "spread", "numa", "mutex", "topology-aware"}, Chains: true, Default: "spread"},
		Node: HamiPolicy{Key: names.HamiNodePolicy, Words: []string{"binpack", "spread"}, Default: "binpack"},
	}
}

// Policies lists the two.
func (h Hami) Policies() []HamiPolicy { return []HamiPolicy{h.GPU, h.Node} }

// Parse gives a value as HAMi must see it, or false if it is not valid.
func (p HamiPolicy) Parse(value string) (string, bool) {
	words := strings.Split(value, ",")
	for i, word := range words {
		if words[i] = strings.TrimSpace(word); words[i] == "" || !slices.Contains(p.Words, words[i]) {
			return "", false
		}
	}
	return strings.Join(words, ","), p.Chains || len(words) == 1
}

// Complaint words the refusal of a value that Parse rejects.
func (p HamiPolicy) Complaint(value string) string {
	complaint := Quote(value) + " is not valid; use " + oneOf(p.Words)
	if p.Chains {
		complaint += ", or several between commas"
	}
	return complaint
}

// Validate checks the policies that are new on a pod. HAMi compares them exactly, so one that
// needs trimming is written back if the caller will edit, and refused if not. old is nil on CREATE.
func (h Hami) Validate(pod, old *state.Pod, willEdit bool) (Verdict, []Edit) {
	var v Verdict
	var edits editList
	if alwaysAllowed(pod, old) {
		return v, nil
	}
	for _, policy := range h.Policies() {
		value, present := pod.Annotations[policy.Key]
		if !present || old != nil && holds(old.Annotations, policy.Key, value) {
			continue
		}
		switch cleaned, valid := policy.Parse(value); {
		case !valid:
			v.reject("Pod "+pod.Name, annotationPath(policy.Key), "%s", policy.Complaint(value))
		case cleaned == value:
		case willEdit:
			edits.add(annotationPointer(policy.Key), cleaned)
		default:
			v.reject("Pod "+pod.Name, annotationPath(policy.Key), "%s has white space that HAMi would misread; write %s", Quote(value), Quote(cleaned))
		}
	}
	return v, edits
}

func holds(entries map[string]string, key, value string) bool {
	current, present := entries[key]
	return present && current == value
}
