package harness

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/test/harness/local"
)

// InstallWebhooks applies the webhook configurations among manifests, with each Service replaced by
// the host:port of a server that has a certificate from the sandbox. It returns once they are in force.
func (c *Cluster) InstallWebhooks(ctx context.Context, address string, manifests ...string) error {
	objects, err := Decode(manifests...)
	if err != nil {
		return err
	}
	for _, object := range objects {
		webhooks, isConfiguration := object.Object["webhooks"].([]any)
		if !isConfiguration {
			continue
		}
		for _, webhook := range webhooks {
			fields := webhook.(map[string]any)
			path, _, _ := unstructured.NestedString(fields, "clientConfig", "service", "path")
			fields["clientConfig"] = map[string]any{"url": "https://" + address + path, "caBundle": base64.StdEncoding.EncodeToString(c.CA.PEM)}
		}
		if _, err := c.ApplyObject(ctx, object); err != nil {
			return err
		}
		if err := c.AwaitWebhooks(ctx, object.GetKind()); err != nil {
			return err
		}
	}
	return nil
}

// AwaitWebhooks returns once the apiserver acts on every configuration of a kind written so far.
// It loads them in order, so it is enough to see a later one refuse a dry run.
func (c *Cluster) AwaitWebhooks(ctx context.Context, kind string) error {
	name := "marker-" + strings.ToLower(rand.Text())
	marker := fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: %[1]s
metadata: {name: %[2]s}
webhooks:
- name: %[2]s.example.com
  clientConfig: {url: %[3]s/%[2]s}
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector: {matchLabels: {marker: %[2]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
`, kind, name, c.Config.Host)
	if err := c.Apply(ctx, marker); err != nil {
		return err
	}
	probe := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"}}
	probe.SetName(name)
	probe.SetLabels(map[string]string{"marker": name})
	configMaps, err := c.Resource(ctx, "v1", "ConfigMap", metav1.NamespaceSystem)
	if err != nil {
		return err
	}
	err = local.Wait(ctx, "the "+kind, func(ctx context.Context) error {
		_, err := configMaps.Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if err != nil && strings.Contains(err.Error(), name+".example.com") {
			return nil
		}
		return errors.Join(errors.New("it is not in force"), err)
	})
	return errors.Join(err, c.Delete(ctx, marker))
}
