// Package fields writes some fields of a cluster-scoped object by server-side apply, and leaves
// the rest to their owners.
package fields

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Field is one label, one annotation, or one key of the spec.
type Field struct{ section, key string }

// Label names a label.
func Label(key string) Field { return Field{"labels", key} }

// Annotation names an annotation.
func Annotation(key string) Field { return Field{"annotations", key} }

// Spec names a key of the spec, with all that is under it.
func Spec(key string) Field { return Field{"spec", key} }

func (f Field) path() []string {
	if f.section == "spec" {
		return []string{f.section, f.key}
	}
	return []string{"metadata", f.section, f.key}
}

func (f Field) String() string {
	if f.section == "spec" {
		return "spec." + f.key
	}
	return fmt.Sprintf("metadata.%s[%s]", f.section, f.key)
}

// In gives the field's value, or nil if the object lacks it.
func (f Field) In(object *unstructured.Unstructured) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object.Object, f.path()...)
	return value
}

func (f Field) set(object *unstructured.Unstructured, value any) error {
	if value == nil {
		unstructured.RemoveNestedField(object.Object, f.path()...)
		return nil
	}
	return unstructured.SetNestedField(object.Object, value, f.path()...)
}

// Values are the fields that a resource manages, as JSON values. Nil means that one must be absent.
type Values map[Field]any

// Change is a resource's step from one set of values to the next. A field that only Before has is
// removed, unless a rival holds it too.
type Change struct{ Before, After Values }

// Project gives the object as the change would leave it, or says which rivals stand in its way.
func (c Change) Project(live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	owners, err := ownersOf(live)
	if err != nil {
		return nil, err
	}
	projected := live.DeepCopy()
	projected.SetManagedFields(nil)
	for field := range c.Before {
		if owners.rivalFor(field) == "" {
			unstructured.RemoveNestedField(projected.Object, field.path()...)
		}
	}
	var conflicts Conflicts
	for field, value := range c.After {
		if rival := owners.rivalFor(field); rival != "" && !reflect.DeepEqual(field.In(live), value) {
			conflicts = append(conflicts, fmt.Sprintf("%s is managed by %q", field, rival))
		}
		if err := field.set(projected, value); err != nil {
			return nil, err
		}
	}
	if len(conflicts) > 0 {
		return nil, conflicts
	}
	return projected, nil
}
