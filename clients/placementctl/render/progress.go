package render

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	// redraw is also how long work may take before it is worth a word.
	redraw    = 250 * time.Millisecond
	eraseLine = "\r\x1b[K"
)

// progress is one line at the foot of a terminal, which gives way to any other output.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer
	text     string
	drawn    bool
	timer    *time.Timer
}

func startProgress(to io.Writer) *progress {
	if file, ok := to.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progress{terminal: to}
	}
	return &progress{}
}

func (p *progress) set(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
	if p.terminal != nil && p.timer == nil {
		p.timer = time.AfterFunc(redraw, p.draw)
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer = nil; p.text != "" {
		fmt.Fprint(p.terminal, eraseLine+p.text+"...")
		p.drawn = true
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

// erase takes the line away until there is news. The caller holds the lock.
func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(p.terminal, eraseLine)
	}
	p.text, p.drawn = "", false
}

func (p *progress) erasedBy(to io.Writer) io.Writer { return erasing{p, to} }

type erasing struct {
	*progress
	to io.Writer
}

func (e erasing) Write(text []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.erase()
	return e.to.Write(text)
}
