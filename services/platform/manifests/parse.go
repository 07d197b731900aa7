package manifests

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads the objects of one file: YAML documents or JSON values, with each List opened.
func Parse(name string, data []byte) ([]Document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file := file{name: name}
	// JSON is YAML too, but a large dump would take ten times the time and memory that way.
	if first, notJSON := jsontext.NewDecoder(bytes.NewBuffer(text)).ReadValue(); notJSON == nil && first.Kind() == '{' && !documentStart.Match(text) {
		err = file.parseJSON(text)
	} else {
		err = file.parseYAML(text)
	}
	return file.documents, err
}

type file struct {
	name      string
	documents []Document
}

func (f *file) at(line int) string { return fmt.Sprintf("%s:%d", f.name, line) }

// add takes an object or a List. itemLines is asked for the lines of a List's items.
func (f *file) add(line int, object []byte, itemLines func() []int) error {
	document, err := NewDocument(f.at(line), object)
	if err != nil {
		return err
	}
	if !document.isList() {
		f.documents = append(f.documents, document)
		return nil
	}
	var list struct {
		Items []jsontext.Value `json:"items"`
	}
	if err := json.Unmarshal(object, &list); err != nil {
		return fmt.Errorf("%s: %w", document.Position, Explain(err))
	}
	lines := itemLines()
	for i, item := range list.Items {
		if i < len(lines) {
			line = lines[i]
		}
		if err := f.add(line, item, func() []int { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// lineCounter gives the lines of offsets that never decrease, in one pass over the text.
type lineCounter struct {
	text           []byte
	offset, passed int
}

func (c *lineCounter) lineAt(offset int) int {
	c.passed += bytes.Count(c.text[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.passed + 1
}
