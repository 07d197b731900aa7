package fields

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
)

// ErrAbsent says that there is no object of that name.
var ErrAbsent = errors.New("it does not exist")

// contended paces the tries at an object that others are writing too.
var contended = wait.Backoff{Steps: 8, Duration: 10 * time.Millisecond, Factor: 2, Jitter: 1}

// Kind is a cluster-scoped kind.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
}

// Blank gives an object that has only its name.
func (k Kind) Blank(name string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.Resource.GroupVersion().WithKind(k.Name))
	object.SetName(name)
	return object
}

// Objects reads and writes the objects of one kind.
type Objects struct {
	Kind
	Cluster dynamic.Interface
}

// Get reads an object, or fails with ErrAbsent.
func (o Objects) Get(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	object, err := o.Cluster.Resource(o.Resource).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, ErrAbsent
	}
	return object, err
}

// Create makes an object that does not exist yet, and returns its resourceVersion.
func (o Objects) Create(ctx context.Context, name string, values Values) (version string, err error) {
	live, err := o.Get(ctx, name)
	if errors.Is(err, ErrAbsent) {
		return o.apply(ctx, o.Blank(name), values)
	}
	if err == nil {
		_, err = Change{After: values}.Project(live)
		err = errors.Join(errors.New("it already exists; import it to manage it here"), err)
	}
	return "", err
}

// Update changes an object that exists, and returns its resourceVersion.
func (o Objects) Update(ctx context.Context, name string, change Change) (version string, err error) {
	err = retry.RetryOnConflict(contended, func() error {
		version, err = o.update(ctx, name, change)
		return err
	})
	return version, err
}

func (o Objects) update(ctx context.Context, name string, change Change) (version string, err error) {
	live, err := o.Get(ctx, name)
	if err != nil {
		return "", err
	}
	if _, err := change.Project(live); err != nil {
		return "", err
	}
	owners, err := ownersOf(live)
	if err != nil {
		return "", err
	}
	if version, err = o.clearWay(ctx, live, owners, change); err != nil {
		return "", err
	}
	target := o.Blank(name)
	target.SetResourceVersion(version)
	target.SetUID(live.GetUID()) // Without it, an apply would bring back an object that has just been deleted.
	// An apply removes what its manager leaves out, and every resource has the same manager.
	values := owners.ourMetadata(live)
	for field := range change.Before {
		delete(values, field)
	}
	maps.Copy(values, change.After)
	return o.apply(ctx, target, values)
}

// Delete deletes an object, if it is there.
func (o Objects) Delete(ctx context.Context, name string) error {
	err := o.Cluster.Resource(o.Resource).Delete(ctx, name, metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (o Objects) apply(ctx context.Context, target *unstructured.Unstructured, values Values) (version string, err error) {
	for field, value := range values {
		if err := field.set(target, value); err != nil {
			return "", err
		}
	}
	stored, err := o.Cluster.Resource(o.Resource).Apply(ctx, target.GetName(), target, metav1.ApplyOptions{FieldManager: Manager})
	if err != nil {
		return "", err
	}
	return stored.GetResourceVersion(), nil
}

// clearWay changes who holds fields, and no value. It returns the resourceVersion.
func (o Objects) clearWay(ctx context.Context, live *unstructured.Unstructured, owners owners, change Change) (version string, err error) {
	entries, err := owners.clearedFor(change, live)
	if entries == nil {
		return live.GetResourceVersion(), err
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"resourceVersion": live.GetResourceVersion(), "managedFields": entries}})
	if err != nil {
		return "", err
	}
	stored, err := o.Cluster.Resource(o.Resource).Patch(ctx, live.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: Manager})
	if err != nil {
		return "", err
	}
	return stored.GetResourceVersion(), nil
}
