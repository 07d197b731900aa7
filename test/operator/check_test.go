package operator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/change"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/test/harness"
)

func acme(t *testing.T, more ...string) pb.PlacementServiceClient {
	return serve(t, server.DefaultSettings(), slices.Concat(nodeManifests(), []string{
		harness.Class("east", inEast), harness.Class("west", inWest),
		child("default", "", ""), child("tenant-root", "", ""),
		child("tenant-acme", "tenant-root", "east", "west"), child("tenant-acme-dev", "tenant-acme", ""),
		harness.Release("tenant-acme", "Postgres", "db", "west"), harness.Release("tenant-acme", "Redis", "legacy", "retired"),
	}, more)...)
}

func TestCheckTakesFilesAsAppliedTogether(t *testing.T) {
	service := acme(t)
	wantsGPU := application("tenant-acme", "Postgres", "new", "{schedulingClass: gpu}")
	cronJob := `{apiVersion: batch/v1, kind: CronJob, metadata: {namespace: tenant-acme, name: nightly}, spec: {jobTemplate: {spec: {template: {spec: {nodeSelector: {zone: west}}}}}}}`
	for name, c := range map[string]struct {
		files []string
		// want is about the first file.
		allowed     bool
		class, says string
	}{
		"a class off the list":            {files: []string{wantsGPU}, says: `"gpu" is not allowed in tenant-acme`},
		"and a later file that lists it":  {files: []string{wantsGPU, harness.Tenant("tenant-acme", "east", "gpu"), harness.Class("gpu", "{}")}, allowed: true},
		"and a Tenant that lists it":      {files: []string{wantsGPU, application("tenant-root", "Tenant", "acme", "{allowedSchedulingClasses: [gpu]}")}, allowed: true, says: "does not exist"},
		"a class that another file drops": {files: []string{application("tenant-acme-dev", "Redis", "r", "{schedulingClass: west}"), harness.Tenant("tenant-acme", "east")}, says: "not allowed"},
		"a Namespace keeps its parent":    {files: []string{application("tenant-acme-dev", "Redis", "r", "{schedulingClass: west}"), harness.Tenant("tenant-acme-dev", "")}, allowed: true},
		"a namespace that a Tenant makes": {files: []string{toJSON(pod("tenant-new", "p")), application("tenant-root", "Tenant", "new", "{schedulingClass: west}")}, allowed: true, class: "west"},
		"a namespace that nothing makes":  {files: []string{toJSON(pod("tenant-new", "p"))}, says: `"tenant-new" does not exist`},
		"an exempt namespace":             {files: []string{application("", "Redis", "r", "{schedulingClass: gpu}")}, allowed: true, says: "default is exempt"},
		"one that the files leave out":    {files: []string{application("kube-system", "Redis", "r", "{schedulingClass: gpu}")}, allowed: true, says: "kube-system is exempt"},
		"a HelmRelease off the list":      {files: []string{strings.TrimSpace(harness.Release("tenant-acme", "Redis", "r", "gpu"))}, allowed: true, class: "east", says: `asks for class "gpu"`},
		"a value that lacks its quotes":   {files: []string{harness.Class("gpu", "{nodeSelector: {gpu: true}}")}, says: "nodeSelector[gpu] has a bool where a string belongs"},
		"an update that keeps its class":  {files: []string{application("tenant-acme", "Redis", "legacy", "{schedulingClass: retired}")}, allowed: true, says: "only because the cluster has it already"},
		"a workload of an application":    {files: []string{workload("StatefulSet", 1, pod("tenant-acme", "db", of("Postgres", "db")))}, allowed: true, class: "west"},
		"and of one that a file edits":    {files: []string{workload("StatefulSet", 1, pod("tenant-acme", "db", of("Postgres", "db"))), application("tenant-acme", "Postgres", "db", "{}")}, allowed: true, class: "east"},
		"a template outside its class":    {files: []string{workload("Deployment", 1, pod("tenant-acme", "web", on("node-w1")))}, class: "east", says: `Deployment web: spec.template.spec.nodeName "node-w1" is outside`},
		"a template's HAMi policy":        {files: []string{workload("DaemonSet", 1, pod("tenant-acme", "gpu", annotated(names.HamiNodePolicy, "sprad")))}, class: "east", says: "DaemonSet gpu: spec.template.metadata.annotations["},
		"a CronJob's template":            {files: []string{cronJob}, class: "east", says: "spec.jobTemplate.spec.template.spec.nodeSelector[zone]"},
		"a workload with no template":     {files: []string{`{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: tenant-acme, name: web}}`}, allowed: true},
		"a kind that no webhook sees":     {files: []string{`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: nowhere, name: c}}`}, allowed: true},
	} {
		t.Run(name, func(t *testing.T) {
			response, err := service.Check(t.Context(), &pb.CheckRequest{Manifests: toManifests(t, c.files...)})
			check(t, err)
			got := response.GetResults()[0]
			said := got.GetWarnings()
			for _, violation := range got.GetViolations() {
				said = append(said, violation.GetMessage())
			}
			text := strings.Join(said, "\n")
			if got.GetAllowed() != c.allowed || got.GetSchedulingClass() != c.class || got.GetPosition() != "test.yaml:2" || !strings.Contains(text, c.says) || c.says == "" && text != "" {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestCheckJudgesEveryObjectAlikeHoweverManyAreRefused(t *testing.T) {
	var texts []string
	for i := range 200 {
		namespace := fmt.Sprintf("tenant-%d", i)
		texts = append(texts, harness.Tenant(namespace, "east", fmt.Sprintf("ghost-%d", i)), application(namespace, "Redis", "r", "{schedulingClass: west}"))
	}
	response, err := acme(t).Check(t.Context(), &pb.CheckRequest{Manifests: toManifests(t, texts...)})
	check(t, err)
	for i, result := range response.GetResults() {
		if isNamespace := i%2 == 0; result.GetAllowed() != isNamespace || !isNamespace && result.GetViolations()[0].GetField() != "spec.schedulingClass" {
			t.Fatalf("got %v", result)
		}
	}
}

func TestCheckRefusesWhatItCannotReadAndSaysWhere(t *testing.T) {
	service := acme(t)
	configMap := &pb.Manifest{Json: `{"apiVersion": "v1", "kind": "ConfigMap"}`}
	for says, sent := range map[string][]*pb.Manifest{
		"a.yaml:3: this is not a Kubernetes object": {{Json: `[]`, Position: "a.yaml:3"}},
		"object 2: this object needs both":          {configMap, {Json: `{"kind": "Pod"}`}},
		"has no metadata.name":                      {{Json: `{"apiVersion": "v1", "kind": "Namespace"}`}},
		`"metadata.ownerReferences" must be a list`: {{Json: `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "n", "ownerReferences": 1}}`}},
		"the most in one call is":                   slices.Repeat([]*pb.Manifest{configMap}, change.MaxManifests+1),
	} {
		_, err := service.Check(t.Context(), &pb.CheckRequest{Manifests: sent})
		if status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestCheckAndPreviewCountInNoMetricOfAdmission(t *testing.T) {
	cluster := sharedCluster(t)
	cluster.write(t, harness.Tenant("quiet", ""))
	counted := func() (sum float64) {
		for _, name := range []string{"placement_verdicts_total", "placement_decisions_total", "placement_owner_cache_lookups_total"} {
			count, err := cluster.Replicas[0].Metric(t.Context(), name)
			check(t, err)
			sum += count
		}
		return sum
	}
	// One real admission shows that these are the counts that it moves.
	check(t, cluster.Apply(t.Context(), toJSON(pod("quiet", "counted"))))
	before := counted()
	sent := toManifests(t, harness.Tenant("quiet", "", "ghost"), workload("Deployment", 1, pod("quiet", "web")))
	_, err := cluster.admin.Check(t.Context(), &pb.CheckRequest{Manifests: sent})
	check(t, err)
	_, err = preview(t.Context(), cluster.admin, &pb.PreviewRequest{Apply: sent})
	check(t, err)
	if after := counted(); before == 0 || after != before {
		t.Errorf("the counts went from %v to %v", before, after)
	}
}

func TestCheckFindsTheOldObjectOfEveryUpdate(t *testing.T) {
	var cluster, updates []string
	for i := range 100 {
		name := fmt.Sprint("old", i)
		cluster = append(cluster, harness.Release("tenant-root", "Tenant", name, "ghost"), harness.Class(name, `{nodeSelector: {"not a key": x}}`))
		updates = append(updates, application("tenant-root", "Tenant", name, "{schedulingClass: ghost, etcd: true}"), cluster[len(cluster)-1])
	}
	response, err := acme(t, cluster...).Check(t.Context(), &pb.CheckRequest{Manifests: toManifests(t, updates...)})
	check(t, err)
	for _, result := range response.GetResults() {
		if !result.GetAllowed() || !strings.Contains(strings.Join(result.GetWarnings(), " "), "only because the cluster has it already") {
			t.Fatalf("got %v", result)
		}
	}
}
