package rules_test

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/cozystack/placement/services/placement/state"
)

var errRead = errors.New("the apiserver answered 500")

// cluster is a rules.Cluster in memory, in which every pod belongs to one application or to none.
type cluster struct {
	*state.Store
	application *state.Release
	// current holds namespaces that a live read finds changed.
	current map[string]*state.Namespace
	// fails is asked before each read, and may be nil.
	fails     func(read string) bool
	liveReads int
}

func newCluster(entries ...state.Entry) *cluster {
	c := &cluster{Store: &state.Store{}}
	for _, entry := range entries {
		switch entry := entry.(type) {
		case *state.Namespace:
			c.Put(state.Namespaces, entry)
		case *state.Class:
			c.Put(state.Classes, entry)
		case *state.Node:
			c.Put(state.Nodes, entry)
		case *state.Release:
			c.Put(state.Releases, entry)
			c.application = entry
		}
	}
	return c
}

func read[T any](c *cluster, what string, found *T) (*T, error) {
	if c.fails != nil && c.fails(what) {
		return nil, errRead
	}
	return found, nil
}

func (c *cluster) Namespace(name string) (*state.Namespace, error) {
	return read(c, "namespace", c.Store.Namespace(name))
}

func (c *cluster) CurrentNamespace(name string) (*state.Namespace, error) {
	c.liveReads++
	if changed := c.current[name]; changed != nil {
		return changed, nil
	}
	return c.Namespace(name)
}

func (c *cluster) Class(name string) (*state.Class, error) {
	return read(c, "class", c.Store.Class(name))
}
func (c *cluster) Node(name string) (*state.Node, error) { return read(c, "node", c.Store.Node(name)) }
func (c *cluster) ClassesInstalled() (bool, error)       { return true, nil }

func (c *cluster) Application(namespace string, ref state.ApplicationRef) (*state.Release, error) {
	return read(c, "application", c.Store.Application(namespace, ref))
}

func (c *cluster) ApplicationOf(*state.Pod) (*state.Release, error) {
	return read(c, "owner", c.application)
}

func tenant(name, parent, class string, allowed ...string) *state.Namespace {
	return &state.Namespace{Meta: state.Meta{Name: name}, Parent: parent, Class: class, Allowed: slices.Clone(allowed)}
}

func class(name string, spec state.ClassSpec) *state.Class {
	return &state.Class{Meta: state.Meta{Name: name}, Spec: spec}
}

var database = state.ApplicationRef{Kind: "Postgres", Name: "db"}

func application(namespace, class string) *state.Release {
	return &state.Release{Meta: state.Meta{Namespace: namespace, Name: "postgres-db"}, Application: database, Class: class}
}

func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
