package manifests

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"

	yamlnodes "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

var (
	documentStart = regexp.MustCompile(`(?m)^---`)
	// boundary matches a line that starts or ends a document, or is a directive before one.
	boundary  = regexp.MustCompile(`^(?:(?:---|\.\.\.)(?:\s|$)|%YAML.*)`)
	errorLine = regexp.MustCompile(`^yaml: line (\d+): (.*)`)
)

// parseYAML splits the documents itself, since Kubernetes' reader loses their lines.
func (f *file) parseYAML(text []byte) error {
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	var document []byte
	number, first, hasKind := 0, 0, false
	for line := range bytes.Lines(text) {
		number++
		// Files that were joined with cat keep their byte-order marks.
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if marker := boundary.Find(line); marker != nil {
			if err := f.addYAML(first, document); err != nil {
				return err
			}
			line, document, hasKind = line[len(marker):], nil, false
		}
		if content := bytes.TrimSpace(line); document == nil && (len(content) == 0 || content[0] == '#') {
			continue
		}
		if bytes.HasPrefix(line, []byte("kind:")) {
			if hasKind { // The later keys would silently replace the first object's.
				return fmt.Errorf("%s: a second kind in one document; put a line of --- between objects", f.at(number))
			}
			hasKind = true
		}
		if document == nil {
			first = number
		}
		document = append(document, line...)
	}
	return f.addYAML(first, document)
}

// addYAML converts with kubectl's own library, so that `no` and `010` mean what they mean there.
func (f *file) addYAML(line int, document []byte) error {
	object, err := yaml.YAMLToJSON(document)
	if err != nil || misindented(object) {
		if within, cause := findSlip(document); cause != "" {
			return fmt.Errorf("%s: %s", f.at(line+within), cause)
		}
	}
	if err != nil {
		if match := errorLine.FindStringSubmatch(err.Error()); match != nil {
			within, _ := strconv.Atoi(match[1])
			return fmt.Errorf("%s: %s", f.at(line+within-1), match[2])
		}
		return fmt.Errorf("%s: %w", f.at(line), err)
	}
	if string(object) == "null" {
		return nil
	}
	return f.add(line, object, func() []int {
		var list struct{ Items []yamlnodes.Node }
		var into any = &list
		if object[0] == '[' {
			into = &list.Items
		}
		_ = yamlnodes.Unmarshal(document, into) // Failing that, the items go by the List's line.
		lines := make([]int, len(list.Items))
		for i, item := range list.Items {
			lines[i] = line + item.Line - 1
		}
		return lines
	})
}
