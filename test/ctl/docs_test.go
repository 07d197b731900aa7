package ctl

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cozystack/placement/test/harness/local"
)

var update = flag.Bool("update", false, "rewrite the output that the docs show")

var consoleBlock = regexp.MustCompile("(?s)```console\n.*?```")

func TestTheDocsShowRealOutput(t *testing.T) {
	for _, page := range []string{"placementctl", "how-to/roll-out-a-class", "how-to/tighten-a-list", "how-to/pending-pod", "how-to/check-in-ci"} {
		path := filepath.Join(local.Root(), "docs", page+".md")
		text, err := os.ReadFile(path)
		local.Check(t, err)
		if !consoleBlock.Match(text) {
			t.Errorf("%s shows no command", page)
		}
		replayed := consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string { return "```console\n" + replay(t, block) + "```" })
		if *update {
			local.Check(t, os.WriteFile(path, []byte(replayed), 0o644))
		} else if diff := cmp.Diff(string(text), replayed); diff != "" {
			t.Errorf("%s is out of date; run go generate ./test/ctl (-shown +real):\n%s", page, diff)
		}
	}
}

// replay runs a block's commands in one shell, and gives what a terminal would show.
func replay(t *testing.T, block string) string {
	script := "exec 2>&1\n"
	for line := range strings.Lines(block) {
		if command, typed := strings.CutPrefix(line, "$ "); typed {
			script += fmt.Sprintf("status=$?; cat <<'TYPED'\n%sTYPED\n(exit $status); %s", line, command)
		}
	}
	return user{}.with("PATH="+filepath.Dir(placementctl(t))+":"+os.Getenv("PATH")).exec(t, "sh", "-c", script).stdout
}
