package state

import (
	"maps"
	"sync"
)

// Store holds the objects that a source keeps current. The zero value is empty and ready. Each
// write costs the same at any size: inheritance is worked out on reading, by a climb of a few steps.
type Store struct {
	mu         sync.RWMutex
	namespaces table[*Namespace]
	classes    table[*Class]
	nodes      table[*Node]
	releases   releaseTable
}

type writableTable interface {
	put(Entry)
	remove(*Meta)
	reset()
	size() int
}

func (s *Store) table(kind *Kind) writableTable {
	switch kind {
	case Namespaces:
		return &s.namespaces
	case Classes:
		return &s.classes
	case Nodes:
		return &s.nodes
	default:
		return &s.releases
	}
}

// Put adds or replaces an entry.
func (s *Store) Put(kind *Kind, entry Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table(kind).put(entry)
}

// Delete removes the entry with this namespace and name, if there is one.
func (s *Store) Delete(kind *Kind, meta *Meta) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.table(kind).remove(meta)
}

// Replace makes entries the only ones of their kind, in one step.
func (s *Store) Replace(kind *Kind, entries []Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	table := s.table(kind)
	table.reset()
	for _, entry := range entries {
		table.put(entry)
	}
}

// PutApplication adds what ParseApplication gave. If a HelmRelease already stores that
// application, the release takes its class, as it would once the application was applied.
func (s *Store) PutApplication(application *Release) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if stored := s.releases[application.Namespace].application(application.Application); stored != nil {
		edited := *stored
		edited.Class = application.Class
		application = &edited
	}
	s.releases.put(application)
}

// Fork gives a store with the same entries. Neither sees the other's later writes.
func (s *Store) Fork() *Store {
	return read(s, func() *Store {
		return &Store{namespaces: maps.Clone(s.namespaces), classes: maps.Clone(s.classes), nodes: maps.Clone(s.nodes), releases: s.releases.fork()}
	})
}

// Len counts the entries of a kind.
func (s *Store) Len(kind *Kind) int { return read(s, func() int { return s.table(kind).size() }) }

// Namespace gives nil if there is none of that name, as do the other look-ups.
func (s *Store) Namespace(name string) *Namespace {
	return read(s, func() *Namespace { return s.namespaces[name] })
}

// Class looks a class up.
func (s *Store) Class(name string) *Class { return read(s, func() *Class { return s.classes[name] }) }

// Node looks a node up.
func (s *Store) Node(name string) *Node { return read(s, func() *Node { return s.nodes[name] }) }

// Release looks a HelmRelease up by its own name.
func (s *Store) Release(namespace, name string) *Release {
	return read(s, func() *Release { return s.releases[namespace].release(name) })
}

// Application looks a HelmRelease up by the application that it stores.
func (s *Store) Application(namespace string, ref ApplicationRef) *Release {
	return read(s, func() *Release { return s.releases[namespace].application(ref) })
}

// AnyApplicationNamesClass reports whether one in this namespace does.
func (s *Store) AnyApplicationNamesClass(namespace string) bool {
	return read(s, func() bool { return s.releases[namespace] != nil && s.releases[namespace].namingClass > 0 })
}

// AllNamespaces gives a new slice in no order, as do the other listings.
func (s *Store) AllNamespaces() []*Namespace {
	return read(s, func() []*Namespace { return s.namespaces.all() })
}

// AllClasses lists the classes.
func (s *Store) AllClasses() []*Class { return read(s, func() []*Class { return s.classes.all() }) }

// AllNodes lists the nodes.
func (s *Store) AllNodes() []*Node { return read(s, func() []*Node { return s.nodes.all() }) }

// Applications lists those of one namespace.
func (s *Store) Applications(namespace string) []*Release {
	return read(s, func() []*Release { return s.releases[namespace].applications() })
}

func read[T any](s *Store, get func() T) T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return get()
}
