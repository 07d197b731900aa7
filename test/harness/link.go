package harness

import (
	"net"
	"sync"
)

// Link is a listener whose connections can be frozen or cut, as a network's can.
type Link struct {
	net.Listener

	mu      sync.Mutex
	changed *sync.Cond
	state   linkState
	open    map[*linkConn]struct{}
}

type linkState int

const (
	linkUp linkState = iota
	linkFrozen
	linkCut
)

func newLink(listener net.Listener) *Link {
	l := &Link{Listener: listener, open: map[*linkConn]struct{}{}}
	l.changed = sync.NewCond(&l.mu)
	return l
}

// Freeze keeps connections open, old and new, and lets no byte through.
func (l *Link) Freeze() { l.set(linkFrozen, func(c *linkConn) { c.frozen = true }) }

// Cut closes every connection, and each new one.
func (l *Link) Cut() { l.set(linkCut, (*linkConn).close) }

// Restore ends a Freeze or a Cut.
func (l *Link) Restore() { l.set(linkUp, func(c *linkConn) { c.frozen = false }) }

// Strand lets new connections work, and leaves those open now frozen, as when a NAT forgets them.
func (l *Link) Strand() { l.set(linkUp, func(c *linkConn) { c.frozen = true }) }

func (l *Link) set(state linkState, each func(*linkConn)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state = state
	for conn := range l.open {
		each(conn)
	}
	l.changed.Broadcast()
}

// Accept implements net.Listener.
func (l *Link) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	conn := &linkConn{Conn: accepted, link: l, frozen: l.state == linkFrozen}
	l.open[conn] = struct{}{}
	if l.state == linkCut {
		conn.close()
	}
	return conn, nil
}

type linkConn struct {
	net.Conn
	link   *Link
	frozen bool // Guarded by link.mu.
}

func (c *linkConn) Read(b []byte) (int, error) {
	defer c.awaitThaw()
	return c.Conn.Read(b)
}

func (c *linkConn) Write(b []byte) (int, error) {
	c.awaitThaw()
	return c.Conn.Write(b)
}

func (c *linkConn) Close() error {
	c.link.mu.Lock()
	defer c.link.mu.Unlock()
	c.close()
	return nil
}

func (c *linkConn) close() {
	delete(c.link.open, c)
	c.frozen = false
	c.link.changed.Broadcast()
	_ = c.Conn.Close()
}

func (c *linkConn) awaitThaw() {
	c.link.mu.Lock()
	defer c.link.mu.Unlock()
	for c.frozen {
		c.link.changed.Wait()
	}
}
