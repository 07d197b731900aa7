package render

import (
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/words"
)

// Tally counts admission's answers.
type Tally struct{ Allowed, Refused, Undecided, Warnings int }

// Count makes a Tally.
func Count(results []*pb.CheckResult) (tally Tally) {
	for _, result := range results {
		tally.Warnings += len(result.GetWarnings())
		switch {
		case result.GetUndecided() != "":
			tally.Undecided++
		case result.GetAllowed():
			tally.Allowed++
		default:
			tally.Refused++
		}
	}
	return tally
}

// Check writes admission's answers, and their totals.
func (p *Printer) Check(results []*pb.CheckResult) {
	p.verdicts(results)
	tally := Count(results)
	totals := []string{number(int32(tally.Allowed)) + " allowed"}
	if tally.Refused > 0 {
		totals = append(totals, number(int32(tally.Refused))+" refused")
	}
	if tally.Undecided > 0 {
		totals = append(totals, number(int32(tally.Undecided))+" undecided")
	}
	if tally.Warnings > 0 {
		totals = append(totals, words.Count(tally.Warnings, "warning"))
	}
	p.Remark("%s: %s.", words.Count(len(results), "object"), strings.Join(totals, ", "))
}

// verdicts writes lines as a compiler does, which editors and CI systems turn into links.
func (p *Printer) verdicts(results []*pb.CheckResult) {
	for _, result := range results {
		object := strings.TrimSpace(result.GetObjectKind() + " " + result.GetName())
		say := func(verdict, message string) {
			if !strings.Contains(message, object) {
				message = object + ": " + message
			}
			p.line("%s: %s: %s", result.GetPosition(), verdict, message)
		}
		if result.GetUndecided() != "" {
			say("undecided", result.GetUndecided())
		}
		for _, violation := range result.GetViolations() {
			if field := violation.GetField(); !strings.Contains(violation.GetMessage(), field) {
				say("refused", violation.GetMessage()+" (at "+field+")")
			} else {
				say("refused", violation.GetMessage())
			}
		}
		for _, warning := range result.GetWarnings() {
			say("warning", warning)
		}
		switch class := result.GetSchedulingClass(); {
		case p.Format != Wide || !result.GetAllowed():
		case class == "":
			say("allowed", object)
		default:
			say("allowed", object+", with "+words.Class(class))
		}
	}
}
