package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
)

// refresh reads a resource's object. Where it gives nil, the response is complete.
func (s *session) refresh(ctx context.Context, kind fields.Kind, name string, response *resource.ReadResponse) *unstructured.Unstructured {
	if !s.configured() {
		return nil // The state stands until the settings are known.
	}
	objects, ok := s.objects(kind, &response.Diagnostics)
	if !ok {
		return nil
	}
	live, err := objects.Get(ctx, name)
	if errors.Is(err, fields.ErrAbsent) {
		response.State.RemoveResource(ctx)
	} else {
		failed(&response.Diagnostics, "Cannot read "+kind.Name+" "+name, err)
	}
	return live
}

// imported reads the object that an import names, or reports why it cannot and gives nil.
func (s *session) imported(ctx context.Context, kind fields.Kind, name string, diagnostics *diag.Diagnostics) *unstructured.Unstructured {
	objects, ok := s.objects(kind, diagnostics)
	if !ok {
		return nil
	}
	live, err := objects.Get(ctx, name)
	failed(diagnostics, "Cannot import "+kind.Name+" "+name, err)
	return live
}
