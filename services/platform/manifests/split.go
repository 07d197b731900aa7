package manifests

import (
	"bytes"
	"fmt"
	"regexp"
)

var (
	// boundary matches a line that starts or ends a document, or is a directive before one.
	boundary = regexp.MustCompile(`^(?:(?:---|\.\.\.)(?:\s|$)|%YAML.*)`)
	anchor   = regexp.MustCompile(` &[\w-]+\s`)
)

// split finds the documents itself, since Kubernetes' reader loses their lines. With an error, it
// gives those that come before.
func (f *file) split(text []byte) (pieces []piece, err error) {
	if bytes.Contains(text, []byte("\r")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	var document piece
	number, hasKind := 0, false
	for line := range bytes.Lines(text) {
		number++
		// Files that were joined with cat keep their byte-order marks.
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if marker := boundary.Find(line); marker != nil {
			pieces = append(pieces, splitList(document)...)
			line, document, hasKind = line[len(marker):], piece{}, false
		}
		if content := bytes.TrimSpace(line); document.text == nil && (len(content) == 0 || content[0] == '#') {
			continue
		}
		if bytes.HasPrefix(line, []byte("kind:")) {
			if hasKind { // The later keys would silently replace the first object's.
				return pieces, fmt.Errorf("%s: a second kind in one document; put a line of --- between objects", f.at(number))
			}
			hasKind = true
		}
		if document.text == nil {
			document.line = number
		}
		document.text = append(document.text, line...)
	}
	return append(pieces, splitList(document)...), nil
}

// splitList makes a document of each item of a List that is laid out as kubectl prints it. Parsed
// whole, a cluster's dump takes some forty times its size in memory. An anchor ties items together.
func splitList(document piece) []piece {
	head, rest, _ := bytes.Cut(document.text, []byte("\nitems:\n"))
	items, tail, isList := bytes.Cut(rest, []byte("\nkind: List\n"))
	if !isList || !bytes.HasPrefix(items, []byte("- ")) || anchor.Match(items) || bytes.Contains(tail, []byte("items:")) {
		return []piece{document}
	}
	var pieces []piece
	number := document.line + bytes.Count(head, []byte("\n")) + 2
	for line := range bytes.Lines(rest[:len(items)+1]) {
		if after, starts := bytes.CutPrefix(line, []byte("- ")); starts {
			pieces, line = append(pieces, piece{line: number, text: []byte("  ")}), after
		} else if line[0] != ' ' && line[0] != '\n' && line[0] != '#' {
			return []piece{document}
		}
		item := &pieces[len(pieces)-1]
		item.text = append(item.text, line...)
		number++
	}
	return pieces
}
