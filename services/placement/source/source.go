// Package source says what the service needs of a cluster, or of files that stand for one. A
// source fills a state.Store, and answers for whatever the store lacks.
package source

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/state"
)

// Reader reads objects as they are now.
type Reader interface {
	// Get gives an object's JSON, or nil if it is known not to exist.
	Get(ctx context.Context, ref Ref) ([]byte, error)
	// List calls each with a decoder at the start of every object that matches; each must consume it.
	List(ctx context.Context, query Query, each func(*jsontext.Decoder) error) error
	// Installed reports whether the cluster serves a kind.
	Installed(ctx context.Context, kind *state.Kind) (bool, error)
	// DryRun gives the apiserver's complaints about a pod, with paths that start at "metadata" or
	// "spec", or ErrNoAPIServer.
	DryRun(ctx context.Context, namespace string, template *corev1.PodTemplateSpec) (field.ErrorList, error)
}

// Source is a Reader that also vouches for its store.
type Source interface {
	Reader
	// Ready says why the store must not be answered from. It is cheap enough for every call.
	Ready() error
	// Await returns once the store holds the write that gave this resourceVersion.
	Await(ctx context.Context, kind *state.Kind, version string) error
	Status(kind *state.Kind) Status
}

// ErrNoAPIServer is the answer of manifests to a dry run.
var ErrNoAPIServer = errors.New("there is no apiserver to ask")

// Ref names an object. One with a Namespace is never a cluster-scoped object.
type Ref struct {
	APIVersion, Kind string
	Namespace, Name  string
	// MetadataOnly lets the reader leave the rest out.
	MetadataOnly bool
}

// Query selects objects of one kind. An empty Namespace means all.
type Query struct {
	APIVersion, Kind string
	Namespace        string
	Labels           map[string]string
	MetadataOnly     bool
}

// Status is the state of one kind in the store.
type Status struct {
	Installed bool
	// Age is the time since it was last shown to be current.
	Age time.Duration
	// MaxAge is the most that Age may be; zero where the store cannot age.
	MaxAge time.Duration
	// Problem says why it cannot be answered from.
	Problem error
}

type queueKey struct{}

// WithQueue names the queue in which the reads made under ctx wait their turn.
func WithQueue(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, queueKey{}, name)
}

// Queue gives the name set by WithQueue.
func Queue(ctx context.Context) string {
	name, _ := ctx.Value(queueKey{}).(string)
	return name
}
