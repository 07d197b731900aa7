package cluster

// The side of an informer that the reflector writes to.

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cozystack/placement/services/placement/state"
)

// item carries a trimmed object through the reflector.
type item struct{ entry state.Entry }

func (*item) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (i *item) DeepCopyObject() runtime.Object { return i } // Entries never change.
func (i *item) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{ResourceVersion: i.entry.Identity().Version}
}

func (i *informer) Add(object any) error { return i.Update(object) }

func (i *informer) Update(object any) error {
	i.store.Put(i.kind, object.(*item).entry)
	return nil
}

func (i *informer) Delete(object any) error {
	i.store.Delete(i.kind, object.(*item).entry.Identity())
	return nil
}

func (i *informer) Replace(objects []any, version string) error {
	entries := make([]state.Entry, len(objects))
	for n, object := range objects {
		entries[n] = object.(*item).entry
	}
	i.store.Replace(i.kind, entries)
	i.lastWatch = nil
	i.freshness.listed(i.listStarted, revisionOf(version), false)
	return nil
}

func (*informer) Resync() error { return nil }

// UpdateResourceVersion is called once an event, or a bookmark, has been applied.
func (i *informer) UpdateResourceVersion(version string) { i.freshness.applied(revisionOf(version)) }
