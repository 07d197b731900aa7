package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placementctl/render"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/words"
)

func (s *session) auditCommand() *cobra.Command {
	var only, except []string
	request := &pb.AuditRequest{}
	command := &cobra.Command{
		Use:   "audit",
		Short: "Find the pods, applications, tenants and classes that have drifted from today's policy",
		Long: `Find what has drifted from today's policy, in every namespace unless -n names one.
-o wide puts each finding on one line. The kinds of finding are:

  ` + strings.Join(findingNames(), "\n  "),
		Example: `  placementctl audit
  placementctl audit -n tenant-acme --only pod-class-differs
  placementctl audit --except class-unused -o json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: s.run(func(ctx context.Context, _ []string) (err error) {
			if request.Kinds, err = findingKinds(only, except); err != nil {
				return err
			}
			if request.Namespace, err = s.connectIn(ctx, s.widest); err != nil {
				return err
			}
			return s.audit(ctx, request)
		}),
	}
	command.Flags().StringSliceVar(&only, "only", nil, "look for these kinds of finding alone")
	command.Flags().StringSliceVar(&except, "except", nil, "leave these kinds of finding out")
	command.Flags().BoolVar(&request.SkipPods, "skip-pods", false, "read no pods, for an answer at once")
	for _, flag := range []string{"only", "except"} {
		completeFlag(command, flag, cobra.FixedCompletions(findingNames(), cobra.ShellCompDirectiveNoFileComp))
	}
	return command
}

func (s *session) audit(ctx context.Context, request *pb.AuditRequest) error {
	s.print.Progress("Auditing")
	stream, err := s.Audit(ctx, request)
	if err != nil {
		return err
	}
	whole, found := &pb.AuditResponse{}, 0
	err = placement.Receive(stream, func(part *pb.AuditResponse) error {
		found, whole.PodsRead = found+len(part.GetFindings()), part.GetPodsRead()
		for _, finding := range part.GetFindings() {
			s.exitIf(true, Objected)
			s.exitIf(finding.GetKind() == pb.FindingKind_FINDING_KIND_POD_UNDECIDED, CouldNotTell)
		}
		if s.print.ForPrograms() {
			whole.Findings = append(whole.Findings, part.GetFindings()...)
		} else {
			s.print.Findings(part.GetFindings())
		}
		defer s.print.Progress("Auditing: %s read, %s", words.Count(whole.GetPodsRead(), "pod"), words.Count(found, "finding"))
		return s.print.Flush()
	})
	if err != nil {
		return err
	}
	return s.print.Answer(whole, func() { s.print.AuditTotals(request.GetNamespace(), found, whole.GetPodsRead()) })
}

// allFindingKinds leaves out the first value, which stands for none.
func allFindingKinds() (kinds []pb.FindingKind) {
	values := pb.FindingKind(0).Descriptor().Values()
	for i := 1; i < values.Len(); i++ {
		kinds = append(kinds, pb.FindingKind(values.Get(i).Number()))
	}
	return kinds
}

func findingNames() (names []string) {
	for _, kind := range allFindingKinds() {
		names = append(names, render.FindingName(kind))
	}
	return names
}

// findingKinds gives nil for all kinds, which include any that only a newer server knows.
func findingKinds(only, except []string) ([]pb.FindingKind, error) {
	named := slices.Concat(only, except)
	for _, name := range named {
		if !slices.Contains(findingNames(), name) {
			return nil, fmt.Errorf("%q is no kind of finding; use %s", name, words.Series(findingNames(), "or"))
		}
	}
	if len(named) == 0 {
		return nil, nil
	}
	kinds := slices.DeleteFunc(allFindingKinds(), func(kind pb.FindingKind) bool {
		name := render.FindingName(kind)
		return slices.Contains(except, name) || len(only) > 0 && !slices.Contains(only, name)
	})
	if len(kinds) == 0 {
		return nil, errors.New("--only and --except leave nothing to look for")
	}
	return kinds, nil
}
