package main

import (
	"fmt"
	"strings"
	"time"
)

func (b *bench) heading(title, format string, arguments ...any) {
	fmt.Fprintf(b.out, "\n### %s\n\n%s\n", title, fmt.Sprintf(format, arguments...))
}

func (b *bench) table(columns ...string) {
	fmt.Fprintln(b.out)
	b.row(columns...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(columns))+"|")
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }

// targets starts a table whose rows come from atLeast and atMost.
func (b *bench) targets() { b.table("Measure", "Result", "Target", "Verdict") }

func (b *bench) atLeast(measure string, got, target float64, unit string) {
	b.row(measure, figure(got)+unit, fmt.Sprintf("%g%s or more", target, unit), verdict(got >= target))
}

func (b *bench) atMost(measure string, got, target float64, unit string) {
	b.row(measure, figure(got)+unit, fmt.Sprintf("%g%s or less", target, unit), verdict(got <= target))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// figure keeps three digits, or more if they come before the point.
func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }
func microseconds(d time.Duration) float64 { return d.Seconds() * 1e6 }
