package harness

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
)

// Class is the manifest of a SchedulingClass. The spec is YAML in flow style.
func Class(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: %q}, spec: %s}`, name, spec)
}

// Tenant is the manifest of a tenant's namespace, with its class, which may be empty, and its list.
func Tenant(namespace, class string, allowed ...string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %q, labels: {%s}, annotations: {%s}}}`,
		namespace, entry(names.Class, class), entry(names.Allowlist, strings.Join(allowed, ",")))
}

// Release is the manifest of the HelmRelease that stores an application, named as by ReleaseName.
func Release(namespace, kind, name, class string) string {
	return fmt.Sprintf(`
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  namespace: %q
  name: %q
  labels: {%s, %s, %s}
spec: {values: {%s}}
`, namespace, ReleaseName(kind, name), entry(names.ApplicationGroupLabel, names.ApplicationGroup),
		entry(names.ApplicationKindLabel, kind), entry(names.ApplicationNameLabel, name), entry("schedulingClass", class))
}

// ReleaseName is "postgres-db" for the Postgres db.
func ReleaseName(kind, name string) string { return strings.ToLower(kind) + "-" + name }

// Node is the manifest of a fake node that takes pods. Each label is written as "key: value".
func Node(name string, labels ...string) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Node
metadata:
  name: %[1]q
  labels: {kubernetes.io/hostname: %[1]q, %[2]s}
status:
  capacity: {pods: 1000, cpu: 64, memory: 256Gi}
  conditions: [{type: Ready, status: "True"}]
`, name, strings.Join(labels, ", "))
}

// Pod is the smallest valid pod.
func Pod(name string) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "example.com/app:1"}}},
	}
}

// entry is one entry of a YAML map, or nothing for an empty value.
func entry(key, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf("%s: %q", key, value)
}
