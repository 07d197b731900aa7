package provider_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const requirement = `
terraform {
  required_providers {
    placement = { source = "cozystack/placement" }
  }
}
`

// workspace is a folder in which tofu runs. It is also tofu's home, so nothing of the user's is read.
type workspace struct {
	t              testing.TB
	dir            string
	tofu, provider string
	env            map[string]string
}

// newWorkspace reaches the stack as its administrator, by environment variables alone.
func newWorkspace(t testing.TB, stack *harness.Stack, config string) *workspace {
	t.Helper()
	tofu, tofuErr := harness.Binary("tofu")
	provider, providerErr := local.Build("terraform-provider-placement")
	local.Check(t, errors.Join(tofuErr, providerErr))
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("tofu tried to reach %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)

	w := &workspace{t: t, dir: t.TempDir(), tofu: tofu, provider: provider}
	w.env = map[string]string{
		"HOME": w.dir, "CHECKPOINT_DISABLE": "1", "PATH": os.Getenv("PATH"), "HTTPS_PROXY": outside.URL, "HTTP_PROXY": outside.URL,
		"GORACE":           "atexit_sleep_ms=0 log_path=" + w.path("race"),
		"KUBE_CONFIG_PATH": stack.Kubeconfig, "PLACEMENT_SERVER": stack.Server(), "PLACEMENT_SERVER_CA_FILE": stack.CAFile(),
	}
	t.Cleanup(func() {
		reports, _ := filepath.Glob(w.path("race.*"))
		for _, report := range reports {
			t.Errorf("the provider has a data race:\n%s", readFile(t, report))
		}
	})
	w.write(".terraformrc", fmt.Sprintf("provider_installation {\n dev_overrides { \"cozystack/placement\" = %q }\n}", filepath.Dir(provider)))
	w.configure(config)
	return w
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	local.Check(t, err)
	return string(content)
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) write(name, content string) {
	w.t.Helper()
	local.Check(w.t, os.WriteFile(w.path(name), []byte(content), 0o600))
}

func (w *workspace) configure(config string) { w.write("main.tf", requirement+config) }

// change replaces some text of the configuration.
func (w *workspace) change(from, to string) {
	w.t.Helper()
	config := readFile(w.t, w.path("main.tf"))
	if !strings.Contains(config, from) {
		w.t.Fatalf("the configuration has no %q", from)
	}
	w.write("main.tf", strings.ReplaceAll(config, from, to))
}

func (w *workspace) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), w.tofu, args...)
	command.Dir = w.dir
	for name, value := range w.env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// plain runs a command that must succeed, and gives what it prints.
func (w *workspace) plain(args ...string) []byte {
	w.t.Helper()
	command := w.command(args...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		w.t.Fatalf("tofu %v: %v\n%s%s", args, err, output, &complaints)
	}
	return output
}

func (w *workspace) plan(flags ...string) outcome { return w.run("plan", flags...) }

func (w *workspace) apply(flags ...string) outcome {
	return w.run("apply", append([]string{"-auto-approve"}, flags...)...)
}

func (w *workspace) destroy() outcome { return w.apply("-destroy") }
