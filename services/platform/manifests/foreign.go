package manifests

// A repository holds YAML and JSON that was never meant for a cluster: Helm values, a bot's
// settings, JSON patches. That must be told from an object with a mistake in it.

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// foreignError is about a value that has hardly a mark of a Kubernetes object.
type foreignError struct{ error }

// notAnObject says what is wrong with a value.
func notAnObject(position, problem string, value []byte) error {
	err := errors.New(position + ": " + problem)
	var keys map[string]jsontext.Value
	_ = json.Unmarshal(value, &keys, jsontext.AllowDuplicateNames(true)) // What is no mapping has no keys.
	marks := 0
	for _, key := range []string{"apiVersion", "kind", "metadata", "spec", "items"} {
		if keys[key] != nil {
			marks++
		}
	}
	if marks < 2 {
		return foreignError{err}
	}
	return err
}
