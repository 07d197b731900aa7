package cluster

import (
	"bytes"
	"context"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

const (
	// pageSize keeps a page of pods near 10 MiB, which is all that a list holds at once.
	pageSize = 1000
	// pageTimeout frees a list from a connection that has frozen in a way that pings do not show.
	pageTimeout = 30 * time.Second
)

type listing struct {
	source.Query
	// queued is false for an informer, which must not wait behind the calls that depend on it.
	queued bool
}

// List implements source.Reader.
func (r *reader) List(ctx context.Context, query source.Query, each func(*jsontext.Decoder) error) error {
	return readFailure(r.withResource(ctx, typeName{query.APIVersion, query.Kind}, func(at resource) error {
		_, err := r.listPages(ctx, at, listing{query, true}, each)
		return err
	}), "the list of "+query.Kind)
}

// listPages gives the list's resourceVersion. A page is read whole before each is called, so that
// a slow caller holds no request open, and may make reads of its own.
func (r *reader) listPages(ctx context.Context, at resource, l listing, each func(*jsontext.Decoder) error) (string, error) {
	var buffer bytes.Buffer
	for next := ""; ; {
		request := r.request(at, l.Namespace, l.MetadataOnly).Param("limit", strconv.Itoa(pageSize))
		if len(l.Labels) > 0 {
			request.Param("labelSelector", labels.FormatLabels(l.Labels))
		}
		if next != "" {
			request.Param("continue", next)
		}
		fetch := func() error {
			ctx, cancel := context.WithTimeout(ctx, pageTimeout)
			defer cancel()
			body, err := request.Stream(ctx)
			if err != nil {
				return err
			}
			defer body.Close()
			buffer.Reset()
			_, err = buffer.ReadFrom(&shallow{Reader: body})
			return err
		}
		var err error
		if l.queued {
			err = r.inTurn(ctx, fetch)
		} else {
			err = fetch()
		}
		if err != nil {
			return "", err
		}
		page := page{Items: items{each: each}}
		if err := json.Unmarshal(buffer.Bytes(), &page, state.Lenient); err != nil {
			return "", page.Items.orElse(err)
		}
		if next = page.Metadata.Continue; next == "" {
			return page.Metadata.ResourceVersion, nil
		}
	}
}

// currentVersion makes the cheapest consistent read that there is.
func (r *reader) currentVersion(ctx context.Context, at resource) (string, error) {
	data, err := body(r.request(at, metav1.NamespaceDefault, true).Param("limit", "1").MaxRetries(0).Do(ctx))
	if err != nil {
		return "", err
	}
	var list struct {
		Metadata metav1.ListMeta `json:"metadata"`
	}
	err = json.Unmarshal(data, &list, state.Lenient)
	return list.Metadata.ResourceVersion, err
}

type page struct {
	Metadata metav1.ListMeta `json:"metadata"`
	Items    items           `json:"items"`
}

// items hands each element of a JSON array on, and keeps none.
type items struct {
	each func(*jsontext.Decoder) error
	err  error
}

func (i *items) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if start, err := in.ReadToken(); err != nil || start.Kind() != '[' {
		return err
	}
	for in.PeekKind() != ']' {
		if i.err = i.each(in); i.err != nil {
			return i.err
		}
	}
	_, err := in.ReadToken()
	return err
}

// orElse gives the caller's own error, without the decoder's wrapping, if it returned one.
func (i *items) orElse(err error) error {
	if i.err != nil {
		return i.err
	}
	return err
}
