// Package names holds the labels, annotations and kinds that Placement shares with Cozystack,
// Flux, HAMi and Kubernetes. It has no logic, so every tier may import it.
package names

// A tenant's policy, and a pod's class.
const (
	// Class is a namespace label, a pod annotation and a pod label.
	Class = "scheduler.cozystack.io/scheduling-class"
	// Allowlist is the namespace annotation that lists a tenant's other classes.
	Allowlist = "namespace.cozystack.io/allowed-scheduling-classes"
	// UnreadClassLabel comes from a Cozystack release note. No release reads it.
	UnreadClassLabel = "scheduling.cozystack.io/class"
	// AllowDelete, set to "true" on a class, lets it be deleted while in use.
	AllowDelete = "placement.cozystack.io/allow-delete"
	// SystemLabel, set to "true" on a namespace, keeps its objects from the webhooks.
	SystemLabel = "cozystack.io/system"
	// Scheduler reads the class annotation and enforces the class.
	Scheduler = "cozystack-scheduler"
	// RootTenant passes no policy down.
	RootTenant = "tenant-root"
)

// Labels that tie objects to applications.
const (
	ApplicationGroupLabel = "apps.cozystack.io/application.group"
	ApplicationKindLabel  = "apps.cozystack.io/application.kind"
	ApplicationNameLabel  = "apps.cozystack.io/application.name"
	FluxName              = "helm.toolkit.fluxcd.io/name"
	FluxNamespace         = "helm.toolkit.fluxcd.io/namespace"
	MachineName           = "capk.cluster.x-k8s.io/kubevirt-machine-name"
	MachineNamespace      = "capk.cluster.x-k8s.io/kubevirt-machine-namespace"
)

// Other pod annotations that the rules read.
const (
	Mirror         = "kubernetes.io/config.mirror"
	HamiGPUPolicy  = "hami.io/gpu-scheduler-policy"
	HamiNodePolicy = "hami.io/node-scheduler-policy"
)

// API groups and kinds.
const (
	ApplicationGroup = "apps.cozystack.io"
	TenantKind       = "Tenant"
	ClassGroup       = "cozystack.io"
	ClassKind        = "SchedulingClass"
	KruiseGroup      = "apps.kruise.io"
	SpreadKind       = "WorkloadSpread"
)

// Placement's own names in a cluster.
const (
	// Group is the API group of AccessResource, and the domain of the API's error reasons.
	Group = "placement.cozystack.io"
	// AccessResource exists only in RBAC: "get" on it is the right to call the API.
	AccessResource = "placements"
	// OwnerReaderRole is the aggregated ClusterRole that lets placementd read pods' owners.
	OwnerReaderRole = "placement-owner-reader"
	// OwnerReaderLabel, set to "true" on a ClusterRole, adds its rules to OwnerReaderRole.
	OwnerReaderLabel = "placement.cozystack.io/aggregate-to-owner-reader"
)

// PodLabel reports whether the rules read this label of a pod.
func PodLabel(key string) bool {
	switch key {
	case Class, FluxName, FluxNamespace, ApplicationGroupLabel, ApplicationKindLabel, ApplicationNameLabel:
		return true
	}
	return false
}

// PodAnnotation reports whether the rules read this annotation of a pod. The others must stay
// behind: kubectl keeps a copy of the whole pod, env included, in one.
func PodAnnotation(key string) bool {
	switch key {
	case Class, Mirror, HamiGPUPolicy, HamiNodePolicy:
		return true
	}
	return false
}
