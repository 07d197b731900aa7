package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/rules"
)

func TestQuoteEscapesAndCutsAsGoDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Repeat(rapid.String().Draw(t, "text"), rapid.IntRange(1, 300).Draw(t, "times"))
		if got, want := rules.Quote(value), fmt.Sprintf("%.253q", value); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
