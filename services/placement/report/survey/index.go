package survey

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

const (
	// getsBeforeListing is how many objects of a kind are read one by one before all are listed.
	getsBeforeListing = 32
	// readAhead lets the next page of a list be fetched while pods are being judged.
	readAhead = 1000
)

// index reads the objects that pods refer to, and holds those of one namespace at a time.
//
// The apiserver lists every kind in the order of its namespaces, so a list of owners can be read
// in step with the list of pods, in constant memory. That is only a short cut: an object that the
// list does not bring, or a kind that may not be listed, is asked for by name.
type index[T interface {
	comparable
	state.Entry
}] struct {
	reader       source.Reader
	parse        func([]byte) (T, error)
	metadataOnly bool

	// scan is the list of pods under way, if any.
	scan      *scan
	gets      map[kind]int
	lists     map[kind]*list[T]
	namespace string
	held      map[key]answer[T]
}

// scan is one list of pods: of a namespace, or of all for an empty name.
type scan struct {
	ctx       context.Context
	namespace string
}

type kind struct{ apiVersion, name string }

type key struct {
	kind
	name string
}

type answer[T any] struct {
	object T
	err    error
}

type list[T any] struct {
	objects <-chan T
	// ahead is the first object of a namespace that has not been asked about yet.
	ahead T
}

func (x *index[T]) follow(scan *scan) { x.scan, x.lists = scan, map[kind]*list[T]{} }

// get gives the zero value if the object is gone, or has another UID.
func (x *index[T]) get(ctx context.Context, namespace string, ref state.OwnerRef) (T, error) {
	if x.held == nil {
		x.held, x.gets = map[key]answer[T]{}, map[kind]int{}
	}
	if namespace != x.namespace {
		x.namespace = namespace
		clear(x.held)
	}
	wanted := key{kind{ref.APIVersion, ref.Kind}, ref.Name}
	found, known := x.held[wanted]
	if !known && x.scan != nil && x.gets[wanted.kind] >= getsBeforeListing {
		x.catchUp(wanted.kind)
		found, known = x.held[wanted]
	}
	if !known {
		x.gets[wanted.kind]++
		found.object, found.err = x.read(ctx, wanted)
		x.held[wanted] = found
	}
	var none T
	if found.object == none || !found.object.Identity().Is(ref.UID) {
		return none, found.err
	}
	return found.object, nil
}

func (x *index[T]) read(ctx context.Context, wanted key) (object T, err error) {
	data, err := x.reader.Get(ctx, source.Ref{
		APIVersion: wanted.apiVersion, Kind: wanted.kind.name, Namespace: x.namespace, Name: wanted.name, MetadataOnly: x.metadataOnly,
	})
	if data == nil || err != nil {
		return object, err
	}
	if object, err = x.parse(data); err != nil {
		return object, fault.ReadFailed.Errorf("decoding %s %s: %w", wanted.kind.name, wanted.name, err)
	}
	return object, nil
}

// catchUp reads a kind's list to the end of the current namespace.
func (x *index[T]) catchUp(of kind) {
	l := x.lists[of]
	if l == nil {
		l = &list[T]{objects: x.startList(of)}
		l.ahead, x.lists[of] = <-l.objects, l
	}
	var none T
	for ; l.ahead != none; l.ahead = <-l.objects {
		switch meta := l.ahead.Identity(); {
		case meta.Namespace == x.namespace:
			x.held[key{of, meta.Name}] = answer[T]{object: l.ahead}
		case meta.Namespace+"/" > x.namespace+"/": // As keys sort in storage: "a-b/" before "a/".
			return
		}
	}
}

func (x *index[T]) startList(of kind) <-chan T {
	objects, scan := make(chan T, readAhead), x.scan
	query := source.Query{APIVersion: of.apiVersion, Kind: of.name, Namespace: scan.namespace, MetadataOnly: x.metadataOnly}
	go func() {
		defer close(objects)
		// If the list fails, the reads by name that take its place report the cause.
		_ = x.reader.List(scan.ctx, query, func(in *jsontext.Decoder) error {
			data, err := in.ReadValue()
			if err != nil {
				return err
			}
			object, err := x.parse(data)
			if err != nil {
				return nil
			}
			select {
			case objects <- object:
				return nil
			case <-scan.ctx.Done():
				return scan.ctx.Err()
			}
		})
	}()
	return objects
}
