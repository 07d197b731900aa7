package main

import (
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

func TestTheDemoShowsEachOutcomeOnOneScreen(t *testing.T) {
	var out strings.Builder
	local.Check(t, run(t.Context(), &out, false))

	rest := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"1. ", "allowed class eu-west, from the tenant; schedulerName cozystack-scheduler",
		"2. ", "allowed class co-region-prod, from the application",
		"3. ", "warning", "one-per-nod", "allowed class eu-west, from the tenant",
		"4. ", "refused 403 Postgres reports", "co-region-prod",
		"5. ", "refused 503", "placementd",
		"6. ", "1 application falls back",
		"placementctl", "grpcurl",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order:\n%s", want, &out)
		}
	}
	if lines := strings.Count(out.String(), "\n"); lines > 40 {
		t.Errorf("the demo takes %d lines:\n%s", lines, &out)
	}
}
