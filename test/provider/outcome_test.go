package provider_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// outcome is what a plan or an apply reports.
type outcome struct {
	t   testing.TB
	err error
	// changes are such as "create placement_scheduling_class.east", in order of text.
	changes          []string
	errors, warnings []string
	outputs          map[string]any
	transcript       string
}

func (w *workspace) run(verb string, flags ...string) outcome {
	output, err := w.command(append([]string{verb, "-json"}, flags...)...).CombinedOutput()
	o := outcome{t: w.t, err: err, outputs: map[string]any{}}
	for line := range bytes.Lines(output) {
		var message struct {
			Type       string
			Text       string `json:"@message"`
			Diagnostic struct{ Severity, Summary, Detail string }
			Change     struct {
				Action   string
				Resource struct{ Addr string }
			}
			Outputs map[string]struct{ Value any }
		}
		if json.Unmarshal(line, &message) != nil {
			message.Text = string(line)
		}
		o.transcript += strings.TrimSpace(message.Text+"\n"+message.Diagnostic.Detail) + "\n"
		switch said := message.Diagnostic.Summary + "\n" + message.Diagnostic.Detail; {
		case message.Type == "planned_change":
			o.changes = append(o.changes, message.Change.Action+" "+message.Change.Resource.Addr)
		case message.Diagnostic.Severity == "error":
			o.errors = append(o.errors, said)
		case message.Diagnostic.Severity == "warning" && !strings.Contains(said, "development overrides"):
			o.warnings = append(o.warnings, said)
		}
		for name, output := range message.Outputs {
			o.outputs[name] = output.Value
		}
	}
	slices.Sort(o.changes)
	return o
}

func (o outcome) must(holds bool, format string, args ...any) outcome {
	o.t.Helper()
	if !holds {
		o.t.Fatalf("%s; tofu ended with %v after:\n%s", fmt.Sprintf(format, args...), o.err, o.transcript)
	}
	return o
}

func (o outcome) succeeds() outcome {
	o.t.Helper()
	return o.must(o.err == nil, "want success")
}

// does takes the changes in order of text.
func (o outcome) does(changes ...string) outcome {
	o.t.Helper()
	return o.succeeds().must(slices.Equal(o.changes, changes), "got the changes %q, want %q", o.changes, changes)
}

func (o outcome) quietly() outcome {
	o.t.Helper()
	return o.must(len(o.warnings) == 0, "want no warning")
}

func (o outcome) isEmpty() outcome {
	o.t.Helper()
	return o.does()
}

func (o outcome) fails(phrases ...string) outcome {
	o.t.Helper()
	return o.must(o.err != nil && oneHasAll(o.errors, phrases), "want an error with %q", phrases)
}

func (o outcome) warns(phrases ...string) outcome {
	o.t.Helper()
	return o.succeeds().must(oneHasAll(o.warnings, phrases), "want a warning with %q", phrases)
}

func (o outcome) gives(output, wantYAML string) outcome {
	o.t.Helper()
	same(o.t, "output "+output, o.succeeds().outputs[output], wantYAML)
	return o
}

func oneHasAll(texts, phrases []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(text, phrase) })
	})
}
