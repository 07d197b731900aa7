package operator_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/test/harness"
)

func TestPreviewNamesWhatMoves(t *testing.T) {
	service := acme(t,
		harness.Release("tenant-root", "Tenant", "acme", "east"), // An administrator wrote its list on the namespace.
		toJSON(pod("tenant-acme", "db-1", of("Postgres", "db"), asking("west"))),
		toJSON(pod("tenant-acme", "db-2", of("Postgres", "db"), asking("west"), selecting("disk", "hdd"))),
		toJSON(pod("tenant-acme-dev", "web", asking("east"))),
	)
	for name, c := range map[string]struct {
		only, apply, remove string
		effects             []string
		says                string
	}{
		"a tightened list": {
			apply: child("tenant-acme", "tenant-root", "east"), says: "2 pods of 1 application move at their next restart",
			effects: []string{"Postgres db", "Pod db-1", "Pod db-2"},
		},
		"a class that strands one pod": {
			apply: harness.Class("west", "{nodeSelector: {disk: ssd}}"), says: "2 pods of 1 application move at their next restart; 1 pod would have no node",
			effects: []string{"Postgres db", "Pod db-1", "Pod db-2"},
		},
		"a class's spread and anti-affinity": {
			apply: harness.Class("west", `{nodeSelector: {zone: west}, podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: disk}]},
				topologySpreadConstraints: [{maxSkew: 1, topologyKey: disk, whenUnsatisfiable: ScheduleAnyway}]}`),
			effects: []string{"Postgres db", "Pod db-1", "Pod db-2"}, says: "2 pods of 1 application may move at their next restart",
		},
		"a class that is only written otherwise": {
			apply: harness.Class("west", `{podAffinity: {}, topologySpreadConstraints: [],
				nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [west]}]}]}}}`),
			says: "no tenant, application or pod changes",
		},
		"one tenant's part": {
			only: "tenant-acme-dev", apply: harness.Class("east", onMars), says: "1 pod moves at its next restart; 1 pod would have no node",
			effects: []string{"Namespace tenant-acme-dev", "Pod web"},
		},
		"a Tenant that never had a list keeps the namespace's": {apply: application("tenant-root", "Tenant", "acme", "{schedulingClass: east, etcd: true}"), says: "no tenant, application or pod changes"},
		"a new application": {apply: application("tenant-acme", "Redis", "new", "{schedulingClass: west}"), effects: []string{"Redis new"}, says: "no pod moves"},
		"a Tenant's HelmRelease": {
			apply: harness.Release("tenant-root", "Tenant", "acme", "west"), says: "1 pod moves",
			effects: []string{"Namespace tenant-acme", "Redis legacy", "Namespace tenant-acme-dev", "Pod web"},
		},
		"a Tenant's HelmRelease is deleted": {
			remove: harness.Release("tenant-root", "Tenant", "acme", ""), says: "the pods of tenant-acme are deleted with it",
			effects: []string{"Namespace tenant-acme-dev", "Pod web"},
		},
		"a Tenant, asked about in its parent": {
			only: "tenant-root", apply: application("", "Tenant", "acme", "{schedulingClass: west}"), says: "policy of tenant-acme, which an answer about tenant-root leaves out",
		},
		"a Namespace with no owner": {
			apply: harness.Tenant("tenant-acme-dev", "west"), says: "leaves its parent tenant-acme",
			effects: []string{"Namespace tenant-acme-dev", "Pod web"},
		},
		"a class in use is deleted":   {remove: harness.Class("west", "{}"), effects: []string{"Postgres db", "Pod db-1", "Pod db-2"}, says: "is in use by Postgres db"},
		"an application that is gone": {remove: application("tenant-acme", "Redis", "ghost", "{}"), says: "it does not exist"},
		"a class that is gone":        {remove: harness.Class("ghost", "{}"), says: "it does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			response, err := preview(t.Context(), service, &pb.PreviewRequest{Namespace: c.only, Apply: toManifests(t, c.apply), Delete: toManifests(t, c.remove)})
			check(t, err)
			var effects []string
			for _, effect := range response.GetEffects() {
				effects = append(effects, effect.GetObjectKind()+" "+effect.GetName())
			}
			if !slices.Equal(effects, c.effects) || !strings.Contains(response.GetSummary().String(), c.says) {
				t.Errorf("%v\n%s", response.GetSummary(), cmp.Diff(c.effects, effects))
			}
		})
	}
}

func TestPreviewWithoutNodesStillShowsAnEditedSelector(t *testing.T) {
	service := serve(t, server.DefaultSettings(), harness.Class("east", inEast), harness.Tenant("tenant-acme", "east"))
	response, err := preview(t.Context(), service, &pb.PreviewRequest{Apply: toManifests(t, harness.Class("east", onMars))})
	check(t, err)
	if effects := response.GetEffects(); len(effects) != 1 || effects[0].GetStranded() || !strings.HasSuffix(effects[0].GetMessage(), "its new node selector") {
		t.Errorf("got %v", response)
	}
}

func TestPreviewReadsABarePodsChoiceFromWhatKubectlApplied(t *testing.T) {
	stored := func(name, asked string) string {
		file := pod("tenant-acme", name)
		if asked != "" {
			asking(asked)(file)
		}
		return toJSON(pod("tenant-acme", name, asking("east"), annotated(corev1.LastAppliedConfigAnnotation, toJSON(file))))
	}
	service := acme(t, harness.Class("gpu", "{}"), stored("silent", ""), stored("loyal", "east"), stored("passed-over", "gpu"))
	response, err := preview(t.Context(), service, &pb.PreviewRequest{Apply: toManifests(t, child("tenant-acme", "tenant-root", "west", "east", "gpu"))})
	check(t, err)
	got := map[string]string{}
	for _, effect := range response.GetEffects() {
		if effect.GetObjectKind() == "Pod" {
			got[effect.GetName()] = effect.GetClassAfter()
		}
	}
	if diff := cmp.Diff(map[string]string{"silent": "west", "passed-over": "gpu"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPreviewOfNothingThatMovesPodsIsRefused(t *testing.T) {
	_, err := preview(t.Context(), acme(t), &pb.PreviewRequest{Apply: toManifests(t, harness.Node("node-e1"))})
	if status.Code(err) != codes.InvalidArgument {
		t.Errorf("got %v", err)
	}
}

func TestATenantThatGivesUpItsClassTakesItsCopiesAlong(t *testing.T) {
	service := acme(t,
		harness.Release("tenant-root", "Tenant", "acme", "east"),
		child("tenant-acme-copy", "tenant-acme", "east"), harness.Release("tenant-acme", "Tenant", "copy", ""),
		child("tenant-acme-copy-own", "tenant-acme-copy", "east"), harness.Release("tenant-acme-copy", "Tenant", "own", "west"),
		child("tenant-acme-labelled", "tenant-acme", "east"),
	)
	response, err := preview(t.Context(), service, &pb.PreviewRequest{Apply: toManifests(t, application("tenant-root", "Tenant", "acme", "{}"))})
	check(t, err)
	got := map[string]string{}
	for _, effect := range response.GetEffects() {
		if effect.GetObjectKind() == "Namespace" {
			got[effect.GetName()] = effect.GetClassAfter()
		}
	}
	if diff := cmp.Diff(map[string]string{"tenant-acme": "", "tenant-acme-dev": "", "tenant-acme-copy": "", "tenant-acme-copy-own": "west"}, got); diff != "" {
		t.Error(diff)
	}
}
