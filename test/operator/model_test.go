package operator_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/test/harness"
)

// model is a small cluster that a property test draws, and then edits.
type model struct {
	classes  map[string]string
	policies map[string]policy
	// requested is the class of each namespace's Postgres db, where there is one.
	requested map[string]string
}

type policy struct {
	class   string
	allowed []string
}

var (
	// tree has each parent before its children.
	tree = []struct{ name, parent string }{
		{"tenant-root", ""}, {"tenant-p", "tenant-root"}, {"tenant-p-q", "tenant-p"}, {"tenant-p-q-r", "tenant-p-q"}, {"tenant-s", "tenant-root"},
	}
	classNames = []string{"one", "two", "three"}
	anyClass   = rapid.SampledFrom(classNames)
	anyOrNone  = rapid.SampledFrom(append([]string{"", ""}, classNames...))
	anySpec    = rapid.SampledFrom([]string{
		inEast, inWest, onMars, anywhere,
		`{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: NotIn, values: [east]}]}, {matchFields: [{key: metadata.name, operator: In, values: [node-e2]}]}]}}}`,
	})
	anyPolicy = rapid.Custom(func(t *rapid.T) policy {
		return policy{anyOrNone.Draw(t, "class"), rapid.SliceOfNDistinct(anyClass, 0, 3, rapid.ID).Draw(t, "allowed")}
	})
)

func drawModel(t *rapid.T) *model {
	m := &model{map[string]string{}, map[string]policy{}, map[string]string{}}
	for _, name := range classNames {
		if rapid.IntRange(0, 4).Draw(t, "missing") < 4 {
			m.classes[name] = anySpec.Draw(t, "spec")
		}
	}
	for _, namespace := range tree {
		m.policies[namespace.name], m.requested[namespace.name] = anyPolicy.Draw(t, "policy"), anyOrNone.Draw(t, "requested")
	}
	return m
}

func (m *model) clone() *model {
	return &model{maps.Clone(m.classes), maps.Clone(m.policies), maps.Clone(m.requested)}
}

// manifests has all but the nodes and the pods.
func (m *model) manifests() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(m.classes)) {
		all = append(all, harness.Class(name, m.classes[name]))
	}
	for _, namespace := range tree {
		p := m.policies[namespace.name]
		all = append(all, child(namespace.name, namespace.parent, p.class, p.allowed...))
		if class, exists := m.requested[namespace.name]; exists {
			all = append(all, harness.Release(namespace.name, "Postgres", "db", class))
		}
		for _, p := range podsOf(namespace.name) {
			if p.OwnerReferences != nil {
				all = append(all, workload("ReplicaSet", 0, p))
			}
		}
	}
	return all
}

// podsOf gives a namespace's pods as their authors write them.
func podsOf(namespace string) []*corev1.Pod {
	controlled := func(p *corev1.Pod) { ownedBy("apps/v1", "ReplicaSet", p.Name)(p) }
	tolerant := func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Key: "dedicated", Operator: "Exists"}} }
	return []*corev1.Pod{
		pod(namespace, "plain"),
		pod(namespace, "db", of("Postgres", "db"), tolerant),
		pod(namespace, "picky", selecting("disk", "ssd"), inline, controlled),
		pod(namespace, "chooser", asking("two"), controlled),
		pod(namespace, "torn", asking("three"), of("Postgres", "db"), inline, controlled),
	}
}

func allPods() (pods []*corev1.Pod) {
	for _, namespace := range tree {
		pods = append(pods, podsOf(namespace.name)...)
	}
	return pods
}

// edit is one change: what a user previews, and what it comes to in the cluster.
type edit struct {
	previewed, stored string
	deletes           bool
}

// drawEdit changes m.
func (m *model) drawEdit(t *rapid.T) edit {
	namespace, class := rapid.SampledFrom(tree).Draw(t, "namespace"), anyClass.Draw(t, "class")
	_, classExists := m.classes[class]
	_, applicationExists := m.requested[namespace.name]
	// rapid favours the first choices.
	switch kind := rapid.SampledFrom([]string{"Namespace", "class", "Tenant", "application", "no class", "HelmRelease", "no application"}).Draw(t, "edit"); {
	case kind == "Namespace", kind == "Tenant":
		p := anyPolicy.Draw(t, "policy")
		m.policies[namespace.name] = p
		stored := child(namespace.name, namespace.parent, p.class, p.allowed...)
		if kind == "Namespace" || namespace.parent == "" {
			return edit{previewed: stored, stored: stored}
		}
		name := namespace.name[strings.LastIndex(namespace.name, "-")+1:]
		return edit{previewed: application(namespace.parent, kind, name, fmt.Sprintf("{schedulingClass: %q, allowedSchedulingClasses: %s}", p.class, toJSON(p.allowed))), stored: stored}
	case kind == "no class" && classExists:
		delete(m.classes, class)
		return edit{harness.Class(class, "{}"), harness.Class(class, "{}"), true}
	case kind == "class", kind == "no class":
		m.classes[class] = anySpec.Draw(t, "spec")
		return edit{previewed: harness.Class(class, m.classes[class]), stored: harness.Class(class, m.classes[class])}
	case kind == "no application" && applicationExists:
		delete(m.requested, namespace.name)
		return edit{application(namespace.name, "Postgres", "db", "{}"), harness.Release(namespace.name, "Postgres", "db", ""), true}
	default:
		requested := anyOrNone.Draw(t, "requested")
		m.requested[namespace.name] = requested
		stored := harness.Release(namespace.name, "Postgres", "db", requested)
		if kind == "application" && applicationExists {
			return edit{previewed: application(namespace.name, "Postgres", "db", fmt.Sprintf("{schedulingClass: %q}", requested)), stored: stored}
		}
		return edit{previewed: stored, stored: stored}
	}
}

// fate is an admitted pod's class, and the nodes that its scheduler may give it.
type fate struct {
	class string
	nodes []string
	// prefers says that it has nodes, and that its class ranks them.
	prefers bool
}

// fateOf uses the scheduler's own matching, and none of Placement's.
func (m *model) fateOf(t tester, admitted *corev1.Pod) fate {
	f := fate{class: admitted.Annotations[names.Class]}
	var class state.ClassSpec
	if admitted.Spec.SchedulerName == names.Scheduler {
		check(t, yaml.Unmarshal([]byte(m.classes[f.class]), &class))
	}
	for _, node := range nodes {
		fitsPod, _ := nodeaffinity.GetRequiredNodeAffinity(admitted).Match(&node)
		fitsClass, _ := nodeaffinity.NewRequiredNodeAffinity(class.NodeSelector, &corev1.Affinity{NodeAffinity: class.NodeAffinity}).Match(&node)
		_, repelled := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, admitted.Spec.Tolerations, nil, false)
		if fitsPod && fitsClass && !repelled {
			f.nodes = append(f.nodes, node.Name)
		}
	}
	f.prefers = f.nodes != nil && m.classes[f.class] == anywhere
	return f
}
