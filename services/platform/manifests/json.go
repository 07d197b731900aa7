package manifests

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

func (f *file) parseJSON(text []byte) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	lines := lineCounter{text: text}
	for {
		value, err := in.ReadValue()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return fmt.Errorf("%s: %w", f.at(lines.lineAt(int(syntax.ByteOffset))), syntax.Err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		end := int(in.InputOffset())
		object := text[end-len(value) : end]
		line := lines.lineAt(end - len(value))
		if err := f.add(line, object, func() []int { return jsonItemLines(object, line) }); err != nil {
			return err
		}
	}
}

// jsonItemLines finds the items of a List or an array that is known to be valid, and to start at firstLine.
func jsonItemLines(list []byte, firstLine int) []int {
	in := jsontext.NewDecoder(bytes.NewBuffer(list))
	lines := lineCounter{text: list, passed: firstLine - 1}
	_, _ = in.ReadToken()
	for in.PeekKind() == '"' {
		if key, _ := in.ReadToken(); key.String() == "items" {
			_, _ = in.ReadToken()
			break
		}
		_ = in.SkipValue()
	}
	var found []int
	for in.PeekKind() == '{' {
		item, _ := in.ReadValue()
		found = append(found, lines.lineAt(int(in.InputOffset())-len(item)))
	}
	return found
}
