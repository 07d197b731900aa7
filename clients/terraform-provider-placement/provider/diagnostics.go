package provider

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/printable"
)

// failed reports an error, if there is one.
func failed(diagnostics *diag.Diagnostics, summary string, err error) bool {
	if err == nil {
		return false
	}
	if _, isConflict := errors.AsType[fields.Conflicts](err); isConflict {
		summary += ": conflict with another manager"
	}
	diagnostics.AddError(printable.Line(summary), printable.Lines(placement.Describe(err)))
	return true
}

// warn shows some sentences as one warning, if there are any.
func warn(diagnostics *diag.Diagnostics, summary string, sentences ...string) {
	if len(sentences) > 0 {
		diagnostics.AddWarning(printable.Line(summary), printable.Lines(strings.Join(sentences, "\n")))
	}
}

// refusal gives the service's reasons as an error, or nil if it has none.
func refusal(violations []*pb.Violation) error {
	var reasons []error
	for _, violation := range violations {
		reasons = append(reasons, errors.New(violation.GetMessage()))
	}
	return errors.Join(reasons...)
}

// advised adds what a Terraform user can do about an error.
func advised(err error, advice string) error { return fmt.Errorf("%w\n\n%s", err, advice) }
