package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/shim/admission"
	"github.com/cozystack/placement/test/harness"
)

// Placement admits the pods of every namespace but these two, which have constantClass.
const (
	constantNamespace = "constant"
	policyNamespace   = "policy"
	constantClass     = "class-0000"
)

var (
	classPointer  = strings.ReplaceAll(names.Class, "/", "~1")
	constantPatch = fmt.Appendf(nil, `[{"op":"add","path":"/metadata/annotations/%s","value":%q},`+
		`{"op":"add","path":"/metadata/labels/%[1]s","value":%[2]q},{"op":"add","path":"/spec/schedulerName","value":%q}]`, classPointer, constantClass, names.Scheduler)
)

func (b *bench) installAdmitters(ctx context.Context, stack *harness.Stack) error {
	config, err := stack.ServerConfig("constant")
	if err != nil {
		return err
	}
	config.NextProtos = []string{"h2", "http/1.1"} // As the shim's.
	listener, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return err
	}
	b.serve(listener, answerConstantly)
	policy, err := mutatingPolicy(stack.Cluster)
	if err != nil {
		return err
	}
	return errors.Join(
		stack.Apply(ctx, harness.Tenant(constantNamespace, constantClass), harness.Tenant(policyNamespace, constantClass), policy),
		stack.InstallWebhooks(ctx, stack.Shim.Address, podWebhooks("placement", "NotIn", constantNamespace+", "+policyNamespace)...),
		stack.InstallWebhooks(ctx, listener.Addr().String(), podWebhooks("constant", "In", constantNamespace)...))
}

func answerConstantly(w http.ResponseWriter, r *http.Request) {
	var start bytes.Buffer
	_, _ = io.CopyN(&start, r.Body, 256) // A body that is cut off shows as a wrong UID.
	_, _ = io.Copy(io.Discard, r.Body)
	patch := ""
	if r.URL.Path == "/mutate" {
		patch = `,"patchType":"JSONPatch","patch":"` + base64.StdEncoding.EncodeToString(constantPatch) + `"`
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":%q,"allowed":true%s}}`, admission.ReadUID(start.Bytes()), patch)
}

func podWebhooks(name, operator, namespaces string) []string {
	const configuration = `
apiVersion: admissionregistration.k8s.io/v1
kind: %sWebhookConfiguration
metadata: {name: %s}
webhooks:
- name: %[2]s.example.com
  clientConfig: {service: {path: %s}}
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: %s, values: [%s]}]}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
`
	return []string{
		fmt.Sprintf(configuration, "Mutating", name, "/mutate", operator, namespaces) + "  reinvocationPolicy: IfNeeded\n",
		fmt.Sprintf(configuration, "Validating", name, "/validate", operator, namespaces),
	}
}

// mutatingPolicy does the part of the job that CEL can: it sees the namespace, but not the pod's owners.
func mutatingPolicy(cluster *harness.Cluster) (string, error) {
	stable, err := cluster.Client.Discovery().ServerResourcesForGroupVersion("admissionregistration.k8s.io/v1")
	if err != nil {
		return "", err
	}
	version := "v1beta1"
	for _, resource := range stable.APIResources {
		if resource.Kind == "MutatingAdmissionPolicy" {
			version = "v1"
		}
	}
	return fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/%s
kind: MutatingAdmissionPolicy
metadata: {name: tenant-class}
spec:
  reinvocationPolicy: IfNeeded
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: "add", path: "/metadata/annotations/%s", value: namespaceObject.metadata.labels[%q]},
         JSONPatch{op: "add", path: "/metadata/labels/%[3]s", value: namespaceObject.metadata.labels[%[4]q]},
         JSONPatch{op: "add", path: "/spec/schedulerName", value: %q}]
---
apiVersion: admissionregistration.k8s.io/%[1]s
kind: MutatingAdmissionPolicyBinding
metadata: {name: tenant-class}
spec: {policyName: tenant-class}
`, version, policyNamespace, classPointer, names.Class, names.Scheduler), nil
}
