package state

import (
	"slices"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
)

// OwnerRef is an entry of metadata.ownerReferences.
type OwnerRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        string `json:"uid"`
	Controller bool   `json:"controller"`
}

// Group gives the API group of an apiVersion: empty for "v1".
func Group(apiVersion string) string {
	return apiVersion[:max(0, strings.IndexByte(apiVersion, '/'))]
}

// Links are the ways from an object towards its application, all within its namespace.
type Links struct {
	// Owners has the controller first.
	Owners []OwnerRef
	// Release is the HelmRelease that installed the object.
	Release string
	// Machine is the KubevirtMachine that made the object.
	Machine string
}

// NewLinks picks the links out of an object's metadata. It may reorder owners.
func NewLinks(namespace string, owners []OwnerRef, labels map[string]string) Links {
	if i := slices.IndexFunc(owners, func(owner OwnerRef) bool { return owner.Controller }); i > 0 {
		controller := owners[i]
		owners = slices.Insert(slices.Delete(owners, i, i+1), 0, controller)
	}
	local := func(nameKey, namespaceKey string) string {
		if other := labels[namespaceKey]; other != "" && other != namespace {
			return ""
		}
		return labels[nameKey]
	}
	return Links{
		Owners:  owners,
		Release: local(names.FluxName, names.FluxNamespace),
		Machine: local(names.MachineName, names.MachineNamespace),
	}
}

// Parent gives the Namespace among the owners, or the zero value.
func (l Links) Parent() OwnerRef {
	for _, owner := range l.Owners {
		if owner.Kind == "Namespace" && Group(owner.APIVersion) == "" {
			return owner
		}
	}
	return OwnerRef{}
}

// Owner is any object on the way from a pod to its application.
type Owner struct {
	Meta
	Links
}
