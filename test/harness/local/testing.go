package local

import (
	"context"
	"testing"
)

// ForTest returns a sandbox that ends with the test, and shows its logs if the test fails.
func ForTest(t testing.TB) *Sandbox {
	t.Helper()
	sandbox, err := NewSandbox()
	Check(t, err)
	t.Cleanup(func() {
		sandbox.LogOnFailure(t)
		if err := sandbox.Close(); err != nil {
			t.Error(err)
		}
	})
	return sandbox
}

// LogOnFailure shows the sandbox's logs if the test has failed.
func (s *Sandbox) LogOnFailure(t testing.TB) {
	if t.Failed() {
		t.Log("\n" + s.Logs())
	}
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually is Wait for a test.
func Eventually(t testing.TB, what string, condition func(context.Context) error) {
	t.Helper()
	Check(t, Wait(t.Context(), what, condition))
}
