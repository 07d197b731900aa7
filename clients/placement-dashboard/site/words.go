package site

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"google.golang.org/protobuf/types/known/durationpb"
	"sigs.k8s.io/yaml"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// number is "10,000".
func number(n int32) string { return message.NewPrinter(language.English).Sprint(n) }

// count is "1 pod" or "2 pods".
func count(n int32, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return number(n) + " " + noun
}

// percent rounds up, so that a bar for one in a thousand can be seen.
func percent(part, whole int32) int64 {
	if whole == 0 {
		return 0
	}
	return (100*int64(part) + int64(whole) - 1) / int64(whole)
}

func age(d *durationpb.Duration) string { return d.AsDuration().Round(100 * time.Millisecond).String() }

// openers are words that start messages. Any other may be a name, whose case must be kept.
var openers = regexp.MustCompile(`^(a|an|class|it|its|line|namespace|no|nothing|pod|that|the|there|this) `)

// sentence gives one of the service's messages a capital and a full stop.
func sentence(text string) string {
	if openers.MatchString(text) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return clause(text)
}

// clause ends a message that follows a colon.
func clause(text string) string { return strings.TrimSuffix(text, ".") + "." }

func source(s pb.ClassSource) string {
	switch s {
	case pb.ClassSource_CLASS_SOURCE_APPLICATION:
		return "the application"
	case pb.ClassSource_CLASS_SOURCE_POD:
		return "the pod's annotation"
	case pb.ClassSource_CLASS_SOURCE_TENANT:
		return "the tenant"
	}
	return ""
}

// asYAML shows a JSON document as users would write it.
func asYAML(document string) (string, error) {
	text, err := yaml.JSONToYAML([]byte(document))
	return string(text), err
}
