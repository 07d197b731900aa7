// Package printable keeps users' text from steering a terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Line spells out whatever is not a visible character or a space, as a Go string would: escape
// sequences, line breaks, tabs, and the marks that reverse the direction of text.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return line.String()
}

// Lines is Line for text that may keep its line breaks.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}
