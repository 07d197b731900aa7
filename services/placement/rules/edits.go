package rules

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// Edit is a JSON Patch "add" to a pod, or a "remove" if Value is nil.
type Edit struct {
	Pointer string
	Value   any
}

type editList []Edit

var (
	escapePointer          = strings.NewReplacer("~", "~0", "/", "~1").Replace
	classAnnotationPointer = annotationPointer(names.Class)
	classLabelPointer      = labelPointer(names.Class)
)

func annotationPointer(key string) string { return "/metadata/annotations/" + escapePointer(key) }
func labelPointer(key string) string      { return "/metadata/labels/" + escapePointer(key) }

func (e *editList) add(pointer string, value any) { *e = append(*e, Edit{pointer, value}) }
func (e *editList) remove(pointer string)         { e.add(pointer, nil) }

// setEntry makes a label or annotation hold value, or be absent if value is empty.
func (e *editList) setEntry(pointer string, entries map[string]string, key, value string) {
	switch current, present := entries[key]; {
	case value == "" && present:
		e.remove(pointer)
	case value != current:
		e.add(pointer, value)
	}
}

// diffConstraints gives the smallest edits, not whole new fields, so that whatever a newer
// Kubernetes has put among the constraints survives.
func diffConstraints(before, after state.Constraints) (editList, error) {
	from, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&before)
	if err != nil {
		return nil, err
	}
	to, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&after)
	if err != nil {
		return nil, err
	}
	var edits editList
	edits.diff("/spec", from, to)
	return edits, nil
}

// diff reports false, and adds nothing, if the values differ and can only be replaced whole.
func (e *editList) diff(pointer string, from, to any) bool {
	switch to := to.(type) {
	case map[string]any:
		from, ok := from.(map[string]any)
		if ok {
			e.diffObjects(pointer, from, to)
		}
		return ok
	case []any:
		from, ok := from.([]any)
		return ok && e.diffLists(pointer, from, to)
	default:
		return reflect.DeepEqual(from, to)
	}
}

func (e *editList) diffObjects(pointer string, from, to map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if from[key] != nil && to[key] == nil {
			e.remove(pointer + "/" + escapePointer(key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to)) {
		if member := pointer + "/" + escapePointer(key); to[key] != nil && !e.diff(member, from[key], to[key]) {
			e.add(member, to[key])
		}
	}
}

func (e *editList) diffLists(pointer string, from, to []any) bool {
	if len(to) < len(from) {
		return false
	}
	var within editList
	for i := range from {
		if !within.diff(pointer+"/"+strconv.Itoa(i), from[i], to[i]) {
			return false
		}
	}
	for _, item := range to[len(from):] {
		within.add(pointer+"/-", item)
	}
	*e = append(*e, within...)
	return true
}
