package cluster

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
)

func TestOnlyWhatLiesTooDeepIsEmptied(t *testing.T) {
	nest := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	const tricky = `{"a\\":"]}\"]","b":"[\\\"{"}`
	brackets := `"` + strings.Repeat("[", 2*maxDepth) + `"`
	for name, test := range map[string]struct{ given, want string }{
		"just within the limit": {nest(maxDepth-2, tricky), nest(maxDepth-2, tricky)},
		"at the limit":          {nest(maxDepth-1, tricky), nest(maxDepth-1, "{}")},
		"past any decoder's":    {"[" + nest(20_000, tricky) + "," + tricky + "]", "[" + nest(maxDepth-1, "") + "," + tricky + "]"},
		"brackets in a string":  {"[" + brackets + ",1]", "[" + brackets + ",1]"},
	} {
		for _, reader := range []io.Reader{strings.NewReader(test.given), iotest.OneByteReader(strings.NewReader(test.given))} {
			data, _ := io.ReadAll(&shallow{Reader: reader})
			got := jsontext.Value(data)
			if err := got.Compact(); err != nil || string(got) != test.want {
				t.Errorf("%s: got %v and %s", name, err, strings.Trim(string(got), "[]"))
			}
		}
	}
}
