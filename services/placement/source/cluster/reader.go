package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/singleflight"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/memo"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// maxNameLength is the longest name that Kubernetes gives an object.
const maxNameLength = 253

// reader makes the live reads. It does not repeat one that fails: the client does, on any replica.
type reader struct {
	client    *rest.RESTClient
	resources *memo.Cache[typeName, resource]
	reading   singleflight.Group
	queues    *queues
	reads     *prometheus.CounterVec
}

func newReader(client *rest.RESTClient, metrics prometheus.Registerer) *reader {
	r := &reader{
		client:    client,
		resources: memo.New[typeName, resource](1024, 10*time.Minute),
		queues:    newQueues(),
		reads: promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
			Name: "placement_live_reads_total", Help: "Requests to the apiserver for what the caches lack, by result.",
		}, []string{"result"}),
	}
	for _, result := range []string{"answered", "not_found", "failed", "overloaded"} {
		r.reads.WithLabelValues(result)
	}
	return r
}

// Get implements source.Reader.
func (r *reader) Get(ctx context.Context, ref source.Ref) ([]byte, error) {
	if ref.Name == "" || len(ref.Name) > maxNameLength || len(rest.IsValidPathSegmentName(ref.Name)) > 0 {
		return nil, nil // No object can have such a name.
	}
	var data []byte
	err := r.withResource(ctx, typeName{ref.APIVersion, ref.Kind}, func(at resource) (err error) {
		if at.namespaced != (ref.Namespace != "") {
			return nil
		}
		request := r.request(at, ref.Namespace, false).Name(ref.Name)
		if ref.MetadataOnly {
			request.SetHeader("Accept", acceptMetadata("PartialObjectMetadata"))
		}
		if data, err = r.shared(ctx, request, ref.MetadataOnly); namesMissingObject(err) {
			return nil
		}
		return err
	})
	if apierrors.IsForbidden(err) && state.KindOf(ref.APIVersion, ref.Kind) == nil {
		return nil, fault.ReadFailed.Errorf("placementd may not read %s %s; an administrator can add its kind to the ClusterRole %s, by a role labelled %s=true: %w",
			ref.Kind, ref.Name, names.OwnerReaderRole, names.OwnerReaderLabel, err)
	}
	return data, readFailure(err, ref.Kind+" "+ref.Name)
}

// withResource calls use unless the kind is confirmed not to be served. A 404 for the path alone
// does not confirm it: a CRD may only have dropped a version.
func (r *reader) withResource(ctx context.Context, t typeName, use func(resource) error) error {
	at, err := r.locate(ctx, t)
	if at == nil {
		return err
	}
	if err = use(*at); !apierrors.IsNotFound(err) {
		return err
	}
	r.resources.Forget(t)
	if at, err = r.discover(ctx, t); at == nil {
		return err
	}
	return use(*at)
}

// namesMissingObject tells "no such object" from "no such path".
func namesMissingObject(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name != ""
}

func (r *reader) request(at resource, namespace string, metadataList bool) *rest.Request {
	request := r.client.Get().AbsPath(prefix(at.apiVersion)).NamespaceIfScoped(namespace, at.namespaced).Resource(at.name)
	if metadataList {
		request.SetHeader("Accept", acceptMetadata("PartialObjectMetadataList"))
	}
	return request
}

func acceptMetadata(kind string) string {
	return "application/json;as=" + kind + ";g=meta.k8s.io;v=v1,application/json"
}

// shared sends a GET, or shares one with others in its queue. A read that was sent before this
// call may have missed the very write that the caller is here about, so it waits for the next.
func (r *reader) shared(ctx context.Context, request *rest.Request, metadataOnly bool) ([]byte, error) {
	type answer struct {
		sent time.Time
		data []byte
	}
	key := source.Queue(ctx) + " " + request.URL().Path
	if metadataOnly {
		key += " metadata"
	}
	for asked := time.Now(); ; {
		got, err := memo.Share(ctx, &r.reading, key, func(ctx context.Context) (got answer, err error) {
			err = r.inTurn(ctx, func() error {
				got.sent = time.Now()
				got.data, err = body(request.Do(ctx))
				return err
			})
			return got, err
		})
		if got.sent.IsZero() || !got.sent.Before(asked) {
			return got.data, err
		}
	}
}

// body differs from Raw in giving the apiserver's own Status as the error.
func body(result rest.Result) ([]byte, error) {
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}

// inTurn sends one request when its queue allows, and counts it.
func (r *reader) inTurn(ctx context.Context, send func() error) error {
	err := r.queues.run(ctx, source.Queue(ctx), send)
	result := "failed"
	switch {
	case err == nil, apierrors.IsInvalid(err):
		result = "answered"
	case apierrors.IsNotFound(err):
		result = "not_found"
	case fault.KindOf(err) == fault.Overloaded:
		result = "overloaded"
	}
	r.reads.WithLabelValues(result).Inc()
	return err
}

// readFailure marks an error as a failed read, unless it has a kind already.
func readFailure(err error, what string) error {
	if err == nil || fault.KindOf(err) != fault.Internal {
		return err
	}
	return fault.ReadFailed.Errorf("could not read %s: %w", what, err)
}
