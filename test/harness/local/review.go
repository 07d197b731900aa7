package local

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// NewRequest returns what the apiserver would send for a write of an object, given as JSON. It is
// a CREATE if there is no oldObject, and a DELETE if there is no object.
func NewRequest(namespace string, object, oldObject []byte) (*admissionv1.AdmissionRequest, error) {
	operation, subjectJSON := admissionv1.Update, object
	switch {
	case oldObject == nil:
		operation = admissionv1.Create
	case object == nil:
		operation, subjectJSON = admissionv1.Delete, oldObject
	}
	var subject metav1.PartialObjectMetadata
	if err := json.Unmarshal(subjectJSON, &subject); err != nil {
		return nil, err
	}
	kind := subject.GroupVersionKind()
	return &admissionv1.AdmissionRequest{
		UID:       types.UID(rand.Text()),
		Kind:      metav1.GroupVersionKind(kind),
		Resource:  metav1.GroupVersionResource{Group: kind.Group, Version: kind.Version, Resource: Plural(kind.Kind)},
		Name:      subject.Name,
		Namespace: namespace,
		Operation: operation,
		UserInfo:  authenticationv1.UserInfo{Username: "user", Groups: []string{"system:authenticated"}},
		Object:    runtime.RawExtension{Raw: object},
		OldObject: runtime.RawExtension{Raw: oldObject},
	}, nil
}

// Plural guesses the resource name of a kind.
func Plural(kind string) string {
	if strings.HasSuffix(kind, "s") {
		return strings.ToLower(kind) + "es"
	}
	return strings.ToLower(kind) + "s"
}

// Review sends a request to a path of the shim, as the apiserver does.
func (p *Product) Review(ctx context.Context, path string, request *admissionv1.AdmissionRequest) (*admissionv1.AdmissionResponse, error) {
	body, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
		Request:  request,
	})
	if err != nil {
		return nil, err
	}
	if body, err = p.Post(ctx, path, body); err != nil {
		return nil, err
	}
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(body, &review); err != nil {
		return nil, err
	}
	if review.Response == nil || review.Response.UID != request.UID {
		return nil, fmt.Errorf("%s did not answer request %s: %s", path, request.UID, body)
	}
	return review.Response, nil
}

// Post sends any body to a path of the shim. An answer other than 200 is a *StatusError.
func (p *Product) Post(ctx context.Context, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+p.Shim.Address+path+"?timeout=10s", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	return send(p.HTTP, request)
}
