package harness

import (
	"embed"
	"encoding/json"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/deploy/helm"
)

// These have the chart's own rules and conditions, and need no Helm. test/ship installs the whole chart.
var (
	// RBAC is placementd's namespace, and the rights of its service account.
	RBAC = render("rbac.yaml", map[string]any{"rights": parse(helm.Rights), "owners": parse(helm.Owners)})
	// Webhooks is the shim's webhook configurations, enforcing, for InstallWebhooks.
	Webhooks = render("webhooks.yaml", parse(helm.Webhooks))
)

//go:embed manifests
var templates embed.FS

// parse and render panic, as all that they read is compiled in.
func parse(text string) (value any) {
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

func render(name string, data any) string {
	asJSON := func(value any) (string, error) {
		text, err := json.Marshal(value)
		return string(text), err
	}
	var out strings.Builder
	if err := template.Must(template.New(name).Funcs(template.FuncMap{"json": asJSON}).ParseFS(templates, "manifests/"+name)).Execute(&out, data); err != nil {
		panic(err)
	}
	return out.String()
}
