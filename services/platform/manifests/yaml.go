package manifests

import (
	"bytes"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	yamlnodes "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

var errorLine = regexp.MustCompile(`^yaml: line (\d+): (.*)`)

// piece is a YAML document, or an item of a List made into one.
type piece struct {
	line int
	text []byte

	object []byte
	err    error
}

func (f *file) parseYAML(text []byte) error {
	pieces, splitErr := f.split(text)
	// This is nearly all of the work. It uses kubectl's own library, so that `no` and `010` mean
	// what they mean there.
	var converting sync.WaitGroup
	workers := min(len(pieces), runtime.GOMAXPROCS(0))
	for worker := range workers {
		converting.Go(func() {
			for i := worker; i < len(pieces); i += workers {
				pieces[i].object, pieces[i].err = yaml.YAMLToJSON(pieces[i].text)
			}
		})
	}
	converting.Wait()
	for _, piece := range pieces {
		if err := f.addYAML(piece); err != nil {
			return err
		}
	}
	return splitErr
}

func (f *file) addYAML(p piece) error {
	if p.err != nil || misindented(p.object) {
		if within, cause := findSlip(p.text); cause != "" {
			return fmt.Errorf("%s: %s", f.at(p.line+within), cause)
		}
	}
	if p.err != nil {
		if match := errorLine.FindStringSubmatch(p.err.Error()); match != nil {
			within, _ := strconv.Atoi(match[1])
			return fmt.Errorf("%s: %s", f.at(p.line+within-1), match[2])
		}
		return fmt.Errorf("%s: %w", f.at(p.line), p.err)
	}
	if bytes.Equal(p.object, []byte("null")) {
		return nil
	}
	return f.add(p.line, p.object, func() []int {
		var list struct{ Items []yamlnodes.Node }
		var into any = &list
		if p.object[0] == '[' {
			into = &list.Items
		}
		_ = yamlnodes.Unmarshal(p.text, into) // Failing that, the items go by the List's line.
		lines := make([]int, len(list.Items))
		for i, item := range list.Items {
			lines[i] = p.line + item.Line - 1
		}
		return lines
	})
}
