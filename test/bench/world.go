package main

import (
	"fmt"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
)

// world is a made-up cluster. Each tenant has a class and a list of two more, so every decision
// needs the pod's application. Every other application names a class from that list.
type world struct{ tenants, classes, releases, nodes int }

var fullWorld = world{tenants: 10_000, classes: 1_000, releases: 50_000, nodes: 5_000}

func (w world) times(share float64) world {
	tenants := scaled(w.tenants, share)
	return world{tenants, max(3, scaled(w.classes, share)), max(tenants, scaled(w.releases, share)), scaled(w.nodes, share)}
}

func scaled(count int, share float64) int { return max(1, int(float64(count)*share)) }

func (w world) String() string {
	return fmt.Sprintf("%d namespaces, %d classes, %d HelmReleases and %d nodes", w.tenants, w.classes, w.releases, w.nodes)
}

func (w world) class(i int) string { return fmt.Sprintf("class-%04d", i%w.classes) }

// tenantOf gives the namespace of an application, or tenant number i.
func (w world) tenantOf(i int) string { return fmt.Sprintf("tenant-%05d", i%w.tenants) }

// classNamedBy is empty for an application that names none.
func (w world) classNamedBy(application int) string {
	if application%2 == 1 {
		return ""
	}
	return w.class(application%w.tenants + 1)
}

// rightClass is what the pods of an application must get.
func (w world) rightClass(application int) string {
	if class := w.classNamedBy(application); class != "" {
		return class
	}
	return w.class(application % w.tenants)
}

func releaseName(application int) string { return fmt.Sprintf("postgres-db%05d", application) }

// ownerUID is that of an application's ReplicaSet, in manifests.
func ownerUID(application int) string {
	return fmt.Sprintf("4a66ec96-005a-4f88-ba39-%012d", application)
}

// batch is objects of one kind.
type batch struct {
	apiVersion, kind string
	count            int
	// object gives number i as JSON, and its namespace.
	object func(i int) (json, namespace string)
}

// cached gives the kinds that placementd watches.
func (w world) cached() []batch {
	return []batch{
		{"cozystack.io/v1alpha1", "SchedulingClass", w.classes, w.schedulingClass},
		{"v1", "Namespace", w.tenants, w.namespace},
		{"v1", "Node", w.nodes, w.node},
		{"helm.toolkit.fluxcd.io/v2", "HelmRelease", w.releases, w.release},
	}
}

// withOwners adds the chain ReplicaSet, Deployment, HelmRelease for one application of each tenant.
func (w world) withOwners() []batch {
	return append(w.cached(), batch{"apps/v1", "Deployment", w.tenants, w.deployment}, batch{"apps/v1", "ReplicaSet", w.tenants, w.replicaSet})
}

func (w world) schedulingClass(i int) (string, string) {
	return fmt.Sprintf(`{"apiVersion":"cozystack.io/v1alpha1","kind":"SchedulingClass","metadata":{"name":%q},"spec":{
"nodeSelector":{"example.com/pool":%[1]q},
"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{"matchExpressions":[{"key":"kubernetes.io/os","operator":"In","values":["linux"]}]}]}},
"podAntiAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":[{"weight":50,"podAffinityTerm":{"topologyKey":"kubernetes.io/hostname"}}]}}}`, w.class(i)), ""
}

func (w world) namespace(i int) (string, string) {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%q,
"labels":{%q:%q,"namespace.cozystack.io/etcd":"tenant-root","namespace.cozystack.io/ingress":"tenant-root","app.kubernetes.io/managed-by":"Helm"},
"annotations":{%q:"%s,%s","meta.helm.sh/release-name":%[1]q,"meta.helm.sh/release-namespace":"tenant-root"}}}`,
		w.tenantOf(i), names.Class, w.class(i), names.Allowlist, w.class(i+1), w.class(i+2)), ""
}

func (w world) node(i int) (string, string) {
	images := list(20, func(n int) string {
		return fmt.Sprintf(`{"names":["example.com/images/app-%d@sha256:%064d","example.com/images/app-%[1]d:1.%[2]d"],"sizeBytes":123456789}`, n, i)
	})
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Node","metadata":{"name":"node-%05d","labels":{"kubernetes.io/hostname":"node-%05[1]d",
"kubernetes.io/os":"linux","kubernetes.io/arch":"amd64","beta.kubernetes.io/os":"linux","beta.kubernetes.io/arch":"amd64","node.kubernetes.io/instance-type":"large",
"topology.kubernetes.io/region":"region-%d","topology.kubernetes.io/zone":"zone-%d","example.com/rack":"rack-%d","example.com/pool":%q}},
"status":{"capacity":{"cpu":"64","memory":"256Gi","pods":"110"},"conditions":[{"type":"Ready","status":"True","reason":"KubeletReady"}],"images":[%s]}}`,
		i, i%3, i%9, i/40, w.class(i), images), ""
}

func (w world) release(i int) (string, string) {
	users := list(6, func(n int) string { return fmt.Sprintf(`"user%d":{"password":"%032d","replication":false}`, n, i+n) })
	parameters := list(20, func(n int) string { return fmt.Sprintf(`"parameter_number_%d":"%d"`, n, i*n) })
	return fmt.Sprintf(`{"apiVersion":"helm.toolkit.fluxcd.io/v2","kind":"HelmRelease","metadata":{"namespace":%q,"name":%q,
"labels":{%q:%q,%q:"Postgres",%q:"db%05d","sharding.fluxcd.io/key":"tenants"}},
"spec":{"interval":"5m","chartRef":{"kind":"ExternalArtifact","name":"postgres","namespace":"cozy-system"},"valuesFrom":[{"kind":"Secret","name":"cozystack-values"}],
"values":{"schedulingClass":%q,"replicas":2,"size":"10Gi","resources":{"cpu":"2","memory":"4Gi"},"users":{%s},"postgresql":{"parameters":{%s}},
"backup":{"enabled":true,"schedule":"0 2 * * *","retentionPolicy":"30d","destinationPath":"s3://backups/%[2]s"}}},
"status":{"conditions":[{"type":"Ready","status":"True","reason":"InstallSucceeded","message":"Helm install succeeded for release %[1]s/%[2]s.v1"}],
"history":[{"chartName":"postgres","chartVersion":"1.6.0","digest":"sha256:%064[7]d","configDigest":"sha256:%064[7]d","status":"deployed","version":1}]}}`,
		w.tenantOf(i), releaseName(i), names.ApplicationGroupLabel, names.ApplicationGroup, names.ApplicationKindLabel, names.ApplicationNameLabel, i,
		w.classNamedBy(i), users, parameters), w.tenantOf(i)
}

func (w world) deployment(i int) (string, string) {
	return w.workload("Deployment", i, fmt.Sprintf(`"labels":{%q:%q}`, names.FluxName, releaseName(i)))
}

func (w world) replicaSet(i int) (string, string) {
	return w.workload("ReplicaSet", i, fmt.Sprintf(
		`"uid":%q,"ownerReferences":[{"apiVersion":"apps/v1","kind":"Deployment","name":%q,"controller":true}]`, ownerUID(i), releaseName(i)))
}

// workload is named after its application's release.
func (w world) workload(kind string, i int, metadata string) (string, string) {
	return fmt.Sprintf(`{"apiVersion":"apps/v1","kind":%q,"metadata":{"namespace":%q,"name":%q,%s},"spec":{"replicas":0,"selector":{"matchLabels":{"app":"db"}},
"template":{"metadata":{"labels":{"app":"db"}},"spec":{"containers":[{"name":"main","image":"example.com/db:1"}]}}}}`,
		kind, w.tenantOf(i), releaseName(i), metadata), w.tenantOf(i)
}

// list joins count items with commas.
func list(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}
