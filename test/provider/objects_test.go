package provider_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// object is a class or a namespace as the apiserver has it.
type object struct {
	t      testing.TB
	client dynamic.ResourceInterface
	name   string
}

func classIn(t testing.TB, stack *harness.Stack, name string) object {
	return object{t, stack.Dynamic.Resource(schema.GroupVersionResource{Group: names.ClassGroup, Version: "v1alpha1", Resource: "schedulingclasses"}), name}
}

func namespaceIn(t testing.TB, stack *harness.Stack, name string) object {
	return object{t, stack.Dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}), name}
}

func (o object) get() *unstructured.Unstructured {
	o.t.Helper()
	live, err := o.client.Get(o.t.Context(), o.name, metav1.GetOptions{})
	local.Check(o.t, err)
	return live
}

// has compares what is at a path with some YAML.
func (o object) has(want string, path ...string) {
	o.t.Helper()
	got, _, err := unstructured.NestedFieldNoCopy(o.get().Object, path...)
	local.Check(o.t, err)
	same(o.t, fmt.Sprint(o.name, path), got, want)
}

// hasPolicy takes "" for a label or an annotation that must be absent.
func (o object) hasPolicy(class, list string) {
	o.t.Helper()
	orNull := func(value string) string {
		if value == "" {
			return "null"
		}
		return strconv.Quote(value)
	}
	o.has(orNull(class), "metadata", "labels", names.Class)
	o.has(orNull(list), "metadata", "annotations", names.Allowlist)
}

func (o object) isGone() {
	o.t.Helper()
	if _, err := o.client.Get(o.t.Context(), o.name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		o.t.Errorf("%s should be gone, and reading it gives %v", o.name, err)
	}
}

// edit sends a merge patch, as kubectl edit and Helm 3 do.
func (o object) edit(manager, patch string) {
	o.t.Helper()
	text, err := yaml.YAMLToJSON([]byte(patch))
	local.Check(o.t, err)
	_, err = o.client.Patch(o.t.Context(), o.name, types.MergePatchType, text, metav1.PatchOptions{FieldManager: manager})
	local.Check(o.t, err)
}

// apply is a forced server-side apply, as Flux makes.
func (o object) apply(manager, manifest string) {
	o.t.Helper()
	_, err := o.client.Patch(o.t.Context(), o.name, types.ApplyPatchType, []byte(manifest), metav1.PatchOptions{FieldManager: manager, Force: new(true)})
	local.Check(o.t, err)
}

func same(t testing.TB, what string, got any, wantYAML string) {
	t.Helper()
	text, err := json.Marshal(got)
	local.Check(t, err)
	var plain, want any
	local.Check(t, errors.Join(json.Unmarshal(text, &plain), yaml.Unmarshal([]byte(wantYAML), &want)))
	if diff := cmp.Diff(want, plain); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
