package cli_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placementctl/cli"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness/local"
)

const (
	examples = " --manifests deploy/examples"
	howTo    = "docs/how-to/files/"
	gpuRedis = "{apiVersion: apps.cozystack.io/v1alpha1, kind: Redis, metadata: {name: r}, spec: {schedulingClass: gpu}}"
	nowhere  = "{apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: gpu}, spec: {nodeSelector: {planet: mars}}}"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	if err := errors.Join(os.Chdir("../../.."), os.Unsetenv(placement.ServerVariable)); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

func run(t *testing.T, line, stdin string) (status int, stdout, stderr string) {
	var out, remarks strings.Builder
	status = cli.Run(t.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &remarks)
	return status, out.String(), remarks.String()
}

// squeezed lets a test name a row without its padding.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestEachCommandAnswersWithItsExitStatus(t *testing.T) {
	for _, c := range []struct {
		line, stdin string
		status      int
		says        string
	}{
		{"classes", "", 0, "fast-disks 0 0 0 A policy names it"},
		{"class -n tenant-acme", "", 0, "eu-west 5 yes"},
		{"classes eu-west -o wide", "", 0, "us-east-b us-2 1 outside the class"},
		{"tenants", "", 0, "│ └─ tenant-acme-staging 1 eu-west (from tenant-acme)"},
		{"apps -A orders", "", 0, "CHOSEN BY tenant-globex Postgres/orders <none> us-east tenant"},
		{"resolve -n tenant-acme", "", 0, "<none> eu-west tenant"},
		{"resolve -n tenant-acme Redis/new --class one-per-node", "", 0, "Redis/new one-per-node application"},
		{"resolve -n tenant-acme Redis/cache --class gpu", "", 1, "Redis/cache eu-west tenant"},
		{"explain pod postgres-orders-1 -n tenant-globex", "", 0, "Class: <none>; a new pod would get us-east"},
		{"explain pods/inference -n tenant-research", "", 0, "hami.io/gpu-scheduler-policy spread (the default)"},
		{"audit", "", 1, "class-unused: SchedulingClass/spread-zones"},
		{"audit -n tenant-acme-dev", "", 0, ""},
		{"audit -n tenant-globex --skip-pods", "", 0, ""},
		{"audit -n tenant-globex --except pod-class-differs", "", 0, ""},
		{"preview -f " + howTo + "acme.yaml", "", 0, "Pod/postgres-db-1 co-region-prod -> eu-west 8 -> 5 Postgres/db"},
		{"preview -f -", nowhere, 1, "Pod/inference gpu 1 -> 0 (stranded)"},
		{"preview -f - -n tenant-acme", nowhere, 0, "No tenant, application or pod changes"},
		{"preview --delete -f -", nowhere, 1, "Admission would refuse this change"},
		{"preview --delete -", nowhere, 1, "gpu -> <none>"},
		{"preview --delete postgres db -n tenant-acme", "", 0, "2 pods of 1 application move"},
		{"preview --delete postgres/dv -n tenant-acme", "", 0, "it does not exist"},
		{"preview --delete ns/tenant-acme", "", 0, "Namespace/tenant-acme-dev eu-west -> <none>"},
		{"preview -f " + howTo + "eu-west-b.yaml " + howTo + "globex.yaml", "", 0, "us-east -> eu-west-b"},
		{"check -R -f " + howTo + "apps", "", 1, "apps/reports.yaml:9: refused: Postgres reports"},
		{"check -f - -n tenant-research", gpuRedis, 0, ""},
		{"check -f - -n tenant-acme", gpuRedis, 1, "stdin:1: refused"},
		{"check -f -", gpuRedis, 0, "default is exempt"},
		{"check -f - --warnings-as-errors", nowhere, 1, "no node matches"},
		{"check -f ./deploy/../deploy/examples/pods.yaml", "", 1, "refused: Pod inference"},
		{"status --delivery inline", "", 0, "Delivery: inline"},
		{"version -o json", "", 0, `"clientVersion"`},
		{"completion zsh", "", 0, "#compdef placementctl"},
	} {
		status, stdout, stderr := run(t, c.line+examples, c.stdin)
		if status != c.status || !strings.Contains(squeezed(stdout), c.says) || c.says == "" && stdout != "" {
			t.Errorf("%s: want status %d and %q, got %d:\n%s%s", c.line, c.status, c.says, status, stdout, stderr)
		}
	}
}

func TestAnApplicationMayBeNamedAsKubectlWouldTakeIt(t *testing.T) {
	_, want, _ := run(t, "explain -n tenant-acme Redis/cache"+examples, "")
	for _, name := range []string{"redis cache", "redises/cache", "redises.apps.cozystack.io/cache", "app cache", "application Redis/cache", "application redis cache"} {
		if status, got, stderr := run(t, "explain -n tenant-acme "+name+examples, ""); status != 0 || got != want {
			t.Errorf("%s: status %d\n%s%s", name, status, got, stderr)
		}
	}
}

func TestAMistakeExitsWithTwoAndSaysWhatToDo(t *testing.T) {
	closed, err := local.ForTest(t).FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	for line, says := range map[string]string{
		"audit":                                 "give --server HOST:PORT",
		"audti":                                 "Did you mean this?",
		"audit --server 127.0.0.1:1" + examples: "[manifests server] were all set",
		"audit --server https://127.0.0.1:1":    "is a URL",
		"audit --server 127.0.0.1:1 --delivery inline":               "goes with --manifests",
		"audit --insecure --server " + closed:                        "cannot reach placementd: dial tcp " + closed,
		"audit --manifests absent":                                   "no such file",
		"audit -o xml" + examples:                                    "use json, yaml or wide",
		"audit -A -n tenant-acme" + examples:                         "were all set",
		"audit -n tenant-nope" + examples:                            `"tenant-nope" does not exist`,
		"audit --only pods" + examples:                               "use pod-class-differs, ",
		"audit --only class-unused --except class-unused" + examples: "nothing to look for",
		"audit --request-timeout 1ns" + examples:                     "did not answer in time",
		"explain pod notebook" + examples:                            "name the tenant with -n",
		"explain notebook -n x" + examples:                           "write KIND/NAME or KIND NAME",
		"explain class gpu" + examples:                               "placementctl classes gpu",
		"explain app x -n tenant-acme" + examples:                    "no application named",
		"resolve --class gpu -n x" + examples:                        "needs the application",
		"check" + examples:                                           "name the files",
		"check -f -" + examples:                                      "no Kubernetes objects in stdin",
		"check -f " + howTo + "apps/trainer.yaml":                    "undecided: Deployment trainer: namespace tenant-research is not in the files",
		"preview" + examples:                                         "name the change",
		"preview --delete redis/cache" + examples:                    "name the namespace of redis/cache",
		"preview -f a.yaml --delete b.yaml":                          "unclear which",
	} {
		if status, stdout, stderr := run(t, line, ""); status != cli.CouldNotTell || !strings.Contains(stdout+stderr, says) {
			t.Errorf("%s: want %q, got status %d:\n%s%s", line, says, status, stdout, stderr)
		}
	}
	if status, _, stderr := run(t, "check -f - --manifests -", gpuRedis); status != cli.CouldNotTell || !strings.Contains(stderr, "only once") {
		t.Errorf("stdin twice: status %d, %s", status, stderr)
	}
}

func TestAFileThatWouldBeMisreadIsReported(t *testing.T) {
	misspelt := strings.Replace(nowhere, "SchedulingClass", "Schedulingclass", 1)
	for _, c := range []struct{ line, stdin, says string }{
		{"check -f -", misspelt, "error: stdin:1: kind \"Schedulingclass\" must be written SchedulingClass"},
		{"classes --manifests -", misspelt, "error: stdin:1: kind \"Schedulingclass\" must be written SchedulingClass"},
		{"classes --manifests -", "", "Warning: there are no Kubernetes objects in stdin"},
		{"preview -f deploy/examples/classes.yaml", "", "counts as applied already"},
	} {
		if _, _, stderr := run(t, c.line+examples, c.stdin); !strings.Contains(stderr, c.says) {
			t.Errorf("%s: want %q, got %q", c.line, c.says, stderr)
		}
	}
}

func TestARepositoryNeedsNoNodesAndNoNamespacesBesideItsTenants(t *testing.T) {
	if status, stdout, _ := run(t, "check --warnings-as-errors -f -", nowhere); status != cli.Clean {
		t.Errorf("a class on its own: status %d, %s", status, stdout)
	}
	status, stdout, stderr := run(t, "check -f - -n tenant-acme --manifests "+howTo+"acme.yaml", gpuRedis)
	if status != cli.Objected || !strings.Contains(stdout, `use "eu-west" or "one-per-node"`) {
		t.Errorf("in a Tenant's namespace: status %d, %s%s", status, stdout, stderr)
	}
}

func TestJSONAndYAMLAreOneResponseOfTheAPIWithTheSameExitStatus(t *testing.T) {
	for line, response := range map[string]proto.Message{
		"classes": &pb.ListClassesResponse{}, "classes gpu": &pb.GetClassResponse{}, "tenants": &pb.ListTenantsResponse{},
		"applications": &pb.ListApplicationsResponse{}, "status": &pb.GetStatusResponse{}, "audit": &pb.AuditResponse{},
		"resolve -n tenant-acme redis/cache":             &pb.ResolveClassResponse{},
		"resolve -n tenant-acme redis/cache postgres/db": &pb.BatchApplicationsResponse{},
		"explain pod notebook -n tenant-research":        &pb.ExplainResponse{},
		"preview --delete class/gpu":                     &pb.PreviewResponse{},
		"check -f " + howTo:                              &pb.CheckResponse{},
	} {
		want, _, _ := run(t, line+examples, "")
		for _, format := range []string{"json", "yaml"} {
			status, stdout, _ := run(t, line+examples+" -o "+format, "")
			object, err := yaml.YAMLToJSON([]byte(stdout))
			if err = errors.Join(err, protojson.Unmarshal(object, response)); err != nil || status != want || proto.Size(response) == 0 {
				t.Errorf("%s -o %s: status %d, %v:\n%s", line, format, status, err, stdout)
			}
		}
	}
}

func TestNoUsersTextActsOnTheTerminal(t *testing.T) {
	const odd = `\e[2J\u009b\u202e\U000e0001\nforged`
	path := filepath.Join(t.TempDir(), "odd\x1b.yaml")
	err := os.WriteFile(path, []byte(strings.ReplaceAll(`
- {apiVersion: v1, kind: Namespace, metadata: {name: t, annotations: {namespace.cozystack.io/allowed-scheduling-classes: "ODD"}}}
- {apiVersion: cozystack.io/v1alpha1, kind: SchedulingClass, metadata: {name: c}, spec: {nodeSelector: {"ODD": "ODD"}}}
- {apiVersion: apps.cozystack.io/v1alpha1, kind: Redis, metadata: {namespace: t, name: "ODD"}, spec: {schedulingClass: "xODD"}}
- {apiVersion: v1, kind: Pod, metadata: {namespace: t, name: p}, spec: {nodeSelector: {a: "ODD"}}, status: {phase: "ODD"}}`, "ODD", odd)), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"classes", "classes c", "tenants", "applications", "audit", "explain pod p -n t", "check -f " + path} {
		for _, format := range []string{"", " -o wide", " -o json", " -o yaml"} {
			_, stdout, stderr := run(t, line+format+" --manifests "+path, "")
			if all := stdout + stderr; strings.ContainsAny(all, "\x1b\u009b\u202e\U000e0001") || strings.Contains(all, "\nforged") || !strings.Contains(stdout, "forged") {
				t.Errorf("%s%s:\n%q", line, format, all)
			}
		}
	}
}

func TestTheShellIsOfferedNamesFromTheCluster(t *testing.T) {
	for line, want := range map[string]string{
		"audit -n tenant-acme-":            "tenant-acme-dev tenant-acme-staging :4",
		"classes e":                        "eu-west :4",
		"explain -n tenant-acme P":         "Postgres/db :4",
		"resolve -n tenant-acme --class o": "one-per-node :4",
	} {
		_, stdout, _ := run(t, "__complete"+examples+" "+line, "")
		if diff := cmp.Diff(want, squeezed(stdout)); diff != "" {
			t.Error(line, diff)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAnAnswerThatCannotBeWrittenIsAFailure(t *testing.T) {
	for _, line := range []string{"classes", "audit", "audit -o json"} {
		var stderr strings.Builder
		if status := cli.Run(t.Context(), strings.Fields(line+examples), nil, fullDisk{}, &stderr); status != cli.CouldNotTell || strings.Count(stderr.String(), "no space left") != 1 {
			t.Errorf("%s: status %d, %s", line, status, stderr.String())
		}
	}
}
