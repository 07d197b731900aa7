package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/clients/placementctl/render"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
)

func (s *session) checkCommand() *cobra.Command {
	var paths []string
	var strict bool
	command := &cobra.Command{
		Use:   "check -f FILES",
		Short: "Say what admission would answer to some manifests, with file and line",
		Long: `Say what admission would answer to some manifests, which count as applied together.

They are applied to the cluster at --server or in --manifests, or with neither, stand alone.
A file that is also under --manifests counts as new. -o wide lists the allowed objects too.`,
		Example: `  placementctl check -f apps/
  placementctl check -f apps/ --manifests cluster/
  helm template ./chart | placementctl check -f - -n tenant-acme`,
		SuggestFor: []string{"validate", "lint"},
		RunE: s.run(func(ctx context.Context, args []string) error {
			return s.check(ctx, append(paths, args...), strict) // The shell turns -f *.yaml into arguments.
		}),
	}
	addFileFlags(command, &paths)
	command.Flags().BoolVar(&strict, "warnings-as-errors", false, "exit with 1 on a warning too")
	return command
}

func (s *session) check(ctx context.Context, paths []string, strict bool) error {
	if len(paths) == 0 {
		return errors.New("name the files to check with -f")
	}
	documents, err := s.read(paths)
	if err != nil {
		return err
	}
	if err := s.connectWithout(ctx, documents); err != nil {
		return err
	}
	request := &pb.CheckRequest{Manifests: toManifests(documents)}
	if request.Namespace, err = s.widest(ctx); err != nil {
		return err
	}
	request.Namespace = cmp.Or(request.GetNamespace(), s.contextNamespace())
	if err := s.fits(request); err != nil {
		return err
	}
	s.print.Progress("Checking")
	answer, err := s.Check(ctx, request)
	if err != nil {
		return err
	}
	if !s.isRemote() && len(s.manifests) == 0 {
		doubtMissingNamespaces(answer.GetResults())
	}
	if !s.isRemote() && !slices.ContainsFunc(slices.Concat(s.cluster, documents), isNode) {
		forgetNodes(answer.GetResults())
	}
	tally := s.judge(answer.GetResults())
	s.exitIf(strict && tally.Warnings > 0, Objected)
	return s.print.Answer(answer, func() { s.print.Check(answer.GetResults()) })
}

// doubtMissingNamespaces is for files that are checked on their own: a cluster may well have what they lack.
func doubtMissingNamespaces(results []*pb.CheckResult) {
	for _, result := range results {
		if v := result.GetViolations(); len(v) == 1 && v[0].GetField() == "metadata.namespace" && v[0].GetType() == string(field.ErrorTypeNotFound) {
			result.Violations = nil
			result.Undecided = "namespace " + result.GetNamespace() + " is not in the files, so its policy is unknown; add it, or give --server or --manifests"
		}
	}
}

func isNode(document files.Document) bool {
	return state.KindOf(document.APIVersion, document.Kind) == state.Nodes
}

// forgetNodes is for files with no Node, as in most repositories: they say nothing of which nodes match.
func forgetNodes(results []*pb.CheckResult) {
	for _, result := range results {
		result.Warnings = slices.DeleteFunc(result.Warnings, func(warning string) bool { return strings.HasSuffix(warning, rules.NoNodeMatches) })
	}
}

// connectWithout keeps the files under check out of --manifests. Each of their objects would
// otherwise be an update that changes nothing, which admission always allows.
func (s *session) connectWithout(ctx context.Context, checked []files.Document) error {
	switch {
	case s.isRemote():
		return s.connect(ctx)
	case len(s.manifests) == 0:
		return s.serve(ctx, nil)
	}
	cluster, err := s.read(s.manifests)
	if err != nil {
		return err
	}
	return s.serve(ctx, slices.DeleteFunc(cluster, fromSameFiles(checked)))
}

// judge sets the exit status by admission's answers.
func (s *session) judge(results []*pb.CheckResult) render.Tally {
	tally := render.Count(results)
	s.exitIf(tally.Refused > 0, Objected)
	s.exitIf(tally.Undecided > 0, CouldNotTell)
	return tally
}
