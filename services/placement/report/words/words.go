// Package words puts classes, counts and constraints into plain English.
package words

import (
	"fmt"
	"strings"

	"github.com/cozystack/placement/services/placement/rules"
)

// Count writes "1 pod" or "12 pods".
func Count[N ~int | ~int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Class writes `class "east"`, or "no class".
func Class(name string) string {
	if name == "" {
		return "no class"
	}
	return "class " + rules.Quote(name)
}

// Classes writes `"a", "b" and "c"`.
func Classes(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = rules.Quote(name)
	}
	return Series(quoted, "and")
}

// Series writes "a, b or c".
func Series(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}
