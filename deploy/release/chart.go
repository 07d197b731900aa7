package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	semanticVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(-.+)?$`)
	versionLines    = regexp.MustCompile(`(?m)^version: .*\nappVersion: .*$`)
)

// chartVersion is a semantic version, which Helm insists on, even for a commit with no tag before it.
func chartVersion(version string) string {
	if semanticVersion.MatchString(version) {
		return strings.TrimPrefix(version, "v")
	}
	return "0.0.0-g" + version
}

func (r release) chart() ([]byte, error) {
	chart, err := readFolder(filepath.Join(r.root, "deploy", "helm", "placement"))
	if err != nil {
		return nil, err
	}
	versions := fmt.Appendf(nil, "version: %s\nappVersion: %q", chartVersion(r.version), r.version)
	chart["Chart.yaml"] = versionLines.ReplaceAllLiteral(chart["Chart.yaml"], versions)
	return files{}.with("placement", chart).tarGzip()
}
