package admission

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// parents says which maps a pod has. JSON Patch cannot add to one that is missing.
type parents struct{ metadata, labels, annotations, spec bool }

// patchOf writes edits as a JSON Patch for a pod that has these parents, or gives nil for none.
func patchOf(edits []*pb.Edit, has parents) []byte {
	if len(edits) == 0 {
		return nil
	}
	patch := make([]byte, 0, 512)
	for _, edit := range edits {
		ensure := func(parent string, present *bool) {
			if !*present && strings.HasPrefix(edit.GetPath(), parent) {
				patch, *present = appendOperation(patch, strings.TrimSuffix(parent, "/"), "{}"), true
			}
		}
		ensure("/metadata/", &has.metadata)
		ensure("/metadata/labels/", &has.labels)
		ensure("/metadata/annotations/", &has.annotations)
		ensure("/spec/", &has.spec)
		patch = appendOperation(patch, edit.GetPath(), edit.GetValueJson())
	}
	patch[0] = '['
	return append(patch, ']')
}

// appendOperation appends a comma and an "add", or a "remove" if there is no value.
func appendOperation(patch []byte, path, value string) []byte {
	if value == "" {
		return append(appendString(append(patch, `,{"op":"remove","path":`...), path), '}')
	}
	patch = appendString(append(patch, `,{"op":"add","path":`...), path)
	return append(append(append(patch, `,"value":`...), value...), '}')
}

func appendString(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text) // It mends invalid UTF-8, its only error.
	return to
}
