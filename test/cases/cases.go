// Package cases holds admission reviews with their right answers. README.md gives the format.
package cases

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/test/harness/local"
)

//go:embed data/*.yaml
var data embed.FS

// Set is every case, and the one cluster that they all assume.
type Set struct {
	Cases   []Case
	Objects []*unstructured.Unstructured
}

// Case is one review and its right answer.
type Case struct {
	// Name starts with that of its file, as in "pods/an ownership cycle".
	Name         string                       `json:"name"`
	Flow         string                       `json:"flow"`
	NeedsCluster bool                         `json:"needsCluster"`
	Objects      []*unstructured.Unstructured `json:"objects"`
	// Request has only what the file says. AdmissionRequest fills in the rest.
	Request json.RawMessage `json:"request"`
	Expect  Expectation     `json:"expect"`
}

// Expectation is the right answer. What is nil or empty is not checked.
type Expectation struct {
	Allowed     bool              `json:"allowed"`
	Code        int32             `json:"code"`
	Message     []string          `json:"message"`
	Field       string            `json:"field"`
	Warns       *bool             `json:"warns"`
	Class       *string           `json:"class"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Spec        json.RawMessage   `json:"spec"`
}

// Load reads every case.
func Load() (Set, error) {
	var set Set
	if err := read("common.yaml", &set.Objects); err != nil {
		return set, err
	}
	files, err := data.ReadDir("data")
	if err != nil {
		return set, err
	}
	for _, file := range files {
		if file.Name() == "common.yaml" {
			continue
		}
		var cases []Case
		if err := read(file.Name(), &cases); err != nil {
			return set, err
		}
		for _, c := range cases {
			c.Name = strings.TrimSuffix(file.Name(), ".yaml") + "/" + c.Name
			set.Cases, set.Objects = append(set.Cases, c), append(set.Objects, c.Objects...)
		}
	}
	return set, nil
}

func read(file string, into any) error {
	text, err := data.ReadFile(path.Join("data", file))
	if err == nil {
		err = yaml.UnmarshalStrict(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// WriteManifests writes the set's objects to a file for placementd's --manifests.
func (s Set) WriteManifests(sandbox *local.Sandbox) (string, error) {
	list, err := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": s.Objects})
	if err != nil {
		return "", err
	}
	return sandbox.WriteFile("cases-*.json", list)
}

// AdmissionRequest is the case's request as the apiserver would send it.
func (c Case) AdmissionRequest() (*admissionv1.AdmissionRequest, error) {
	var given admissionv1.AdmissionRequest
	if err := json.Unmarshal(c.Request, &given); err != nil {
		return nil, err
	}
	request, err := local.NewRequest(given.Namespace, given.Object.Raw, given.OldObject.Raw)
	if err != nil {
		return nil, err
	}
	return request, json.Unmarshal(c.Request, request)
}
