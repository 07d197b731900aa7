package site

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/api/validate/content"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// readForm parses a posted form whose one long field may hold limit bytes.
func (v *visit) readForm(field string, limit int) error {
	// A browser sends a line break as six bytes, and no other byte as more.
	const growth, otherFields = len("%0D%0A"), 8 << 10
	r := v.Request
	r.Body = http.MaxBytesReader(v.Response, r.Body, int64(growth*limit+otherFields))
	err := r.ParseForm()
	text := r.PostForm.Get(field)
	if _, cutOff := errors.AsType[*http.MaxBytesError](err); cutOff || len(text)-strings.Count(text, "\r\n") > limit {
		return status.Errorf(codes.OutOfRange, "the %s is longer than %s KiB", field, number(int32(limit>>10)))
	}
	if err != nil {
		return invalid("the form could not be read: %v", err)
	}
	return nil
}

var kindPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// parseApplication reads "Postgres/db". It is strict because the words end up in a command.
func parseApplication(text string) (*pb.ApplicationRef, error) {
	kind, name, _ := strings.Cut(text, "/")
	if !kindPattern.MatchString(kind) || !isObjectName(name) {
		return nil, invalid("%q does not name an application; write its kind and name, as in Postgres/db", text)
	}
	return &pb.ApplicationRef{Kind: kind, Name: name}, nil
}

func isObjectName(name string) bool { return len(content.IsDNS1123Subdomain(name)) == 0 }
