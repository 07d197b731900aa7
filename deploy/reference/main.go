// Command reference writes docs/reference from the chart, the running programs and the .proto files.
package main

//go:generate go run .

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cozystack/placement/test/harness/local"
)

func main() {
	if err := errors.Join(write("configuration.md", configuration), write("api.md", api)); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

func write(name string, fill func(*page) error) error {
	var p page
	p.paragraph("<!-- Written by `make generate`. Edit the source that it describes. -->")
	if err := fill(&p); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(local.Root(), "docs", "reference", name), []byte(strings.TrimSpace(p.String())+"\n"), 0o644)
}

func configuration(p *page) error {
	p.paragraph("# Configuration reference")
	p.paragraph("[Chart values](#chart-values), [flags](#flags) and [metrics](#metrics). The Terraform provider's settings are on [its own page](../terraform.md).")
	return errors.Join(chartValues(p), flags(p), metrics(p))
}

// page is Markdown.
type page struct{ strings.Builder }

func (p *page) paragraph(text string) {
	if text != "" {
		p.WriteString(text + "\n\n")
	}
}

func (p *page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	line := func(cells []string) string {
		var b strings.Builder
		for _, cell := range cells {
			b.WriteString("| " + strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`) + " ")
		}
		return b.String() + "|\n"
	}
	p.WriteString(line(header) + strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		p.WriteString(line(row))
	}
	p.WriteString("\n")
}

func code(text string) string { return "`" + text + "`" }
