package manifests_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/cozystack/placement/services/platform/manifests"
)

const (
	a     = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n"
	b     = "apiVersion: v1\nkind: Namespace\nmetadata: {name: b}\n"
	aJSON = `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}`
	bJSON = `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "b"}}`
)

func kubectlList(objects ...string) string {
	list := "apiVersion: v1\nitems:\n"
	for _, object := range objects {
		list += "- " + strings.ReplaceAll(strings.TrimSuffix(object, "\n"), "\n", "\n  ") + "\n"
	}
	return list + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

func TestAnItemOfKubectlsListIsReadAsItWouldBeAlone(t *testing.T) {
	object := a + "data:\n  script: |\n    - one\n\n    kind: List\n"
	alone, aloneErr := manifests.Parse("f", []byte(object))
	listed, err := manifests.Parse("f", []byte(kubectlList(object, object)))
	if err != nil || aloneErr != nil || len(listed) != 2 {
		t.Fatal(listed, err, aloneErr)
	}
	for _, item := range listed {
		if diff := cmp.Diff(string(alone[0].JSON), string(item.JSON)); diff != "" {
			t.Error(diff)
		}
	}
}

func placed(documents []manifests.Document) string {
	var found []string
	for _, document := range documents {
		found = append(found, document.Name+"@"+filepath.Base(document.Position))
	}
	return strings.Join(found, " ")
}

func TestEveryWayToSaveTwoObjectsGivesBothWithTheirLines(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(a + "---\n" + b)
	for name, c := range map[string]struct{ text, want string }{
		"plain":                   {a + "---\n" + b, "a@f:1 b@f:5"},
		"CRLF":                    {strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"), "a@f:1 b@f:5"},
		"byte-order marks":        {"\ufeff" + a + "\ufeff---\n" + b, "a@f:1 b@f:5"},
		"UTF-16":                  {utf16, "a@f:1 b@f:5"},
		"comments and empty ones": {"---\n# one\n" + a + "---\n--- # none\n\n---\n" + b + "---", "a@f:3 b@f:10"},
		"directive and end marks": {"%YAML 1.2\n---\n" + a + "...\n" + b, "a@f:3 b@f:7"},
		"YAML List":               {"apiVersion: v1\nkind: List\nitems:\n- " + aJSON + "\n- " + bJSON, "a@f:4 b@f:5"},
		"JSON values":             {aJSON + "\n\n" + bJSON, "a@f:1 b@f:3"},
		"JSON documents":          {aJSON + "\n---\n" + bJSON, "a@f:1 b@f:3"},
		"kubectl's List":          {kubectlList(a, b), "a@f:3 b@f:6"},
		"one with an anchor":      {kubectlList(strings.Replace(a, "v1", "&v v1", 1), strings.Replace(b, "v1", "*v", 1)), "a@f:3 b@f:6"},
		"JSON array":              {"[\n" + aJSON + ",\n" + bJSON + "]", "a@f:2 b@f:3"},
		"YAML array":              {"# all\n- " + aJSON + "\n- " + bJSON, "a@f:2 b@f:3"},
		"the apiserver's list":    {"apiVersion: v1\nkind: NamespaceList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}", "a@f:4 b@f:5"},
		"an empty List between":   {a + "---\n{apiVersion: v1, kind: List, items: null}\n---\n" + b, "a@f:1 b@f:7"},
		"JSON List":               {"\ufeff{\"apiVersion\": \"v1\", \"items\": [\n\t" + aJSON + ",\n\t" + bJSON + "], \"kind\": \"List\"}", "a@f:2 b@f:3"},
	} {
		documents, err := manifests.Parse("f", []byte(c.text))
		if got := placed(documents); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestABrokenFileIsReportedWithItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		a + "---\nkind: Pod\n\tname: x\n":     "f:6: found a tab",
		a + b:                                 "f:5: a second kind in one document",
		a + "---\nreplicas: 2\n":              "f:5: this object needs both apiVersion and kind",
		a + "spec:\n\u00a0\u00a0class: gpu\n": "f:5: found a no-break space",
		"apiVersion: v1\nkind:\u00a0Pod\nmetadata:\n  name: a": "f:2: found a no-break space",
		a + "spec: {{ .Values.spec }}\n":                       "f:4: found {{, so this is a template",
		"```yaml\n" + a + "```\n":                              "f:1: found a Markdown fence",
		a + "<<<<<<< HEAD\nspec: {}\n":                         "f:4: found the mark of a merge conflict",
		strings.ToLower(a):                                     "f:1: this object needs both apiVersion and kind",
		strings.Replace(a, "Names", "names", 1):                `f:1: kind "namespace" is not valid`,
		strings.Replace(a, "v1", "V1", 1):                      `f:1: apiVersion "V1" is not valid`,
		"{\n  // note\n  \"kind\": \"Pod\"\n}":                 "f:2: found a comment",
		kubectlList(a, b+"spec: a: b\n"):                       "f:9: mapping values are not allowed",
		"just words":                                           "f:1: this is not a Kubernetes object",
		aJSON + "\n{\"kind\": }":                               "f:2: ",
		"kind: X\nmetadata: {labels: {gpu: no}}":               `f:1: "metadata.labels.gpu" must be a string; put it in quotes`,
	} {
		if _, err := manifests.Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFolderIsReadToAnyDepthWithoutHiddenAndForeignFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.yaml": a, "sub/b.JSON": bJSON, ".git/c.yaml": "[", "README.md": "[",
		"Chart.yaml": "apiVersion: v2\nname: x", "values.yaml": "kind: {of: 1}", "patch.yaml": "- {op: remove, path: /spec}", "renovate.json": `{"extends": []}`,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	documents, err := manifests.Read([]string{dir, "-"}, strings.NewReader(a))
	if got, want := placed(documents), "a@a.yaml:1 b@b.JSON:1 a@stdin:1"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyAFileThatIsWhollyForeignAndNotNamedIsPassedOver(t *testing.T) {
	for text, named := range map[string]bool{"replicas: 2\n": true, a + "---\nspec: {}\n": false, "apiVersion: v1\nKind: Pod\nmetadata: {}\n": false} {
		path := filepath.Join(t.TempDir(), "f.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if !named {
			path = filepath.Dir(path)
		}
		if _, err := manifests.Read([]string{path}, nil); err == nil || !strings.Contains(err.Error(), "needs both apiVersion and kind") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestWithoutItsBodyAnObjectKeepsOnlyItsLinks(t *testing.T) {
	const start = `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","labels":{"b":"c"},"ownerReferences":[{"name":"d"}]`
	document, err := manifests.NewDocument("f:1", []byte(start+`,"annotations":{"copy":"sesame"}},"data":{"key":"sesame"}}`))
	if got := string(document.WithoutBody().JSON); err != nil || got != start+"}}" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestGivingANamespaceKeepsEverythingElse(t *testing.T) {
	document, err := manifests.NewDocument("f:1", []byte(`{"metadata":{"name":"a"},"apiVersion":"v1","kind":"Pod","n":9007199254740993}`))
	if err != nil {
		t.Fatal(err)
	}
	if document, err = document.InNamespace("x"); err != nil {
		t.Fatal(err)
	}
	want := `{"metadata":{"namespace":"x","name":"a"},"apiVersion":"v1","kind":"Pod","n":9007199254740993}`
	if diff := cmp.Diff(want, string(document.JSON)); diff != "" || document.Namespace != "x" {
		t.Error(document.Namespace, diff)
	}
}
