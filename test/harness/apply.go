package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"

	"github.com/cozystack/placement/test/harness/local"
)

// Decode reads the objects in streams of YAML or JSON documents.
func Decode(manifests ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(strings.Join(manifests, "\n---\n")))
	for {
		var object *unstructured.Unstructured
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case object != nil:
			objects = append(objects, object)
		}
	}
}

// Apply decodes manifests and calls ApplyObject on each object in turn.
func (c *Cluster) Apply(ctx context.Context, manifests ...string) error {
	objects, err := Decode(manifests...)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if _, err := c.ApplyObject(ctx, object); err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

// ApplyObject creates or updates an object by server-side apply, and returns it as stored. It
// waits for a new CRD to be served. UIDs are the cluster's to give: the object's own is dropped,
// and each owner reference gets that of the object that it names, if there is one.
func (c *Cluster) ApplyObject(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	object = object.DeepCopy()
	object.SetUID("")
	if err := c.linkOwners(ctx, object); err != nil {
		return nil, err
	}
	resource, err := c.Resource(ctx, object.GetAPIVersion(), object.GetKind(), object.GetNamespace())
	if err != nil {
		return nil, err
	}
	return resource.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "harness", Force: true})
}

// Delete deletes the objects in manifests, and does not wait until they are gone.
func (c *Cluster) Delete(ctx context.Context, manifests ...string) error {
	objects, err := Decode(manifests...)
	if err != nil {
		return err
	}
	for _, object := range objects {
		resource, err := c.Resource(ctx, object.GetAPIVersion(), object.GetKind(), object.GetNamespace())
		if err != nil {
			return err
		}
		if err := resource.Delete(ctx, object.GetName(), metav1.DeleteOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// Resource waits until a kind is served, and returns its client. The namespace is ignored for a
// cluster-scoped kind.
func (c *Cluster) Resource(ctx context.Context, apiVersion, kind, namespace string) (client dynamic.ResourceInterface, err error) {
	err = local.Wait(ctx, "the kind "+kind+" in "+apiVersion, func(context.Context) error {
		served, err := c.Client.Discovery().ServerResourcesForGroupVersion(apiVersion)
		if err != nil {
			return err
		}
		for _, resource := range served.APIResources {
			if resource.Kind != kind || strings.Contains(resource.Name, "/") {
				continue
			}
			if !resource.Namespaced {
				namespace = ""
			}
			groupVersion := (&metav1.TypeMeta{APIVersion: apiVersion}).GroupVersionKind().GroupVersion()
			client = c.Dynamic.Resource(groupVersion.WithResource(resource.Name)).Namespace(namespace)
			return nil
		}
		return errors.New("it is not served")
	})
	return client, err
}

func (c *Cluster) linkOwners(ctx context.Context, object *unstructured.Unstructured) error {
	owners := object.GetOwnerReferences()
	for i, reference := range owners {
		resource, err := c.Resource(ctx, reference.APIVersion, reference.Kind, object.GetNamespace())
		if err != nil {
			return err
		}
		switch owner, err := resource.Get(ctx, reference.Name, metav1.GetOptions{}); {
		case err == nil:
			owners[i].UID = owner.GetUID()
		case !apierrors.IsNotFound(err):
			return err
		}
	}
	object.SetOwnerReferences(owners)
	return nil
}
