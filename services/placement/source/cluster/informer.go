package cluster

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"github.com/cozystack/placement/services/placement/state"
)

const (
	// retryInterval does not grow, so that a replica is back seconds after a fault, however long that was.
	retryInterval = 500 * time.Millisecond
	// patience is how long the apiserver may be late with a probe, or with the end of a watch.
	patience = 4 * time.Second
	// maxProofInterval bounds the time to recover, whatever staleness is allowed.
	maxProofInterval = 3 * time.Second
)

// informer keeps one kind in the store, by a client-go Reflector that writes straight into it. A
// SharedInformer would keep a second copy, and put a queue between an event and its effect.
type informer struct {
	reader    *reader
	store     *state.Store
	kind      *state.Kind
	resource  resource
	freshness *freshness
	// proofInterval is the time between probes and, in whole seconds, the length of a watch.
	proofInterval time.Duration

	// These belong to the reflector.
	listStarted time.Time
	lastWatch   *watchStream
}

func newInformer(reader *reader, store *state.Store, kind *state.Kind, maxStaleness time.Duration) *informer {
	return &informer{
		reader: reader, store: store, kind: kind, resource: resourceOf(kind),
		freshness:     &freshness{kind: kind.Name, maxStaleness: maxStaleness, now: time.Now},
		proofInterval: min(maxStaleness/5, maxProofInterval),
	}
}

func (i *informer) run(ctx context.Context) {
	listWatch := cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{
		ListWithContextFunc:  func(context.Context, metav1.ListOptions) (runtime.Object, error) { return i.list(ctx) },
		WatchFuncWithContext: i.watch,
	}, i)
	reflector := cache.NewReflectorWithOptions(listWatch, &item{}, i, cache.ReflectorOptions{Name: i.kind.Name})
	wait.JitterUntilWithContext(ctx, func(ctx context.Context) {
		err := reflector.ListAndWatchWithContext(ctx)
		if apierrors.IsNotFound(err) {
			err = i.emptyIfAbsent(ctx)
		}
		if err != nil && ctx.Err() == nil {
			i.fail(err)
		}
	}, retryInterval, 1, true)
}

// IsWatchListSemanticsUnSupported has the reflector list: a streamed list would go on as a long
// watch, which proves nothing.
func (*informer) IsWatchListSemanticsUnSupported() bool { return true }

// list always asks for the newest state, where the reflector would accept any.
func (i *informer) list(ctx context.Context) (runtime.Object, error) {
	i.listStarted = time.Now()
	var list internalversion.List
	var err error
	list.ResourceVersion, err = i.reader.listPages(ctx, i.resource, listing{}, func(in *jsontext.Decoder) error {
		entry, err := i.kind.Decode(in)
		list.Items = append(list.Items, &item{entry: entry})
		return err
	})
	return &list, err
}

// emptyIfAbsent counts a kind whose CRD is confirmed absent as synced, empty and current.
func (i *informer) emptyIfAbsent(ctx context.Context) error {
	started := time.Now()
	installed, err := i.reader.Installed(ctx, i.kind)
	if err != nil {
		return err
	}
	if installed {
		return errors.New("its CRD is installed, but does not serve " + i.kind.APIVersion)
	}
	if i.freshness.status().Installed {
		slog.Warn("a CRD is not installed; its objects count as absent until it is", "kind", i.kind.Name)
	}
	i.store.Replace(i.kind, nil)
	i.freshness.listed(started, 0, true)
	return nil
}

// probe reads the revision that the apiserver has reached, again and again. See freshness.
func (i *informer) probe(ctx context.Context) {
	wait.NonSlidingUntilWithContext(ctx, func(ctx context.Context) {
		if !i.freshness.status().Installed {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		answer := i.freshness.probing()
		if version, err := i.reader.currentVersion(ctx, i.resource); err != nil {
			i.fail(err)
		} else {
			answer(revisionOf(version))
		}
	}, i.proofInterval)
}

func (i *informer) fail(err error) {
	slog.Debug("a cache's read failed", "kind", i.kind.Name, "error", err)
	i.freshness.failed(err)
}
