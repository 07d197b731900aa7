package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cozystack/placement/test/harness/local"
)

// standIns are the kinds of other projects that Placement meets, by API group.
var standIns = []struct{ group, versions, kinds string }{
	{"helm.toolkit.fluxcd.io", "v2", "HelmRelease"},
	{"apps.cozystack.io", "v1alpha1", "Tenant Postgres Redis VMInstance Kubernetes KubernetesNodes"},
	{"postgresql.cnpg.io", "v1", "Cluster"},
	{"kubevirt.io", "v1", "VirtualMachine VirtualMachineInstance"},
	{"cluster.x-k8s.io", "v1beta1", "Cluster Machine MachineSet MachineDeployment"},
	{"infrastructure.cluster.x-k8s.io", "v1alpha1", "KubevirtMachine"},
	{"apps.kruise.io", "v1alpha1 v1beta1", "WorkloadSpread CloneSet StatefulSet"},
}

// InstallCRDs installs the SchedulingClass CRD and the stand-ins.
func (c *Cluster) InstallCRDs(ctx context.Context) error {
	classes, err := ClassCRD()
	if err != nil {
		return err
	}
	if err := c.Apply(ctx, classes); err != nil {
		return err
	}
	return c.InstallStandIns(ctx)
}

// InstallStandIns installs CRDs with no schema for the kinds of Flux, Cozystack, CloudNativePG,
// KubeVirt, Cluster API and Kruise. No controller acts on them: an application gets no HelmRelease.
func (c *Cluster) InstallStandIns(ctx context.Context) error {
	var crds []string
	for _, api := range standIns {
		for kind := range strings.FieldsSeq(api.kinds) {
			crds = append(crds, StandInCRD(api.group, kind, strings.Fields(api.versions)...))
		}
	}
	return c.Apply(ctx, crds...)
}

// ClassCRD is the SchedulingClass CRD that the chart ships.
func ClassCRD() (string, error) {
	crd, err := os.ReadFile(filepath.Join(local.Root(), "deploy", "helm", "placement", "files", "schedulingclasses.yaml"))
	return string(crd), err
}

// StandInCRD defines a namespaced kind that may hold anything.
func StandInCRD(group, kind string, versions ...string) string {
	var served []string
	for i, version := range versions {
		served = append(served, fmt.Sprintf(
			`{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`, version, i == 0))
	}
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[3]s.%[1]s}
spec: {group: %[1]s, scope: Namespaced, names: {kind: %[2]s, plural: %[3]s}, versions: [%[4]s]}
`, group, kind, local.Plural(kind), strings.Join(served, ", "))
}
