package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

func (s *session) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain (pod NAME | KIND/NAME)",
		Short: "Tell how a pod or an application comes by its class, and where that lets it run",
		Long: `Tell how a pod or an application comes by its class, and where that lets it run.
For a Pending pod, name the likely cause. -o wide adds the merged constraints as a pod spec.`,
		Example: `  placementctl explain pod postgres-db-1 -n tenant-acme
  placementctl explain Postgres/db -n tenant-acme`,
		SuggestFor:        []string{"describe", "why"},
		ValidArgsFunction: s.completing(s.applicationNames),
		RunE:              s.run(s.explain),
	}
}

func (s *session) explain(ctx context.Context, args []string) error {
	objects, err := parseObjects(args)
	if err != nil {
		return err
	}
	if len(objects) != 1 {
		return errors.New("name one pod or one application, such as 'pod postgres-db-1' or Postgres/db")
	}
	o := objects[0]
	if command, elsewhere := map[string]string{names.ClassKind: "classes", namespaceKind: "tenants"}[o.kind]; elsewhere {
		return fmt.Errorf("explain takes a pod or an application; see 'placementctl %s %s'", command, o.name)
	}
	request := &pb.ExplainRequest{}
	if request.Namespace, err = s.connectIn(ctx, s.one); err != nil {
		return err
	}
	if o.kind == podKind {
		request.Pod = o.name
	} else if request.Application, err = s.application(ctx, request.GetNamespace(), o); err != nil {
		return err
	}
	answer, err := s.Explain(ctx, request)
	if err != nil {
		return err
	}
	return s.print.Answer(answer, func() { s.print.Explanation(request, answer) })
}
