package provider

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	"github.com/cozystack/placement/services/placement/apis/v1alpha1"
)

// This also fails when Kubernetes gives a Pod a constraint that the schema lacks.
func TestEverySpecSurvivesAnImportAndAWrite(t *testing.T) {
	for seed := range int64(50) {
		class := v1alpha1.SchedulingClass{ObjectMeta: metav1.ObjectMeta{Name: "any"}}
		randfill.NewWithSeed(seed).NilChance(0.1).NumElements(1, 2).Fill(&class.Spec)
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&class)
		if err != nil {
			t.Fatal(err)
		}
		imported := classState{fromJSON(classSchema.Type().TerraformType(t.Context()), map[string]any{"name": "any"})}
		state := classState{imported.refreshed(&unstructured.Unstructured{Object: content})}
		written, err := fields.Change{After: state.values()}.Project(classes.Blank("any"))
		if err != nil {
			t.Fatal(err)
		}
		var got v1alpha1.SchedulingClass
		if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(written.Object, &got, true); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(class.Spec, got.Spec); diff != "" {
			t.Fatalf("seed %d (-stored +written):\n%s", seed, diff)
		}
		if again := state.refreshed(written); !again.Equal(state.Value) {
			t.Fatalf("seed %d: a refresh turns\n%v\ninto\n%v", seed, state, again)
		}
	}
}
