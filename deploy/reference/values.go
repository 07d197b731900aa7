package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cozystack/placement/test/harness/local"
)

func chartValues(p *page) error {
	text, err := os.ReadFile(filepath.Join(local.Root(), "deploy", "helm", "placement", "values.yaml"))
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return err
	}
	rows, err := valueRows("", document.Content[0])
	p.paragraph("## Chart values")
	p.table([]string{"Value", "Default", "Meaning"}, rows)
	return err
}

// valueRows has a row for each key with a comment, and looks inside the others.
func valueRows(prefix string, mapping *yaml.Node) (rows [][]string, err error) {
	if mapping.Kind != yaml.MappingNode || len(mapping.Content) == 0 {
		return nil, fmt.Errorf("values.yaml: %s needs a comment", strings.TrimSuffix(prefix, "."))
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, node := mapping.Content[i], mapping.Content[i+1]
		if key.HeadComment == "" {
			inner, err := valueRows(prefix+key.Value+".", node)
			if err != nil {
				return nil, err
			}
			rows = append(rows, inner...)
			continue
		}
		var value any
		if err := node.Decode(&value); err != nil {
			return nil, err
		}
		// Indented, it has spaces at which a table's cell can wrap.
		fallback, err := json.MarshalIndent(value, "", " ")
		if err != nil {
			return nil, err
		}
		rows = append(rows, []string{code(prefix + key.Value), code(string(fallback)), strings.ReplaceAll("\n"+key.HeadComment, "\n#", " ")})
	}
	return rows, nil
}
