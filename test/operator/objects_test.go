package operator_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
)

const (
	inEast   = `{nodeSelector: {zone: east}}`
	inWest   = `{nodeSelector: {zone: west}}`
	onMars   = `{nodeSelector: {zone: mars}}`
	anywhere = `{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: disk, operator: Exists}]}}]}}`
	// keptFor is a taint's value, and the name of a tenant.
	keptFor = "secret-neighbour"
)

var nodes = []corev1.Node{
	newNode("node-e1", "east", "ssd"),
	newNode("node-e2", "east", "hdd"),
	newNode("node-w1", "west", "hdd"),
	newNode("node-w2", "west", "ssd", corev1.Taint{Key: "dedicated", Value: keptFor, Effect: corev1.TaintEffectNoSchedule}),
}

func newNode(name, zone, disk string, taints ...corev1.Taint) corev1.Node {
	labels := map[string]string{corev1.LabelHostname: name, "zone": zone, "disk": disk}
	return corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Spec: corev1.NodeSpec{Taints: taints}}
}

func nodeManifests() (manifests []string) {
	for _, node := range nodes {
		manifests = append(manifests, harness.Node(node.Name, "zone: "+node.Labels["zone"], "disk: "+node.Labels["disk"])+"spec: "+toJSON(node.Spec))
	}
	return manifests
}

// child is harness.Tenant with a parent, which may be empty. A manifest's owner needs no UID.
func child(namespace, parent, class string, allowed ...string) string {
	manifest := harness.Tenant(namespace, class, allowed...)
	if parent == "" {
		return manifest
	}
	return strings.Replace(manifest, "metadata: {", fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: v1, kind: Namespace, name: %s}], ", parent), 1)
}

func application(namespace, kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps.cozystack.io/v1alpha1, kind: %s, metadata: {namespace: %q, name: %s}, spec: %s}`, kind, namespace, name, spec)
}

// pod is harness.Pod with some edits. Unless one says otherwise, no scheduler that runs takes it.
func pod(namespace, name string, edits ...func(*corev1.Pod)) *corev1.Pod {
	p := harness.Pod(name)
	p.Namespace, p.Spec.SchedulerName = namespace, "idle-scheduler"
	for _, edit := range edits {
		edit(p)
	}
	return p
}

func annotated(key, value string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { metav1.SetMetaDataAnnotation(&p.ObjectMeta, key, value) }
}

func asking(class string) func(*corev1.Pod) { return annotated(names.Class, class) }

func of(kind, name string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		metav1.SetMetaDataLabel(&p.ObjectMeta, names.FluxName, harness.ReleaseName(kind, name))
	}
}

func on(node string) func(*corev1.Pod) { return func(p *corev1.Pod) { p.Spec.NodeName = node } }

func selecting(key, value string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{key: value} }
}

// inline gets a pod its class inline, from a scheduler that does not run.
func inline(p *corev1.Pod) { p.Spec.SchedulerName = "hami-scheduler" }

func ownedBy(apiVersion, kind, name string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.OwnerReferences = []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, Controller: new(true)}}
	}
}

// workload is a manifest whose template is a pod's.
func workload(kind string, replicas int, p *corev1.Pod) string {
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": p.Name}, Annotations: p.Annotations}, Spec: p.Spec}
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {namespace: %s, name: %s, labels: %s}, spec: {replicas: %d, selector: {matchLabels: {app: %[3]s}}, template: %[6]s}}`,
		kind, p.Namespace, p.Name, toJSON(p.Labels), replicas, toJSON(template))
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func decode(t tester, manifest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := harness.Decode(manifest)
	check(t, err)
	return objects[0]
}

var markers atomic.Int64

func nextMarker() int64 { return markers.Add(1) }

func labelled(class string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { metav1.SetMetaDataLabel(&p.ObjectMeta, names.Class, class) }
}
