// Package lineage finds the application that a pod belongs to.
package lineage

import (
	"slices"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

const (
	// MaxDepth is four times the longest chain in Cozystack, a worker VM's.
	MaxDepth = 32
	// MaxObjects bounds the reads that one pod can cause, however many owners each object names.
	MaxObjects = 128
)

// Objects is what a walk reads, all in one namespace. Nil with no error is known not to exist.
type Objects interface {
	Owner(namespace string, ref state.OwnerRef) (*state.Owner, error)
	Release(namespace string, ref state.OwnerRef) (*state.Release, error)
	// OwningApplication reads an owner that is itself of apps.cozystack.io.
	OwningApplication(namespace string, ref state.OwnerRef) (*state.Release, error)
}

// Via says how one object leads to the next.
type Via string

// The ways.
const (
	ViaOwner        Via = "owner"
	ViaFluxLabel    Via = "Flux label"
	ViaMachineLabel Via = "KubevirtMachine label"
)

// Step is one object on the way up from a pod.
type Step struct {
	state.OwnerRef
	Via Via
}

// Walk gives a pod's application, or nil.
func Walk(objects Objects, pod *state.Pod) (*state.Release, error) {
	w := walk{objects: objects, namespace: pod.Namespace}
	return w.from(state.OwnerRef{}, pod.Links, 0)
}

// Trace is Walk, with the steps that lead to the application or, with none, the longest dead end.
func Trace(objects Objects, pod *state.Pod) (*state.Release, []Step, error) {
	w := walk{objects: objects, namespace: pod.Namespace, tracing: true}
	application, err := w.from(state.OwnerRef{}, pod.Links, 0)
	if application == nil {
		return nil, w.longest, err
	}
	return application, w.path, err
}

type walk struct {
	objects   Objects
	namespace string
	visited   []state.OwnerRef

	tracing       bool
	path, longest []Step
}

// from tries an object's links in order, depth first.
func (w *walk) from(object state.OwnerRef, links state.Links, depth int) (*state.Release, error) {
	for _, step := range appendSteps(make([]Step, 0, 4), object, links) {
		if application, err := w.to(step, depth); application != nil || err != nil {
			return application, err
		}
	}
	return nil, nil
}

func appendSteps(steps []Step, object state.OwnerRef, links state.Links) []Step {
	for _, owner := range links.Owners {
		steps = append(steps, Step{owner, ViaOwner})
	}
	group := state.Group(object.APIVersion)
	if links.Machine != "" && len(links.Owners) == 0 && object.Kind == "VirtualMachine" && group == "kubevirt.io" {
		// Cluster API's KubeVirt provider may run VMs in another cluster, so it gives them no owner.
		machine := state.OwnerRef{APIVersion: "infrastructure.cluster.x-k8s.io/v1alpha1", Kind: "KubevirtMachine", Name: links.Machine}
		steps = append(steps, Step{machine, ViaMachineLabel})
	}
	if links.Release == "" {
		return steps
	}
	release := Step{state.OwnerRef{APIVersion: state.Releases.APIVersion, Kind: state.Releases.Name, Name: links.Release}, ViaFluxLabel}
	if object.Kind == "MachineDeployment" && group == "cluster.x-k8s.io" {
		// Its owner is the parent Cluster, while its label names the worker pool.
		return slices.Insert(steps, 0, release)
	}
	return append(steps, release)
}

func (w *walk) to(step Step, depth int) (*state.Release, error) {
	ref := step.OwnerRef
	ref.Controller = false
	switch {
	case slices.Contains(w.visited, ref):
		return nil, nil
	case depth == MaxDepth:
		return nil, fault.LimitExceeded.Errorf("the pod's owners go more than %d deep, so its application is unknown", MaxDepth)
	case len(w.visited) == MaxObjects:
		return nil, fault.LimitExceeded.Errorf("the pod's owners lead to more than %d objects, so its application is unknown", MaxObjects)
	case w.visited == nil:
		w.visited = make([]state.OwnerRef, 0, 4)
	}
	w.visited = append(w.visited, ref)

	application, links, err := w.read(ref)
	if err != nil || application == nil && links == nil {
		return nil, err
	}
	if w.tracing {
		if w.path = append(w.path[:depth], step); len(w.path) > len(w.longest) {
			w.longest = slices.Clone(w.path)
		}
	}
	if application != nil {
		return application, nil
	}
	return w.from(ref, *links, depth+1)
}

// read gives an application, or the links of an object on the way to one, or neither if it is gone.
func (w *walk) read(ref state.OwnerRef) (*state.Release, *state.Links, error) {
	if state.Group(ref.APIVersion) == names.ApplicationGroup {
		application, err := w.objects.OwningApplication(w.namespace, ref)
		return application, nil, err
	}
	if state.KindOf(ref.APIVersion, ref.Kind) == state.Releases {
		release, err := w.objects.Release(w.namespace, ref)
		if release != nil && release.Application.IsZero() {
			return nil, release.Links, err
		}
		return release, nil, err
	}
	owner, err := w.objects.Owner(w.namespace, ref)
	if owner == nil {
		return nil, nil, err
	}
	return nil, &owner.Links, err
}
