package admission_test

import (
	"context"
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"google.golang.org/grpc"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	kjson "sigs.k8s.io/json"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/services/placement/source/manifests"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
	"github.com/cozystack/placement/shim/admission"
)

// realRules answers the calls of Mutate with placementd's own handlers.
type realRules struct {
	pb.PlacementServiceClient
	service *server.Service
}

func (r realRules) ResolveClass(ctx context.Context, request *pb.ResolveClassRequest, _ ...grpc.CallOption) (*pb.ResolveClassResponse, error) {
	return r.service.ResolveClass(ctx, request)
}

func (r realRules) ValidateHamiPolicies(ctx context.Context, request *pb.ValidateHamiPoliciesRequest, _ ...grpc.CallOption) (*pb.ValidateHamiPoliciesResponse, error) {
	return r.service.ValidateHamiPolicies(ctx, request)
}

func newRealRules(t testing.TB, inline bool) realRules {
	documents, err := files.Read([]string{"testdata/cluster.yaml"}, nil)
	must(t, err)
	store, settings := &state.Store{}, server.DefaultSettings()
	source, err := manifests.Load(store, documents)
	must(t, err)
	settings.Delivery.Inline = inline
	return realRules{service: server.New(store, source, settings, nil)}
}

func FuzzThePatchAppliesOnceAndChangesNothingElse(f *testing.F) {
	services := map[bool]realRules{false: newRealRules(f, false), true: newRealRules(f, true)}
	addPods(f, func(pod []byte) { f.Add(pod, false, false); f.Add(pod, true, false); f.Add(pod, true, true) })
	f.Fuzz(func(t *testing.T, podJSON []byte, hasClass, inline bool) {
		var before, after corev1.Pod
		if kjson.UnmarshalCaseSensitivePreserveInts(podJSON, &before) != nil {
			return
		}
		object, err := json.Marshal(&before)
		must(t, err)
		namespace, class := "without-class", ""
		if hasClass {
			namespace, class = "with-class", "east"
		}
		mutate := func(object []byte) admission.Decision {
			review := newPod(string(object)).read(t)
			review.Namespace = namespace
			return review.Mutate(t.Context(), services[inline])
		}
		decision := mutate(object)
		if !decision.Allowed() {
			return
		}
		patched := applyPatch(t, object, responseOf(t, decision).Patch)
		if again := mutate(patched); !again.Allowed() || again.Patch != nil {
			t.Errorf("a second pass over %s gives %s %s", patched, again.Patch, again.Message())
		}
		before = corev1.Pod{}
		must(t, json.Unmarshal(object, &before))
		must(t, json.Unmarshal(patched, &after))
		if after.Annotations[names.Class] != class || after.Labels[names.Class] != class {
			t.Errorf("want class %q: %s", class, patched)
		}
		if !equality.Semantic.DeepEqual(withoutPlacement(before), withoutPlacement(after)) {
			t.Errorf("%s changed more than the placement of %s", decision.Patch, object)
		}
	})
}

func TestThePatchAppliesToAPodThatLacksTheMapsThatItWritesTo(t *testing.T) {
	for _, object := range []string{`{}`, `{"metadata":null,"spec":null}`, `{"metadata":{"labels":null,"annotations":null}}`} {
		for _, inline := range []bool{false, true} {
			review := newPod(object).read(t)
			review.Namespace = "with-class"
			var pod corev1.Pod
			must(t, json.Unmarshal(applyPatch(t, []byte(object), review.Mutate(t.Context(), newRealRules(t, inline)).Patch), &pod))
			if pod.Annotations[names.Class] != "east" || inline != (pod.Spec.Affinity != nil) {
				t.Errorf("%s became %+v", object, pod)
			}
		}
	}
}

func withoutPlacement(pod corev1.Pod) corev1.Pod {
	for _, key := range []string{names.Class, names.HamiGPUPolicy, names.HamiNodePolicy, names.ApplicationGroupLabel, names.ApplicationKindLabel, names.ApplicationNameLabel} {
		delete(pod.Labels, key)
		delete(pod.Annotations, key)
	}
	pod.Spec.SchedulerName, pod.Spec.NodeSelector, pod.Spec.Affinity, pod.Spec.TopologySpreadConstraints = "", nil, nil, nil
	return pod
}

func applyPatch(t *testing.T, object, patch []byte) []byte {
	t.Helper()
	if patch == nil {
		return object
	}
	operations, err := jsonpatch.DecodePatch(patch)
	must(t, err)
	patched, err := operations.Apply(object)
	if err != nil {
		t.Fatalf("%s does not apply to %s: %v", patch, object, err)
	}
	return patched
}
