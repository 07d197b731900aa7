package manifests

// Names the usual causes of bad YAML, of which the parser says only that it found a character.

import (
	"bytes"
	"regexp"
)

var slips = []struct {
	line  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^ *\t\s*[^\s#]`), "found a tab in the indentation; YAML takes only spaces there"},
	{regexp.MustCompile(`^[^#"']*\{\{`), "found {{, so this is a template; render it first, as with helm template"},
	{regexp.MustCompile(`^[ -]*(?:[\w./-]+:)?\x{a0}`), "found a no-break space, as left by copying from a web page; put a plain space in its place"},
	{regexp.MustCompile("^```"), "found a Markdown fence; keep only the YAML between the fences"},
	{regexp.MustCompile(`^\s*/[/*]`), "found a comment that neither JSON nor YAML takes; remove it"},
	{regexp.MustCompile(`^(?:<{7}|>{7}) `), "found the mark of a merge conflict"},
}

// indentedKey finds, in JSON, a key whose indentation was read as part of its name.
var indentedKey = regexp.MustCompile(`[{,]"\x{a0}[^"]*":`)

// findSlip looks through a document that is known to be wrong. It counts lines from 0.
func findSlip(document []byte) (line int, cause string) {
	for text := range bytes.Lines(document) {
		for _, slip := range slips {
			if slip.line.Match(text) {
				return line, slip.cause
			}
		}
		line++
	}
	return 0, ""
}

// misindented reports whether a document that did parse has lost its shape.
func misindented(object []byte) bool {
	return bytes.Contains(object, []byte("\"\u00a0")) && indentedKey.Match(object)
}
