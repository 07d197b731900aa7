package local

import (
	"context"
	"fmt"
	"maps"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Admission is what became of a request.
type Admission struct {
	// Refusal is nil if the object was admitted.
	Refusal *metav1.Status
	// Object has every patch applied.
	Object   []byte
	Warnings []string
	// Audit is the annotations that the webhooks gave for the audit log.
	Audit map[string]string
}

// Admit does the apiserver's part: it sends a request to each path in turn, applies the patches,
// and stops at a refusal. An answer that the apiserver would reject is an error.
func (p *Product) Admit(ctx context.Context, request *admissionv1.AdmissionRequest, paths ...string) (Admission, error) {
	result, next := Admission{Object: request.Object.Raw, Audit: map[string]string{}}, *request
	for _, path := range paths {
		next.Object.Raw = result.Object
		response, err := p.Review(ctx, path, &next)
		if err != nil {
			return result, err
		}
		result.Warnings = append(result.Warnings, response.Warnings...)
		maps.Copy(result.Audit, response.AuditAnnotations)
		patched := len(response.Patch) > 0
		switch {
		case patched != (response.PatchType != nil), patched && path == "/validate", !response.Allowed && response.Result == nil:
			return result, fmt.Errorf("%s gave a malformed response: %v", path, response)
		case !response.Allowed:
			result.Refusal = response.Result
			return result, nil
		case patched:
			if result.Object, err = applyPatch(result.Object, response.Patch); err != nil {
				return result, fmt.Errorf("applying %s: %w", response.Patch, err)
			}
		}
	}
	return result, nil
}

func applyPatch(object, patch []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	return operations.Apply(object)
}
