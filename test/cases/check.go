package cases

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

var flows = map[string][]string{
	"mutate":   {"/mutate"},
	"validate": {"/validate"},
	"admit":    {"/mutate", "/validate"},
}

// Check sends the case to a running product, and says how its answer is wrong.
func (c Case) Check(ctx context.Context, product *local.Product) error {
	paths, known := flows[c.Flow]
	if !known {
		return fmt.Errorf("there is no flow %q", c.Flow)
	}
	request, err := c.AdmissionRequest()
	if err != nil {
		return err
	}
	got, err := product.Admit(ctx, request, paths...)
	switch {
	case err != nil:
		return err
	case got.Refusal != nil:
		return c.Expect.checkRefusal(got.Refusal)
	case !c.Expect.Allowed:
		return errors.New("it was allowed")
	case c.Expect.Warns != nil && *c.Expect.Warns != (len(got.Warnings) > 0):
		return fmt.Errorf("the warnings are %q", got.Warnings)
	case c.Flow == "validate":
		return nil
	}
	return errors.Join(c.Expect.checkObject(request.Object.Raw, got.Object), checkSecondPass(ctx, product, *request, got.Object))
}

func (e Expectation) checkRefusal(refusal *metav1.Status) error {
	if e.Allowed {
		return fmt.Errorf("it was refused: %s", refusal.Message)
	}
	if byRule := refusal.Code/100 == 4; refusal.Code != e.Code && (e.Code != 0 || !byRule) {
		return fmt.Errorf("it was refused with the wrong code, %d: %s", refusal.Code, refusal.Message)
	}
	for _, word := range e.Message {
		if !strings.Contains(refusal.Message, word) {
			return fmt.Errorf("the message lacks %q: %s", word, refusal.Message)
		}
	}
	atField := func(cause metav1.StatusCause) bool { return strings.HasPrefix(cause.Field, e.Field) }
	if e.Field != "" && (refusal.Details == nil || !slices.ContainsFunc(refusal.Details.Causes, atField)) {
		return fmt.Errorf("no cause is at %s: %v", e.Field, refusal.Details)
	}
	return nil
}

func (e Expectation) checkObject(sent, admitted []byte) error {
	var want, got unstructured.Unstructured
	if err := errors.Join(want.UnmarshalJSON(sent), got.UnmarshalJSON(admitted)); err != nil {
		return err
	}
	labels, annotations, spec := e.Labels, e.Annotations, want.Object["spec"].(map[string]any)
	if e.Class != nil {
		unstructured.RemoveNestedField(want.Object, "metadata", "labels", names.Class)
		unstructured.RemoveNestedField(want.Object, "metadata", "annotations", names.Class)
	}
	if e.Class != nil && *e.Class != "" {
		spec["schedulerName"] = names.Scheduler
		annotations = united(annotations, map[string]string{names.Class: *e.Class})
		if len(*e.Class) <= 63 {
			labels = united(labels, map[string]string{names.Class: *e.Class})
		}
	}
	if len(e.Spec) > 0 {
		if err := json.Unmarshal(e.Spec, &spec); err != nil {
			return err
		}
	}
	want.SetLabels(united(want.GetLabels(), labels))
	want.SetAnnotations(united(want.GetAnnotations(), annotations))
	got.SetLabels(united(got.GetLabels(), nil))
	got.SetAnnotations(united(got.GetAnnotations(), nil))
	if diff := cmp.Diff(want.Object, got.Object); diff != "" {
		return fmt.Errorf("the admitted object differs (-want +got):\n%s", diff)
	}
	return nil
}

// united is nil if it would be empty, since an empty map of labels means the same as none.
func united(a, b map[string]string) map[string]string {
	if len(a)+len(b) == 0 {
		return nil
	}
	both := map[string]string{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

func checkSecondPass(ctx context.Context, product *local.Product, request admissionv1.AdmissionRequest, admitted []byte) error {
	request.Object.Raw = admitted
	response, err := product.Review(ctx, "/mutate", &request)
	if err == nil && (!response.Allowed || len(response.Patch) > 0) {
		return fmt.Errorf("a second pass gave %v and the patch %s", response.Result, response.Patch)
	}
	return err
}
