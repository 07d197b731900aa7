package render

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/services/placement/report/words"
)

// Format is the value of -o. The zero value is text for people.
type Format string

// The formats that can be asked for.
const (
	Wide Format = "wide"
	JSON Format = "json"
	YAML Format = "yaml"
)

// Formats lists them for help and completion.
var Formats = []string{string(JSON), string(YAML), string(Wide)}

// Type implements pflag.Value.
func (*Format) Type() string { return "format" }

func (f *Format) String() string { return string(*f) }

// Set implements pflag.Value.
func (f *Format) Set(value string) error {
	if !slices.Contains(Formats, strings.ToLower(value)) {
		return fmt.Errorf("use %s", words.Series(Formats, "or"))
	}
	*f = Format(strings.ToLower(value))
	return nil
}

// ForPrograms reports whether the answer is to be JSON or YAML.
func (p *Printer) ForPrograms() bool { return p.Format == JSON || p.Format == YAML }

// Answer writes message if a program is reading, and otherwise calls forPeople.
func (p *Printer) Answer(message proto.Message, forPeople func()) error {
	if !p.ForPrograms() {
		forPeople()
		return nil
	}
	// With the defaults, a script finds `"allowed": false` and `[]` rather than nothing.
	object, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
	if err != nil {
		return err
	}
	return p.Data(object)
}

// Data writes a JSON object in the format that was asked for.
func (p *Printer) Data(object jsontext.Value) (err error) {
	if p.Format == YAML {
		// The converter refuses some of these characters, and writes others as they are.
		object, err = yaml.JSONToYAML(spellInvisible(object, inYAML))
		object = spellInvisible(object, inYAML)
	} else {
		err = object.Indent(jsontext.WithIndent(indent))
		object = append(spellInvisible(object, inJSON), '\n')
	}
	if err == nil {
		_, err = p.out.Write(object)
	}
	return err
}

// spellInvisible escapes the control characters that JSON lets through, and that terminals obey.
func spellInvisible(text []byte, escape func([]byte, rune) []byte) []byte {
	invisible := func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) }
	if !bytes.ContainsFunc(text, invisible) {
		return text
	}
	var spelt []byte
	for _, r := range string(text) {
		if invisible(r) {
			spelt = escape(spelt, r)
		} else {
			spelt = utf8.AppendRune(spelt, r)
		}
	}
	return spelt
}

func inYAML(text []byte, r rune) []byte { return fmt.Appendf(text, `\U%08x`, r) }

func inJSON(text []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		text = fmt.Appendf(text, `\u%04x`, unit)
	}
	return text
}
