package change

// Works out what reaches admission from a manifest: a workload's pod, or an object as applied.

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/manifests"
)

// templatePath leads to a workload's pod template, and is nil for any other object.
func templatePath(o *object) []string {
	switch {
	case o.is("batch", "CronJob"):
		return []string{"spec", "jobTemplate", "spec", "template"}
	case survey.HasTemplate(o.APIVersion, o.Kind):
		return []string{"spec", "template"}
	}
	return nil
}

// workload admits the pod that a workload would make. The apiserver takes the workload itself,
// and its pods' refusal shows only in events: this is the place to hear of it.
func (c checker) workload(o *object, path []string, result *pb.CheckResult) error {
	at := strings.Join(path, ".")
	template, _, _ := unstructured.NestedFieldNoCopy(decode(o.JSON), path...)
	pod, present := template.(fields)
	if !present {
		return nil // It may be a patch for kustomize. No webhook sees it, and it makes no pod.
	}
	pod["apiVersion"], pod["kind"] = "v1", "Pod"
	metadata, _ := pod["metadata"].(fields)
	name := cmp.Or(o.Name, "unnamed")
	pod["metadata"] = fields{
		"name": name, "labels": metadata["labels"], "annotations": metadata["annotations"],
		"ownerReferences": []state.OwnerRef{{APIVersion: o.APIVersion, Kind: o.Kind, Name: o.Name, Controller: true}},
	}
	written, err := json.Marshal(pod)
	if err != nil {
		return err
	}
	made, err := manifests.NewDocument(at, written)
	if err != nil {
		return fault.InvalidRequest.Errorf("%w", err)
	}
	made.Namespace = o.Namespace
	decision, err := c.admit(&object{Document: made}, written, nil)
	reword := func(message, oldPath, newPath string) string {
		if rest, found := strings.CutPrefix(message, "Pod "+name+": "+oldPath); found {
			return o.String() + ": " + newPath + rest
		}
		return message
	}
	for _, violation := range decision.Violations {
		inPod := violation.GetField()
		result.Violations = append(result.Violations, &pb.Violation{Field: at + "." + inPod, Type: violation.GetType(), Message: reword(violation.GetMessage(), inPod, at+"."+inPod)})
	}
	for _, warning := range decision.Warnings {
		result.Warnings = append(result.Warnings, reword(warning, "", ""))
	}
	result.SchedulingClass = decision.Resolved.GetSchedulingClass()
	return cmp.Or(err, decision.Err)
}

// asApplied adds what others have written on the old object, and applying the manifest would keep.
func (c checker) asApplied(o *object, old []byte) ([]byte, error) {
	var kept [][]string
	switch {
	case old == nil:
	case o.is("", "Pod"):
		kept = [][]string{{"metadata", "annotations", names.Class}, {"metadata", "labels", names.Class}}
	case o.stored == state.Namespaces && c.merging:
		kept = [][]string{{"metadata", "ownerReferences"}}
	}
	if kept == nil {
		return o.JSON, nil
	}
	applied, stored := decode(o.JSON), decode(old)
	for _, path := range kept {
		own, _, _ := unstructured.NestedFieldNoCopy(applied, path...)
		if value, _, _ := unstructured.NestedFieldNoCopy(stored, path...); own == nil && value != nil {
			if parent, _, _ := unstructured.NestedFieldNoCopy(applied, path[:len(path)-1]...); parent == nil {
				unstructured.RemoveNestedField(applied, path[:len(path)-1]...) // A bare "labels:" is null.
			}
			if err := unstructured.SetNestedField(applied, value, path...); err != nil {
				return nil, o.malformed(err)
			}
		}
	}
	return json.Marshal(applied)
}

func namesNode(pod []byte) bool {
	name, _, _ := unstructured.NestedString(decode(pod), "spec", "nodeName")
	return name != ""
}

// decode is for JSON that has been read as an object before.
func decode(object []byte) (decoded fields) {
	_ = json.Unmarshal(object, &decoded, state.Lenient)
	return decoded
}
