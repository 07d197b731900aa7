package admission

import (
	"encoding/base64"
	"net/http"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// AppendResponse appends the AdmissionReview that answers the request with this UID.
func (d *Decision) AppendResponse(to []byte, uid string) []byte {
	to = append(to, `{"apiVersion":"`+reviewVersion+`","kind":"`+reviewKind+`","response":{"uid":`...)
	to = appendString(to, uid)
	if d.Allowed() {
		to = append(to, `,"allowed":true`...)
	} else {
		status, _ := json.Marshal(d.status(), jsontext.AllowInvalidUTF8(true)) // Strings and numbers cannot fail.
		to = append(append(to, `,"allowed":false,"status":`...), status...)
	}
	if d.Allowed() && d.Patch != nil {
		to = append(to, `,"patchType":"JSONPatch","patch":"`...)
		to = append(base64.StdEncoding.AppendEncode(to, d.Patch), '"')
	}
	if d.Allowed() && d.Resolved.GetSource() != pb.ClassSource_CLASS_SOURCE_UNSPECIFIED {
		to = appendString(append(to, `,"auditAnnotations":{"class":`...), d.Resolved.GetSchedulingClass())
		to = append(appendString(append(to, `,"source":`...), placement.SourceName(d.Resolved.GetSource())), '}')
	}
	if len(d.Warnings) > 0 {
		to = append(to, `,"warnings":[`...)
		for _, warning := range d.Warnings {
			to = append(appendString(to, oneLine(warning)), ',')
		}
		to[len(to)-1] = ']'
	}
	return append(to, "}}"...)
}

// Message says why the object is refused, with each violation on a line of its own.
func (d *Decision) Message() string {
	switch {
	case d.Undecided():
		return "placement could not decide, and never guesses; try again: " + placement.Describe(d.Err)
	case d.Err != nil:
		return placement.Describe(d.Err)
	}
	lines := make([]string, len(d.Violations))
	for i, violation := range d.Violations {
		lines[i] = oneLine(violation.GetMessage())
	}
	return strings.Join(lines, "\n")
}

// status is the part of a metav1.Status that a refusal uses.
type status struct {
	Status  string  `json:"status"`
	Code    int     `json:"code"`
	Reason  string  `json:"reason"`
	Message string  `json:"message"`
	Details details `json:"details,omitzero"`
}

type details struct {
	Group             string  `json:"group,omitzero"`
	Kind              string  `json:"kind,omitzero"`
	Name              string  `json:"name,omitzero"`
	Causes            []cause `json:"causes,omitzero"`
	RetryAfterSeconds int     `json:"retryAfterSeconds,omitzero"`
}

type cause struct {
	Reason  string `json:"reason"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

// status says everything twice, since kubectl prints the causes of a 422 and the message of the rest.
func (d *Decision) status() status {
	s := status{Status: "Failure", Code: d.Code(), Reason: "Invalid", Message: d.Message()}
	switch s.Code {
	case http.StatusServiceUnavailable:
		s.Reason, s.Details.RetryAfterSeconds = "ServiceUnavailable", 1
	case http.StatusForbidden:
		s.Reason = "Forbidden"
	}
	if d.Err != nil {
		return s
	}
	s.Details = details{Group: d.review.Group, Kind: d.review.Kind, Name: d.review.Name}
	for _, violation := range d.Violations {
		s.Details.Causes = append(s.Details.Causes, causeOf(violation))
	}
	return s
}

// causeOf drops the object and the field from the start of a message: kubectl prints them itself.
func causeOf(violation *pb.Violation) cause {
	c := cause{Reason: violation.GetType(), Field: oneLine(violation.GetField()), Message: oneLine(violation.GetMessage())}
	if _, rest, found := strings.Cut(c.Message, ": "+c.Field); found && c.Field != "" {
		if rest, found = strings.CutPrefix(strings.TrimPrefix(rest, ":"), " "); found {
			c.Message = rest
		}
	}
	return c
}

// oneLine blanks control characters. The apiserver drops a warning that has one, and a terminal obeys them.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
