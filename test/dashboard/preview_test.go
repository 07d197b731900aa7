package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
)

// strandingChange leaves the class eu-west with no node.
const strandingChange = `apiVersion: cozystack.io/v1alpha1
kind: SchedulingClass
metadata:
  name: eu-west
spec:
  nodeSelector:
    topology.kubernetes.io/region: eu-north
`

func (v *visitor) preview(change string) *page {
	v.t.Helper()
	return v.post("/preview", url.Values{"change": {change}})
}

func TestAPastedChangeGivesOneResultHoweverItWasSaved(t *testing.T) {
	v := examples(t).visit(t)
	clean := v.preview(strandingChange).is(http.StatusOK).says("#result", "Pods left with no node 6", "rfr-redis-cache-0", "5 → no node")
	const asJSON = `{"apiVersion": "cozystack.io/v1alpha1", "kind": "SchedulingClass", "metadata": {"name": "eu-west"},
		"spec": {"nodeSelector": {"topology.kubernetes.io/region": "eu-north"}}}`
	for name, change := range map[string]string{
		"CRLF and a BOM":               "\ufeff" + strings.ReplaceAll(strandingChange, "\n", "\r\n"),
		"comments and empty documents": "\n# Move north.\n---\n---\n" + strandingChange + "---\n",
		"indented":                     "  " + strings.ReplaceAll(strandingChange, "\n", "\n  "),
		"JSON":                         asJSON,
		"a List":                       `{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + `]}`,
	} {
		p := v.preview(change).is(http.StatusOK)
		equal(t, name, p.text("#result"), clean.text("#result"))
		equal(t, name+", as kept in the form", p.texts("textarea"), []string{strings.ReplaceAll(change, "\r", "")})
	}
}

func TestAPreviewSaysWhatAdmissionWouldRefuse(t *testing.T) {
	v := examples(t).visit(t)
	v.post("/preview", url.Values{"change": {harness.Class("eu-west", "{}")}, "mode": {"delete"}}).
		says("#result", "Admission would refuse SchedulingClass eu-west", "tenant-acme")
	v.post("/preview", url.Values{
		"change":    {`{apiVersion: apps.cozystack.io/v1alpha1, kind: Postgres, metadata: {name: db}, spec: {schedulingClass: gpu}}`},
		"namespace": {"tenant-acme"},
	}).says("#result", "Admission would refuse Postgres db", `"gpu"`)
}

func TestAChangeThatCannotBeReadIsKeptInTheForm(t *testing.T) {
	for change, want := range map[string]string{
		"kind: Namespace\nmetadata: [": "Line 2",
		"# Only a comment.":            "holds no object",
		"just words":                   "Line 1",
	} {
		examples(t).visit(t).preview(change).is(http.StatusBadRequest).says("#result", want).says("textarea", strings.Fields(change)...)
	}
}

func TestAChangeIsTakenUpToItsLimit(t *testing.T) {
	const limit = 256 << 10
	v := examples(t).visit(t)
	// A browser sends each line break as CRLF, which must not count against the limit.
	padded := func(size int) string {
		return strings.ReplaceAll(strandingChange+strings.Repeat("\n", size-len(strandingChange)), "\n", "\r\n")
	}
	v.preview(padded(limit)).is(http.StatusOK)
	v.preview(padded(limit+1)).is(http.StatusRequestEntityTooLarge).says("#result", "longer than 256 KiB")
}
