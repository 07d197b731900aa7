// Package manifests is a source whose files stand for a whole cluster, with its CRDs installed.
package manifests

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
)

// Source never changes once it is loaded, and so is always current.
type Source struct {
	byName map[key]*files.Document
	// byScope lists each object under its namespace and under "", in the order of the files.
	byScope map[key][]*files.Document
}

// key has no version: one object is served in all of its group's.
type key struct{ group, kind, namespace, name string }

// Load fills store from documents. As with kubectl apply, an object that names no namespace is in
// "default", and a later copy of an object replaces an earlier one.
func Load(store *state.Store, documents []files.Document) (*Source, error) {
	s := &Source{byName: map[key]*files.Document{}, byScope: map[key][]*files.Document{}}
	var objects []*files.Document
	for _, document := range documents {
		if err := state.CheckSpelling(document.APIVersion, document.Kind); err != nil {
			return nil, fmt.Errorf("%s: %w", document.Position, err)
		}
		if kind := state.KindOf(document.APIVersion, document.Kind); kind != nil && !kind.Namespaced {
			document.Namespace = ""
		} else if placed, err := document.InNamespace(metav1.NamespaceDefault); err != nil {
			return nil, fmt.Errorf("%s: %w", document.Position, err)
		} else {
			document = placed
		}
		if s.index(&document) {
			objects = append(objects, &document)
		}
	}
	// Applications go last, to find the releases that store them.
	for _, put := range []func(*state.Store, *files.Document) error{putEntry, putApplication, s.putChild} {
		for _, object := range objects {
			if err := put(store, object); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", object.Position, strings.TrimSpace(object.Kind+" "+object.Name), files.Explain(err))
			}
		}
	}
	return s, nil
}

// index reports whether the document is the first of its name.
func (s *Source) index(document *files.Document) bool {
	scope := key{group: state.Group(document.APIVersion), kind: document.Kind}
	name := key{scope.group, scope.kind, document.Namespace, document.Name}
	if earlier := s.byName[name]; earlier != nil && document.Name != "" {
		if !bytes.Equal(earlier.JSON, document.JSON) {
			slog.Warn("an object is given twice, and the later one counts", "kind", document.Kind, "name", document.Name, "earlier", earlier.Position, "later", document.Position)
		}
		*earlier = *document
		return false
	}
	s.byName[name] = document
	s.byScope[scope] = append(s.byScope[scope], document)
	if scope.namespace = document.Namespace; scope.namespace != "" {
		s.byScope[scope] = append(s.byScope[scope], document)
	}
	return true
}

func putEntry(store *state.Store, document *files.Document) error {
	kind := state.KindOf(document.APIVersion, document.Kind)
	if kind == nil {
		_, err := state.ParseOwner(document.JSON) // Any object may turn out to be an owner.
		return err
	}
	entry, err := kind.Parse(document.JSON)
	if err != nil {
		return err
	}
	if class, ok := entry.(*state.Class); ok && class.Unreadable != nil {
		return class.Unreadable
	}
	if document.Name == "" {
		return errors.New("it has no metadata.name")
	}
	store.Put(kind, entry)
	return nil
}

func putApplication(store *state.Store, document *files.Document) error {
	if state.Group(document.APIVersion) != names.ApplicationGroup {
		return nil
	}
	application, err := state.ParseApplication(document.JSON)
	if err == nil {
		store.PutApplication(application)
	}
	return err
}

// putChild makes a Tenant's namespace, as its chart would, unless the files have it.
func (s *Source) putChild(store *state.Store, tenant *files.Document) error {
	if state.Group(tenant.APIVersion) != names.ApplicationGroup || tenant.Kind != names.TenantKind {
		return nil
	}
	child := state.ParseTenant(tenant.JSON)
	child.Name, child.Parent = rules.ChildNamespace(tenant.Namespace, tenant.Name), tenant.Namespace
	if child.Name == names.RootTenant {
		child = state.Namespace{Meta: child.Meta} // Its Tenant lives in it, and sets nothing there.
	}
	if store.Namespace(child.Name) != nil {
		return nil
	}
	store.Put(state.Namespaces, &child)
	object, err := child.JSON()
	s.index(&files.Document{Position: tenant.Position, JSON: object, APIVersion: state.Namespaces.APIVersion, Kind: state.Namespaces.Name, Name: child.Name})
	return err
}

// Get implements source.Reader.
func (s *Source) Get(_ context.Context, ref source.Ref) ([]byte, error) {
	if document := s.byName[key{state.Group(ref.APIVersion), ref.Kind, ref.Namespace, ref.Name}]; document != nil {
		return document.JSON, nil
	}
	return nil, nil
}

// List implements source.Reader.
func (s *Source) List(ctx context.Context, query source.Query, each func(*jsontext.Decoder) error) error {
	selector := labels.SelectorFromValidatedSet(query.Labels)
	in := new(jsontext.Decoder)
	for _, document := range s.byScope[key{group: state.Group(query.APIVersion), kind: query.Kind, namespace: query.Namespace}] {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !selector.Empty() && !selector.Matches(labelsOf(document)) {
			continue
		}
		in.Reset(bytes.NewBuffer(document.JSON), state.Lenient)
		if err := each(in); err != nil {
			return err
		}
	}
	return nil
}

func labelsOf(document *files.Document) labels.Set {
	var object struct {
		Metadata struct {
			Labels labels.Set `json:"labels"`
		} `json:"metadata"`
	}
	_ = json.Unmarshal(document.JSON, &object) // NewDocument has checked them.
	return object.Metadata.Labels
}

// Installed implements source.Reader.
func (*Source) Installed(context.Context, *state.Kind) (bool, error) { return true, nil }

// DryRun implements source.Reader.
func (*Source) DryRun(context.Context, string, *corev1.PodTemplateSpec) (field.ErrorList, error) {
	return nil, source.ErrNoAPIServer
}

// Ready implements source.Source.
func (*Source) Ready() error { return nil }

// Await implements source.Source.
func (*Source) Await(context.Context, *state.Kind, string) error { return nil }

// Status implements source.Source.
func (*Source) Status(*state.Kind) source.Status { return source.Status{Installed: true} }
