package manifests

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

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
	if first, notJSON := jsontext.NewDecoder(bytes.NewBuffer(text)).ReadValue(); notJSON == nil && isCollection(first) && !bytes.Contains(text, []byte("\n---")) {
		err = file.parseJSON(text)
	} else {
		err = file.parseYAML(text)
	}
	switch {
	case err != nil:
		return nil, err
	case file.foreign == nil:
		return file.documents, nil
	case len(file.documents) > 0: // Among objects, it is a piece of one.
		return nil, file.foreign.error
	}
	return nil, *file.foreign
}

func isCollection(value jsontext.Value) bool { return value.Kind() == '{' || value.Kind() == '[' }

type file struct {
	name      string
	documents []Document
	// foreign is about the first value that does not look like an object.
	foreign *foreignError
}

func (f *file) at(line int) string { return fmt.Sprintf("%s:%d", f.name, line) }

// add takes an object, a List or a bare array. itemLines is asked for the lines of the items.
func (f *file) add(line int, value jsontext.Value, itemLines func() []int) error {
	if value.Kind() == '[' {
		return f.addItems(line, value, Document{}, itemLines())
	}
	document, err := NewDocument(f.at(line), value)
	if foreign, ok := errors.AsType[foreignError](err); ok {
		f.foreign = cmp.Or(f.foreign, &foreign)
		return nil
	} else if err != nil {
		return err
	}
	if document.isList() {
		return f.addList(line, document, itemLines())
	}
	f.documents = append(f.documents, document)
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
