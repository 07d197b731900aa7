package fields

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Manager is the provider's name in metadata.managedFields.
const Manager = "terraform-provider-placement"

// deployers keep objects in line with files, though not always by server-side apply.
var deployers = regexp.MustCompile(`(?i)helm|flux|kustomize|argo|fleet|kapp|cozystack|terraform`)

// Conflicts name the fields that a change would have to take from rivals.
type Conflicts []string

func (c Conflicts) Error() string {
	return strings.Join(slices.Sorted(slices.Values(c)), "\n") +
		"\n\nThat manager would undo the change, so it is not forced. Set the value at its source, such as the Helm release, or stop setting it there."
}

// owner is an entry of metadata.managedFields.
type owner struct {
	metav1.ManagedFieldsEntry
	fields *fieldpath.Set
}

func (o owner) isUs() bool {
	return o.Manager == Manager && o.Operation == metav1.ManagedFieldsOperationApply
}

// isRival tells a tool that will write its value again from an edit by hand, which is only drift.
func (o owner) isRival() bool {
	applies := o.Operation == metav1.ManagedFieldsOperationApply && o.Manager != "kubectl"
	return o.Manager != Manager && (applies || deployers.MatchString(o.Manager))
}

// within gives what the owner holds at or under some paths.
func (o owner) within(scope *fieldpath.Set) *fieldpath.Set {
	return o.fields.Difference(o.fields.RecursiveDifference(scope))
}

type owners []owner

func ownersOf(object *unstructured.Unstructured) (owners, error) {
	var all owners
	for _, entry := range object.GetManagedFields() {
		held := fieldpath.NewSet()
		if entry.FieldsV1 != nil {
			if err := held.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())); err != nil {
				return nil, err
			}
		}
		all = append(all, owner{entry, held})
	}
	return all, nil
}

// rivalFor names a rival that holds any part of a field; empty if none does.
func (all owners) rivalFor(field Field) string {
	scope := scopeOf(Values{field: nil})
	for _, owner := range all {
		if owner.isRival() && !owner.within(scope).Empty() {
			return owner.Manager
		}
	}
	return ""
}

// ourMetadata gives the labels and annotations that the provider has applied.
func (all owners) ourMetadata(live *unstructured.Unstructured) Values {
	values := Values{}
	for key, value := range live.GetLabels() {
		values[Label(key)] = value
	}
	for key, value := range live.GetAnnotations() {
		values[Annotation(key)] = value
	}
	us := slices.IndexFunc(all, owner.isUs)
	maps.DeleteFunc(values, func(field Field, _ any) bool { return us < 0 || !all[us].fields.Has(pathOf(field.path())) })
	return values
}

// clearedFor gives managedFields under which the change can be applied without force, or nil if
// the present ones will do. The provider takes over what was edited by hand, so that it can change
// or remove it. And nobody keeps a claim to a map that is not there, such as a chart's empty
// `annotations:` leaves, as the apiserver would call the map's first entry a conflict.
func (all owners) clearedFor(change Change, live *unstructured.Unstructured) ([]metav1.ManagedFieldsEntry, error) {
	us := owner{
		metav1.ManagedFieldsEntry{Manager: Manager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: live.GetAPIVersion(), FieldsType: "FieldsV1"},
		fieldpath.NewSet(),
	}
	scope, missing := scopeOf(change.Before, change.After), missingMaps(live, change.After)
	adopted, cleared := fieldpath.NewSet(), false
	var others owners
	for _, other := range all {
		if other.isUs() {
			us = other
			continue
		}
		kept := other.fields.Difference(missing)
		if !other.isRival() {
			adopted, kept = adopted.Union(other.within(scope)), kept.RecursiveDifference(scope)
		}
		cleared = cleared || !kept.Equals(other.fields)
		others = append(others, owner{other.ManagedFieldsEntry, kept})
	}
	if !cleared {
		return nil, nil
	}
	us.fields = us.fields.Union(adopted)
	var entries []metav1.ManagedFieldsEntry
	for _, owner := range append(others, us) {
		held, err := owner.fields.ToJSON()
		if err != nil {
			return nil, err
		}
		owner.FieldsV1 = metav1.NewFieldsV1(string(held))
		entries = append(entries, owner.ManagedFieldsEntry)
	}
	return entries, nil
}

// missingMaps gives the maps that an object needs for some values, and lacks.
func missingMaps(live *unstructured.Unstructured, values Values) *fieldpath.Set {
	missing := fieldpath.NewSet()
	for field, value := range values {
		parent := field.path()[:len(field.path())-1]
		if _, found, _ := unstructured.NestedFieldNoCopy(live.Object, parent...); !found && value != nil {
			missing.Insert(pathOf(parent))
		}
	}
	return missing
}

func scopeOf(values ...Values) *fieldpath.Set {
	scope := fieldpath.NewSet()
	for _, some := range values {
		for field := range some {
			scope.Insert(pathOf(field.path()))
		}
	}
	return scope
}

func pathOf(keys []string) (path fieldpath.Path) {
	for _, key := range keys {
		path = append(path, fieldpath.PathElement{FieldName: &key})
	}
	return path
}
