package operator_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/shim/admission"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func (e edit) request(t tester) *pb.PreviewRequest {
	if e.deletes {
		return &pb.PreviewRequest{Delete: toManifests(t, e.previewed)}
	}
	return &pb.PreviewRequest{Apply: toManifests(t, e.previewed)}
}

// fates admits every pod of the model.
func (m *model) fates(t tester, admit func(*corev1.Pod) *corev1.Pod) map[string]fate {
	fates := map[string]fate{}
	for _, p := range allPods() {
		fates[p.Namespace+"/"+p.Name] = m.fateOf(t, admit(p.DeepCopy()))
	}
	return fates
}

// requirePredicted compares a preview with what admission did before and after, and counts the pods that moved.
func requirePredicted(t tester, e edit, predicted *pb.PreviewResponse, before, after map[string]fate) int {
	t.Helper()
	const format = "%q on %d nodes to %q on %d, stranded: %t"
	want, got := map[string]string{}, map[string]string{}
	for name, was := range before {
		if is := after[name]; was.class != is.class || !slices.Equal(was.nodes, is.nodes) || was.prefers != is.prefers {
			want[name] = fmt.Sprintf(format, was.class, len(was.nodes), is.class, len(is.nodes), len(is.nodes) == 0)
		}
	}
	for _, effect := range predicted.GetEffects() {
		name := effect.GetNamespace() + "/" + effect.GetName()
		switch effect.GetObjectKind() {
		case "Pod":
			got[name] = fmt.Sprintf(format, effect.GetClassBefore(), effect.GetNodesBefore(), effect.GetClassAfter(), effect.GetNodesAfter(), effect.GetStranded())
			continue
		case "Namespace":
			name = effect.GetNamespace() + "/plain"
		}
		// The pod "plain" stands for its tenant, and "db" for its application.
		if effect.GetClassAfter() != after[name].class {
			t.Errorf("%v, but its pods get %q", effect, after[name].class)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || int(predicted.GetSummary().GetPods()) != len(want) {
		t.Fatalf("%+v\n%v\n(-admission +preview):\n%s", e, predicted.GetSummary(), diff)
	}
	for name := range want {
		namespace, isPlain := strings.CutSuffix(name, "/plain")
		ofTenant := func(effect *pb.Effect) bool {
			return effect.GetObjectKind() == "Namespace" && effect.GetName() == namespace
		}
		if isPlain && !slices.ContainsFunc(predicted.GetEffects(), ofTenant) {
			t.Errorf("%s is not among the effects, though its plain pods move", namespace)
		}
	}
	return len(want)
}

// admitter puts pods through the shim's translation, with no apiserver.
func admitter(t tester, service pb.PlacementServiceClient) func(*corev1.Pod) *corev1.Pod {
	return func(p *corev1.Pod) *corev1.Pod {
		object := []byte(toJSON(p))
		request, err := local.NewRequest(p.Namespace, object, nil)
		check(t, err)
		review, err := admission.Read([]byte(toJSON(map[string]any{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})))
		check(t, err)
		decision := review.Mutate(t.Context(), service)
		if !decision.Allowed() {
			t.Fatalf("%s", decision.Message())
		}
		if decision.Patch != nil {
			patch, err := jsonpatch.DecodePatch(decision.Patch)
			check(t, err)
			object, err = patch.Apply(object)
			check(t, err)
		}
		var admitted corev1.Pod
		check(t, json.Unmarshal(object, &admitted))
		return &admitted
	}
}

func TestPreviewPredictsAdmissionOnManifests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		settings := server.DefaultSettings()
		settings.Delivery.Inline = rapid.Bool().Draw(t, "inline")
		m := drawModel(t)
		admit := admitter(t, serve(t, settings, m.manifests()...))
		cluster := slices.Concat(nodeManifests(), m.manifests())
		before := m.fates(t, func(p *corev1.Pod) *corev1.Pod {
			admitted := admit(p)
			cluster = append(cluster, toJSON(admitted))
			return admitted
		})
		service, e := serve(t, settings, cluster...), m.drawEdit(t)
		predicted, err := preview(t.Context(), service, e.request(t))
		check(t, err)
		requirePredicted(t, e, predicted, before, m.fates(t, admitter(t, serve(t, settings, m.manifests()...))))

		again, err := preview(t.Context(), service, e.request(t))
		if err != nil || again.String() != predicted.String() {
			t.Fatalf("the preview changed something: a second gives %v, %v", again, err)
		}
	})
}

// The pods are made once, so they drift further from their classes with each edit.
func TestPreviewPredictsAdmissionOnARealCluster(t *testing.T) {
	const edits = 30
	cluster := sharedCluster(t)
	m := &model{
		classes:   map[string]string{"one": inEast, "two": inWest, "three": anywhere},
		policies:  map[string]policy{"tenant-p-q": {"one", []string{"two"}}, "tenant-s": {"", classNames}},
		requested: map[string]string{"tenant-p": "two", "tenant-p-q-r": "two", "tenant-s": "one"},
	}
	cluster.write(t, m.manifests()...)
	for _, p := range allPods() {
		cluster.write(t, toJSON(p))
	}
	dryRun := func(p *corev1.Pod) *corev1.Pod {
		stored, err := cluster.Client.CoreV1().Pods(p.Namespace).Get(t.Context(), p.Name, metav1.GetOptions{})
		check(t, err)
		p.Name, p.OwnerReferences = p.Name+"-next", stored.OwnerReferences
		admitted, err := cluster.Client.CoreV1().Pods(p.Namespace).Create(t.Context(), p, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		check(t, err)
		return admitted
	}
	before, moved, refused := m.fates(t, dryRun), 0, 0
	for seed := range edits {
		var next *model
		e := rapid.Custom(func(t *rapid.T) edit {
			next = m.clone()
			return next.drawEdit(t)
		}).Example(seed)
		predicted, err := preview(t.Context(), cluster.admin, e.request(t))
		check(t, err)
		allowed := predicted.GetSummary().GetAdmission()[0].GetAllowed()
		if err := cluster.try(t, e.previewed, e.deletes); allowed != (err == nil) {
			t.Fatalf("%+v: the preview says %v, and the apiserver %v", e, predicted.GetSummary(), err)
		}
		switch {
		case !allowed:
			refused++
			continue
		case e.deletes:
			cluster.remove(t, e.stored)
		default:
			cluster.write(t, e.stored)
		}
		after := next.fates(t, dryRun)
		moved += requirePredicted(t, e, predicted, before, after)
		m, before = next, after
	}
	if moved < edits || refused == 0 {
		t.Errorf("the edits showed little: they moved %d pods, and %d were refused", moved, refused)
	}
}

// try gives the apiserver's answer to a dry run of a write.
func (l live) try(t tester, manifest string, deletes bool) error {
	object := decode(t, manifest)
	resource, err := l.Resource(t.Context(), object.GetAPIVersion(), object.GetKind(), object.GetNamespace())
	check(t, err)
	dry := []string{metav1.DryRunAll}
	switch {
	case deletes && object.GetKind() != "SchedulingClass":
		return nil // No webhook sees it.
	case deletes:
		return resource.Delete(t.Context(), object.GetName(), metav1.DeleteOptions{DryRun: dry})
	case object.GetKind() == "Postgres":
		// Cozystack would show the HelmRelease as this kind. The stand-in has to be told.
		releases, err := l.Resource(t.Context(), "helm.toolkit.fluxcd.io/v2", "HelmRelease", object.GetNamespace())
		check(t, err)
		release, err := releases.Get(t.Context(), harness.ReleaseName("Postgres", "db"), metav1.GetOptions{})
		check(t, err)
		if toJSON(release.Object["spec"].(map[string]any)["values"]) == toJSON(object.Object["spec"]) {
			return nil // An update may keep any class.
		}
	}
	if owners := object.GetOwnerReferences(); owners != nil {
		parent, err := resource.Get(t.Context(), owners[0].Name, metav1.GetOptions{})
		check(t, err)
		owners[0].UID = parent.GetUID()
		object.SetOwnerReferences(owners)
	}
	_, err = resource.Apply(t.Context(), object.GetName(), object, metav1.ApplyOptions{FieldManager: "harness", Force: true, DryRun: dry})
	return err
}
