package manifests

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	validAPIVersion = regexp.MustCompile(`^(?:v1|[a-z0-9.-]*[a-z0-9]/[a-z][a-z0-9-]*)$`)
	validKind       = regexp.MustCompile(`^[A-Z][A-Za-z0-9-]*$`)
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
		return Document{}, notAnObject(position, "this is not a Kubernetes object, which starts with apiVersion and kind", object)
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
		return Document{}, notAnObject(position, Explain(err).Error(), object)
	}
	// With a slip in either, the object would pass for one of a kind that nothing reads.
	switch {
	case header.APIVersion == "" || header.Kind == "":
		return Document{}, notAnObject(position, "this object needs both apiVersion and kind", object)
	case !validAPIVersion.MatchString(header.APIVersion):
		return Document{}, notAnObject(position, fmt.Sprintf("apiVersion %.100q is not valid; it is written like v1 or apps/v1", header.APIVersion), object)
	case !validKind.MatchString(header.Kind):
		return Document{}, notAnObject(position, fmt.Sprintf("kind %.100q is not valid; it is written like Namespace or StatefulSet", header.Kind), object)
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
func (d Document) WithoutBody() Document {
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
	_ = json.Unmarshal(d.JSON, &object) // NewDocument has read the same fields.
	d.JSON, _ = json.Marshal(&object)
	return d
}

// File is the Position without its line.
func (d Document) File() string { return d.Position[:max(0, strings.LastIndex(d.Position, ":"))] }

func (d Document) isList() bool { return strings.HasSuffix(d.Kind, "List") && d.Name == "" }
