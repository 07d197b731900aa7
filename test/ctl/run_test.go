package ctl

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

// user runs programs from the top of the repository, with none of the developer's own settings.
type user struct {
	env   []string
	stdin string
}

type outcome struct {
	status         int
	stdout, stderr string
}

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

func (u user) piping(stdin string) user {
	u.stdin = stdin
	return u
}

func (u user) exec(t testing.TB, program string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = local.Root(), strings.NewReader(u.stdin), &stdout, &stderr
	// The race detector would otherwise sleep for a second at each exit.
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}, u.env...)
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func placementctl(t testing.TB) string {
	t.Helper()
	binary, err := local.Build("placementctl")
	local.Check(t, err)
	return binary
}

// run takes arguments between spaces.
func (u user) run(t testing.TB, line string) outcome {
	t.Helper()
	return u.exec(t, placementctl(t), strings.Fields(line)...)
}

// is checks the exit status, and that each text is somewhere in the output.
func (o outcome) is(t testing.TB, status int, texts ...string) outcome {
	t.Helper()
	missing := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(o.stdout+o.stderr, text) })
	if o.status != status || len(missing) > 0 {
		t.Fatalf("want status %d and %q; got status %d:\n%.4000s%.4000s", status, missing, o.status, o.stdout, o.stderr)
	}
	return o
}

func (o outcome) lacks(t testing.TB, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("the output has %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
}
