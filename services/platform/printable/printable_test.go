package printable

import "testing"

func TestOnlyVisibleCharactersPass(t *testing.T) {
	for text, want := range map[string]string{
		`zone "é" → 東 \d`:  `zone "é" → 東 \d`,
		"\x1b[2Jgone\a":    `\x1b[2Jgone\a`,
		"a\tb\r\nc":        `a\tb\r\nc`,
		"\u009b1m\u202eab": `\u009b1m\u202eab`,
		"\x9b1m":           "\ufffd1m",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
	if got, want := Lines("a\r\nb"), "a\\r\nb"; got != want {
		t.Errorf("Lines gives %q, want %q", got, want)
	}
}
