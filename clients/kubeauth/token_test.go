package kubeauth_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/cozystack/placement/clients/kubeauth"
)

func sourceFor(t *testing.T, user string) (kubeauth.Source, error) {
	t.Helper()
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(`
current-context: local
contexts: [{name: local, context: {cluster: local, user: local}}]
clusters: [{name: local, cluster: {server: "https://127.0.0.1:6443"}}]
users: [{name: local, user: ` + user + `}]`))
	if err != nil {
		t.Fatal(err)
	}
	return kubeauth.FromConfig(t.Context(), config)
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// plugin is a user whose exec plugin prints a file.
func plugin(file string) string {
	return `{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: cat, args: ["` + file + `"]}}`
}

func credential(status string) string {
	return `{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {` + status + `}}`
}

func TestEveryKindOfTokenIsFound(t *testing.T) {
	for name, user := range map[string]string{
		"in the kubeconfig":    `{token: sesame}`,
		"beside a certificate": `{token: sesame, client-certificate-data: YQ==, client-key-data: YQ==}`,
		"in a file":            `{tokenFile: "` + writeFile(t, "sesame\n") + `"}`,
		"from a plugin":        plugin(writeFile(t, credential(`"token": "sesame"`))),
	} {
		t.Run(name, func(t *testing.T) {
			source, err := sourceFor(t, user)
			if err != nil {
				t.Fatal(err)
			}
			if token, err := source(t.Context()); token != "sesame" || err != nil {
				t.Errorf("got %q, %v", token, err)
			}
		})
	}
}

func TestAPluginRunsAgainOnceItsTokenHasExpired(t *testing.T) {
	file := writeFile(t, credential(`"token": "old", "expirationTimestamp": "2001-01-01T00:00:00Z"`))
	source, err := sourceFor(t, plugin(file))
	if err := errors.Join(err, os.WriteFile(file, []byte(credential(`"token": "new"`)), 0o600)); err != nil {
		t.Fatal(err)
	}
	if token, err := source(t.Context()); token != "new" || err != nil {
		t.Errorf("got %q, %v", token, err)
	}
}

func TestCredentialsWithoutATokenAreRefusedWithTheCause(t *testing.T) {
	for user, cause := range map[string]string{
		`{client-certificate-data: YQ==, client-key-data: YQ==}`: "only a client certificate",
		`{username: ann, password: sesame}`:                      "have none",
		`{}`:                                                     "have none",
		`{token: sesame, as: ann}`:                               `impersonate "ann"`,
	} {
		if _, err := sourceFor(t, user); !errors.Is(err, kubeauth.ErrNoToken) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", user, err, cause)
		}
	}
}

func TestAFailingPluginIsNamed(t *testing.T) {
	if _, err := sourceFor(t, plugin(filepath.Join(t.TempDir(), "absent"))); err == nil || !strings.Contains(err.Error(), "cat failed") {
		t.Errorf("got %v", err)
	}
}
