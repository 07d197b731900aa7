package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

func (s *session) resolveCommand() *cobra.Command {
	var class string
	command := &cobra.Command{
		Use:   "resolve [KIND/NAME...]",
		Short: "Say which class an application's new pods get",
		Long: `Say which class an application's new pods get, or with no application, a plain pod.
With --class, the exit status is 1 if admission would refuse the application that class.`,
		Example: `  placementctl resolve -n tenant-acme
  placementctl resolve -n tenant-acme Postgres/db Redis/cache
  placementctl resolve -n tenant-acme Postgres/reports --class gpu`,
		ValidArgsFunction: s.completing(s.applicationNames),
		RunE:              s.run(func(ctx context.Context, args []string) error { return s.resolve(ctx, args, class) }),
	}
	command.Flags().StringVar(&class, "class", "", "answer as if the application asked for this class; it need not exist yet")
	completeFlag(command, "class", s.completing(s.classNames))
	return command
}

func (s *session) resolve(ctx context.Context, args []string, class string) error {
	objects, err := parseObjects(args)
	if err != nil {
		return err
	}
	if class != "" && len(objects) == 0 {
		return errors.New("--class needs the application that would ask for it, such as Postgres/db")
	}
	namespace, err := s.connectIn(ctx, s.one)
	if err != nil {
		return err
	}
	batch := &pb.BatchApplicationsRequest{}
	for _, o := range objects {
		if o.kind == podKind {
			return fmt.Errorf("a pod has its class already; see 'placementctl explain pod %s -n %s'", o.name, namespace)
		}
		application, err := s.application(ctx, namespace, o)
		if err != nil {
			return err
		}
		batch.Resolve = append(batch.Resolve, &pb.ResolveClassRequest{Namespace: namespace, Application: application, SchedulingClass: class})
		if class != "" {
			batch.Validate = append(batch.Validate, &pb.ValidateApplicationRequest{Namespace: namespace, Application: application, SchedulingClass: class})
		}
	}
	if len(objects) == 0 {
		batch.Resolve = []*pb.ResolveClassRequest{{Namespace: namespace}}
	}
	answers, err := s.BatchApplications(ctx, batch)
	if err != nil {
		return err
	}
	var answer proto.Message = answers
	if len(objects) < 2 { // As with kubectl get, one name gives one object.
		answer = answers.GetResolved()[0]
	}
	err = s.print.Answer(answer, func() { s.print.Resolved(batch.GetResolve(), answers.GetResolved()) })
	for _, verdict := range answers.GetValidated() {
		s.exitIf(!verdict.GetAllowed(), Objected)
		for _, violation := range verdict.GetViolations() {
			s.print.Remark("Refused: %s", violation.GetMessage())
		}
	}
	return err
}
