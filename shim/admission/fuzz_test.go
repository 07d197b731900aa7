package admission_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/shim/admission"
)

func addPods(f *testing.F, add func(pod []byte)) {
	var review admissionv1.AdmissionReview
	must(f, json.Unmarshal(realReview(f), &review))
	add(review.Request.Object.Raw)
	add([]byte(`{}`))
	add([]byte(`{"metadata":{"annotations":{"hami.io/gpu-scheduler-policy":" numa, spread"}},"spec":{"affinity":{"nodeAffinity":
		{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":[{},{"matchFields":[{"key":"metadata.name"}]}]}}}}}`))
	add([]byte(`{"metadata":{"labels":null,"annotations":{}},"spec":null}`))
	add([]byte(`{"metadata":{"name":"<é\"\u2028>","deletionTimestamp":"2027-01-01T00:00:00Z",
		"labels":{"scheduler.cozystack.io\/scheduling-class":"a","helm.toolkit.fluxcd.io/name":"r","x":"y"},
		"annotations":{"scheduler.cozystack.io/scheduling-class":"","kubernetes.io/config.mirror":"m"},
		"ownerReferences":[{"apiVersion":"v1","kind":"K","name":"n","uid":"u","controller":false},{"controller":true}]},
		"spec":{"nodeName":"n","schedulerName":"s","nodeSelector":{"a":"b"},"topologySpreadConstraints":[{"maxSkew":1}],
		"affinity":{"podAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[{"topologyKey":"k"}]}}}}`))
}

// The fuzzer's pod is decoded whole and written out again, as the apiserver does before it calls.
func FuzzTheReaderAgreesWithAFullDecode(f *testing.F) {
	addPods(f, func(pod []byte) { f.Add(pod, "system:nodes", false); f.Add(pod, "system:masters", true) })
	f.Fuzz(func(t *testing.T, podJSON []byte, group string, reordered bool) {
		var pod corev1.Pod
		if kjson.UnmarshalCaseSensitivePreserveInts(podJSON, &pod) != nil || len(pod.OwnerReferences) > admission.MaxOwners {
			return
		}
		request := &admissionv1.AdmissionRequest{UID: "u", Operation: admissionv1.Create, Kind: metav1.GroupVersionKind{Version: "v1", Kind: "Pod"}}
		request.Object.Object, request.UserInfo.Groups = &pod, []string{group, "other"}
		body, err := json.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
		must(t, err)
		var decoded struct{ Request struct{ Object corev1.Pod } }
		must(t, json.Unmarshal(body, &decoded))
		if reordered {
			body = bytes.Replace(body, []byte(`"kind":{"group":"","version":"v1","kind":"Pod"},`), nil, 1)
			body = append(body[:len(body)-2], ` , "kind" : {"kind": "Pod"} } }`...)
		}

		review, err := admission.Read(body)
		must(t, err)
		service := answering()
		review.Mutate(t.Context(), service.client())
		got, want := service.requests[0].(*pb.ResolveClassRequest).GetPod(), fieldsOf(&decoded.Request.Object)
		want.SentByNode = group == "system:nodes"
		var constraints corev1.PodSpec
		must(t, json.Unmarshal([]byte(cmp.Or(got.GetConstraintsJson(), "{}")), &constraints))
		spec := decoded.Request.Object.Spec
		if !equality.Semantic.DeepEqual(constraints, corev1.PodSpec{NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, TopologySpreadConstraints: spec.TopologySpreadConstraints}) {
			t.Errorf("the constraints are %s", got.GetConstraintsJson())
		}
		if diff := gocmp.Diff(want, got, protocmp.Transform(), protocmp.IgnoreFields(want, "constraints_json")); diff != "" {
			t.Error(diff)
		}
	})
}

func fieldsOf(pod *corev1.Pod) *pb.Pod {
	maps.DeleteFunc(pod.Labels, func(key, _ string) bool { return !names.PodLabel(key) })
	maps.DeleteFunc(pod.Annotations, func(key, _ string) bool { return !names.PodAnnotation(key) })
	fields := &pb.Pod{
		Name: cmp.Or(pod.Name, pod.GenerateName), Labels: pod.Labels, Annotations: pod.Annotations,
		SchedulerName: pod.Spec.SchedulerName, NodeName: pod.Spec.NodeName, Terminating: pod.DeletionTimestamp != nil,
	}
	for _, owner := range pod.OwnerReferences {
		fields.Owners = append(fields.Owners, &pb.OwnerReference{
			ApiVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, Uid: string(owner.UID), Controller: owner.Controller != nil && *owner.Controller,
		})
	}
	return fields
}

func FuzzAnyBodyGetsAnErrorOrAWellFormedAnswer(f *testing.F) {
	f.Add(realReview(f))
	for _, kind := range []string{"/Pod", "/Namespace", "apps.cozystack.io/Tenant", "cozystack.io/SchedulingClass", "x/Y"} {
		group, kind, _ := strings.Cut(kind, "/")
		object := "{\"metadata\":{\"name\":\"\xff\\ud800\",\"name\":\"b\"},\"spec\":{\"schedulingClass\":1,\"allowedSchedulingClasses\":[\"a\"]}}"
		f.Add(request{group, kind, "", object, object}.body())
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		before := slices.Clone(body)
		admission.ReadUID(body)
		review, err := admission.Read(body)
		if !bytes.Equal(before, body) {
			t.Fatal("reading changed the body")
		}
		if err != nil {
			return
		}
		if !json.Valid(body) {
			t.Fatal("read what is not JSON")
		}
		responseOf(t, review.Admit(t.Context(), answering().client()))
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
