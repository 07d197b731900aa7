package ship_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/test/harness/local"
)

// actAsCertManager fills the Secret of each Certificate, and injects the CA where an annotation
// names one of them.
func (r *release) actAsCertManager(ctx context.Context) error {
	certificates, err := r.Resource(ctx, "cert-manager.io/v1", "Certificate", home)
	if err != nil {
		return err
	}
	list, err := certificates.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, certificate := range list.Items {
		secret, _, _ := unstructured.NestedString(certificate.Object, "spec", "secretName")
		if names, _, _ := unstructured.NestedStringSlice(certificate.Object, "spec", "dnsNames"); len(names) > 0 {
			from := home + "/" + certificate.GetName()
			err = errors.Join(err, r.createTLSSecret(ctx, secret, names...),
				r.injectCA(ctx, "MutatingWebhookConfiguration", from), r.injectCA(ctx, "ValidatingWebhookConfiguration", from))
		}
	}
	return err
}

func (r *release) createTLSSecret(ctx context.Context, name string, dnsNames ...string) error {
	files := local.KeyPair{Cert: r.Path(name + ".crt"), Key: r.Path(name + ".key")}
	issueErr := r.CA.Issue(files, dnsNames[0], dnsNames[1:]...)
	cert, certErr := os.ReadFile(files.Cert)
	key, keyErr := os.ReadFile(files.Key)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{"tls.crt": cert, "tls.key": key, "ca.crt": r.CA.PEM}}
	_, err := r.Client.CoreV1().Secrets(home).Create(ctx, secret, metav1.CreateOptions{})
	return errors.Join(issueErr, certErr, keyErr, err)
}

func (r *release) injectCA(ctx context.Context, kind, from string) error {
	configurations, err := r.Resource(ctx, "admissionregistration.k8s.io/v1", kind, "")
	if err != nil {
		return err
	}
	configuration, err := configurations.Get(ctx, "lineage-placement", metav1.GetOptions{})
	if err != nil || configuration.GetAnnotations()["cert-manager.io/inject-ca-from"] != from {
		return err
	}
	for _, webhook := range configuration.Object["webhooks"].([]any) {
		webhook.(map[string]any)["clientConfig"].(map[string]any)["caBundle"] = base64.StdEncoding.EncodeToString(r.CA.PEM)
	}
	if _, err = configurations.Update(ctx, configuration, metav1.UpdateOptions{FieldManager: "cainjector"}); err != nil {
		return fmt.Errorf("injecting the CA: %w", err)
	}
	return nil
}
