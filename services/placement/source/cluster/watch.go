package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/cozystack/placement/services/placement/state"
)

// dispatchTime is left for the apiserver to pass a write that it has on to its watchers.
const dispatchTime = 50 * time.Millisecond

// watch opens the next short watch. The reflector calls it once it has applied all of the last.
func (i *informer) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if last := i.lastWatch; last != nil && last.drained {
		i.freshness.drained(last.due.Add(-dispatchTime))
	}
	for i.lastWatch = nil; ; {
		if i.freshness.needsRelist() {
			return nil, errors.New("the apiserver has gone back to an older revision")
		}
		var err error
		if i.lastWatch, err = i.open(ctx, options.ResourceVersion); err == nil {
			return watch.NewStreamWatcher(i.lastWatch, apierrors.NewClientErrorReporter(0, "GET", "")), nil
		}
		if apierrors.IsNotFound(err) || apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
			return nil, err
		}
		// Handed any other error, the reflector would list everything again or back off for 30 s.
		i.fail(err)
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait.Jitter(retryInterval, 1)):
		}
	}
}

func (i *informer) open(ctx context.Context, version string) (*watchStream, error) {
	length := max(time.Second, i.proofInterval.Truncate(time.Second))
	due := time.Now().Add(length)
	ctx, cancel := context.WithDeadline(ctx, due.Add(patience))
	body, err := i.reader.request(i.resource, "", false).MaxRetries(0).
		Param("watch", "true").Param("allowWatchBookmarks", "true").Param("resourceVersion", version).
		Param("timeoutSeconds", strconv.Itoa(int(length.Seconds()))).Stream(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	in := jsontext.NewDecoder(&shallow{Reader: body}, state.Lenient)
	return &watchStream{informer: i, body: body, cancel: cancel, in: in, due: due, length: length}, nil
}

// watchStream decodes events straight into trimmed objects, and notes how the watch ended.
type watchStream struct {
	informer *informer
	body     io.Closer
	cancel   context.CancelFunc
	in       *jsontext.Decoder
	length   time.Duration
	// due is the earliest moment at which the apiserver can end the watch for its time-out.
	due        time.Time
	lastChange time.Time
	// drained says that it did so, and was not cutting a backlog short.
	drained bool
}

func (w *watchStream) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
	if err := json.UnmarshalDecode(w.in, &event); err != nil {
		if err == io.EOF { //nolint:errorlint // A wrapped EOF would not be a clean end.
			w.drained = time.Now().After(w.due) && time.Since(w.lastChange) > w.length/4
		} else {
			w.informer.fail(fmt.Errorf("watching: %w", err))
		}
		return "", nil, io.EOF // The reflector resumes from the last event.
	}
	if event.Type == watch.Error {
		var status metav1.Status
		err := json.Unmarshal(event.Object, &status)
		w.informer.fail(&apierrors.StatusError{ErrStatus: status})
		return event.Type, &status, err
	}
	if event.Type != watch.Bookmark {
		w.lastChange = time.Now()
	}
	entry, err := w.informer.kind.Parse(event.Object)
	return event.Type, &item{entry}, err
}

func (w *watchStream) Close() {
	w.cancel()
	_ = w.body.Close()
}
