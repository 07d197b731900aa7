package manifests

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Document is one object.
type Document struct {
	// Position is where it starts, as "file:line".
	Position string
	JSON     []byte

	APIVersion, Kind string
	Namespace, Name  string
}

// NewDocument reads the identity of an object.
func NewDocument(position string, object []byte) (Document, error) {
	if jsontext.Value(object).Kind() != '{' {
		return Document{}, fmt.Errorf("%s: this is not a Kubernetes object, which starts with apiVersion and kind", position)
	}
	var header struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			// These are read only to catch a value that lacks its quotes, as the apiserver would.
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(object, &header); err != nil {
		return Document{}, fmt.Errorf("%s: %w", position, Explain(err))
	}
	if header.APIVersion == "" || header.Kind == "" {
		return Document{}, fmt.Errorf("%s: this object needs both apiVersion and kind", position)
	}
	return Document{position, object, header.APIVersion, header.Kind, header.Metadata.Namespace, header.Metadata.Name}, nil
}

// Explain words a value of the wrong type by its field, where the decoder would name Go types.
func Explain(err error) error {
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.GoType == nil {
		return err
	}
	var path []string
	for token := range wrong.JSONPointer.Tokens() {
		path = append(path, token)
	}
	want := map[string]string{"string": "a string; put it in quotes", "slice": "a list", "map": "a mapping", "struct": "a mapping", "bool": "true or false"}
	return fmt.Errorf("%q must be %s", strings.Join(path, "."), cmp.Or(want[wrong.GoType.Kind().String()], "a whole number"))
}

// InNamespace gives the document with this namespace, if it names none of its own.
func (d Document) InNamespace(namespace string) (Document, error) {
	if d.Namespace != "" {
		return d, nil
	}
	var object struct {
		Metadata struct {
			Namespace string         `json:"namespace"`
			Rest      jsontext.Value `json:",embed"`
		} `json:"metadata"`
		Rest jsontext.Value `json:",embed"`
	}
	err := json.Unmarshal(d.JSON, &object)
	if err == nil {
		d.Namespace, object.Metadata.Namespace = namespace, namespace
		d.JSON, err = json.Marshal(&object)
	}
	return d, err
}

// WithoutBody gives the document with only what ties it to other objects. Its annotations go too,
// as kubectl keeps a copy of the body in one.
func (d Document) WithoutBody() (Document, error) {
	var object struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Namespace string         `json:"namespace,omitempty"`
			Name      string         `json:"name,omitempty"`
			UID       jsontext.Value `json:"uid,omitempty"`
			Labels    jsontext.Value `json:"labels,omitempty"`
			Owners    jsontext.Value `json:"ownerReferences,omitempty"`
		} `json:"metadata"`
	}
	err := json.Unmarshal(d.JSON, &object)
	if err == nil {
		d.JSON, err = json.Marshal(&object)
	}
	return d, err
}

// File is the Position without its line.
func (d Document) File() string { return d.Position[:max(0, strings.LastIndex(d.Position, ":"))] }

func (d Document) isList() bool { return strings.HasSuffix(d.Kind, "List") && d.Name == "" }
