package rules_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/rules"
)

func TestAPaddedChainIsWrittenBackAsItsWordsInOrder(t *testing.T) {
	policy := rules.DefaultHami().GPU
	padding := rapid.StringOfN(rapid.SampledFrom([]rune(" \t\n\u00a0\u2003")), 0, 2, -1)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(policy.Words), 1, 4).Draw(t, "words")
		var padded []string
		for _, word := range words {
			padded = append(padded, padding.Draw(t, "before")+word+padding.Draw(t, "after"))
		}
		if got, valid := policy.Parse(strings.Join(padded, ",")); !valid || got != strings.Join(words, ",") {
			t.Fatalf("got %q and %t", got, valid)
		}
		for _, stray := range []string{"", "Spread", "bin pack"} {
			if got, valid := policy.Parse(strings.Join(append(padded, stray), ",")); valid {
				t.Fatalf("%q is accepted", got)
			}
		}
	})
}
