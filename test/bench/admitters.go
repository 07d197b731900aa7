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

// A pod's label says what admits it, so that all share the same namespaces: the apiserver does
// work of its own for each namespace that it meets.
const (
	admitterLabel = "admitter"
	byPlacement   = "placement"
	byConstants   = "constant"
	byPolicy      = "policy"

	constantClass = "class-0000"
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
		stack.Apply(ctx, policy),
		stack.InstallWebhooks(ctx, stack.Shim.Address, podWebhooks(byPlacement)...),
		stack.InstallWebhooks(ctx, listener.Addr().String(), podWebhooks(byConstants)...))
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

func podWebhooks(admitter string) []string {
	const configuration = `
apiVersion: admissionregistration.k8s.io/v1
kind: %sWebhookConfiguration
metadata: {name: %s}
webhooks:
- name: %[2]s.example.com
  clientConfig: {service: {path: %[3]s}}
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector: {matchLabels: {%s: %[2]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
`
	return []string{
		fmt.Sprintf(configuration, "Mutating", admitter, "/mutate", admitterLabel) + "  reinvocationPolicy: IfNeeded\n",
		fmt.Sprintf(configuration, "Validating", admitter, "/validate", admitterLabel),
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
    objectSelector: {matchLabels: {%s}}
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
`, version, admitterLabel+": "+byPolicy, classPointer, names.Class, names.Scheduler), nil
}
