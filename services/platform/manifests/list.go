package manifests

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func (f *file) addList(line int, list Document, itemLines []int) error {
	var body struct {
		Items jsontext.Value `json:"items"`
	}
	if err := json.Unmarshal(list.JSON, &body); err != nil || body.Items == nil {
		return err
	}
	return f.addItems(line, body.Items, list, itemLines)
}

// addItems takes the items of a List, or of a bare array such as `jq .items` leaves.
func (f *file) addItems(line int, array []byte, list Document, itemLines []int) error {
	var items []jsontext.Value
	if err := json.Unmarshal(array, &items); err != nil {
		return fmt.Errorf(`%s: "items" must be a list`, f.at(line))
	}
	for i, item := range items {
		if i < len(itemLines) {
			line = itemLines[i]
		}
		if item.Kind() == '[' { // Each level would read all those below it again.
			item = jsontext.Value("null")
		}
		if err := f.add(line, typed(item, list), func() []int { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// typed gives an item of a PodList, say, the apiVersion and kind that the apiserver leaves out.
func typed(item jsontext.Value, list Document) jsontext.Value {
	kind := strings.TrimSuffix(list.Kind, "List")
	var object struct {
		APIVersion string         `json:"apiVersion"`
		Kind       string         `json:"kind"`
		Rest       jsontext.Value `json:",embed"`
	}
	if kind == "" || json.Unmarshal(item, &object) != nil || object.Kind != "" {
		return item
	}
	object.APIVersion, object.Kind = list.APIVersion, kind
	whole, _ := json.Marshal(&object) // It has just been read as JSON.
	return whole
}
