package render

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyForLongWorkAndGivesWayToOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		p := &progress{terminal: &terminal}
		out := p.erasedBy(&terminal)
		p.set("quick")
		fmt.Fprintln(out, "first")
		time.Sleep(2 * redraw)
		p.set("1 pod")
		p.set("2 pods")
		time.Sleep(2 * redraw)
		fmt.Fprintln(out, "second")
		p.set("3 pods")
		time.Sleep(2 * redraw)
		p.stop()
		if got, want := strings.ReplaceAll(terminal.String(), eraseLine, "|"), "first\n|2 pods...|second\n|3 pods...|"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
