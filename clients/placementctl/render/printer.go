// Package render writes the service's answers for people and for programs. Whatever it prints may
// be a user's text, so none of it can act on a terminal.
package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/cozystack/placement/services/platform/printable"
)

const (
	none   = "<none>"
	indent = "  "
	// gap is kubectl's space between columns.
	gap = 3
)

// Printer writes answers to one stream, and remarks about them to another.
type Printer struct {
	Format    Format
	NoHeaders bool

	out      *bufio.Writer
	remarks  io.Writer
	progress *progress
}

// NewPrinter makes a printer, which must be closed.
func NewPrinter(out, remarks io.Writer) *Printer {
	progress := startProgress(remarks)
	return &Printer{out: bufio.NewWriterSize(progress.erasedBy(out), 64<<10), remarks: progress.erasedBy(remarks), progress: progress}
}

// Flush writes what has been printed, and reports any write that has failed.
func (p *Printer) Flush() error { return p.out.Flush() }

// Close flushes, and takes the progress off the terminal.
func (p *Printer) Close() error {
	p.progress.stop()
	return p.Flush()
}

// Progress says what is under way, if remarks go to a terminal and the work turns out to be long.
func (p *Printer) Progress(format string, args ...any) { p.progress.set(fmt.Sprintf(format, args...)) }

// Remark writes what is no part of the answer, so that it stays out of a pipe.
func (p *Printer) Remark(format string, args ...any) {
	_ = p.Flush() // Close reports it.
	fmt.Fprintln(p.remarks, printable.Lines(fmt.Sprintf(format, args...)))
}

// Warn remarks as kubectl does on a server's warnings.
func (p *Printer) Warn(warnings ...string) {
	for _, warning := range warnings {
		p.Remark("Warning: %s", printable.Line(warning))
	}
}

func (p *Printer) line(format string, args ...any) {
	fmt.Fprintln(p.out, printable.Line(fmt.Sprintf(format, args...)))
}

// section starts a part of a description.
func (p *Printer) section(format string, args ...any) {
	p.line("")
	p.line(format, args...)
}

// list writes a section, unless it would be empty.
func (p *Printer) list(title string, items []string) {
	if len(items) > 0 {
		p.section("%s:", title)
	}
	for _, item := range items {
		p.line(indent+"%s", item)
	}
}

// table holds rows until their widths are known.
type table [][]string

func (t *table) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = printable.Line(cell)
	}
	*t = append(*t, cells)
}

// listing writes a table that is the whole answer, whose first row is its header.
func (p *Printer) listing(rows table) {
	if p.NoHeaders {
		rows = rows[1:]
	}
	p.table("", rows)
}

// table writes rows. Unlike text/tabwriter it leaves no spaces at the end of a line.
func (p *Printer) table(margin string, rows table) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		owed := len(margin)
		for i, cell := range row {
			if cell != "" {
				_, _ = p.out.WriteString(strings.Repeat(" ", owed))
				_, _ = p.out.WriteString(cell)
				owed = 0
			}
			owed += widths[i] - utf8.RuneCountInString(cell) + gap
		}
		_ = p.out.WriteByte('\n')
	}
}
