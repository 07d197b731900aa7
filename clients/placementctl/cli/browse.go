package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

func (s *session) classesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "classes [NAME]",
		Aliases: []string{"class"},
		Short:   "List the classes and what each means, or describe one",
		Example: `  placementctl classes
  placementctl classes -n tenant-acme    # those that this tenant may use
  placementctl classes eu-west           # its users, and where its pods run`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: s.completing(s.classNames),
		RunE: s.run(func(ctx context.Context, args []string) error {
			namespace, err := s.connectIn(ctx, s.widest)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				s.print.Progress("Reading the class's pods")
				class, err := s.GetClass(ctx, &pb.GetClassRequest{Namespace: namespace, Name: args[0]})
				if err != nil {
					return err
				}
				return s.print.Answer(class, func() { s.print.Class(class) })
			}
			classes, err := placement.AllClasses(ctx, s, &pb.ListClassesRequest{Namespace: namespace})
			if err != nil {
				return err
			}
			return s.print.Answer(&pb.ListClassesResponse{Classes: classes, Total: int32(len(classes))}, func() { s.print.Classes(namespace, classes) })
		}),
	}
}

func (s *session) tenantsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tenants [NAMESPACE]",
		Aliases: []string{"tenant"},
		Short:   "Draw the tenant tree, with each policy and where it comes from",
		Example: `  placementctl tenants
  placementctl tenants tenant-acme    # this tenant and those below it`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: s.completing(s.tenantNames),
		RunE: s.run(func(ctx context.Context, args []string) error {
			if len(args) == 1 {
				if s.namespace != "" && s.namespace != args[0] {
					return errors.New("name the tenant once: as the argument, or with -n")
				}
				s.namespace = args[0]
			}
			namespace, err := s.connectIn(ctx, s.widest)
			if err != nil {
				return err
			}
			s.print.Progress("Listing tenants")
			tenants, err := placement.AllTenants(ctx, s, &pb.ListTenantsRequest{Namespace: namespace})
			if err != nil {
				return err
			}
			return s.print.Answer(&pb.ListTenantsResponse{Tenants: tenants, Total: int32(len(tenants))}, func() { s.print.Tenants(tenants) })
		}),
	}
}

func (s *session) applicationsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "applications [PART-OF-NAME]",
		Aliases: []string{"application", "apps", "app"},
		Short:   "List applications, with the class asked for and the class in effect",
		Example: `  placementctl applications -n tenant-acme
  placementctl applications -A db`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: s.run(func(ctx context.Context, args []string) error {
			namespace, err := s.connectIn(ctx, s.usual)
			if err != nil {
				return err
			}
			request := &pb.ListApplicationsRequest{Namespace: namespace}
			if len(args) == 1 {
				request.Search = args[0]
			}
			s.print.Progress("Listing applications")
			applications, err := placement.AllApplications(ctx, s, request)
			if err != nil {
				return err
			}
			return s.print.Answer(&pb.ListApplicationsResponse{Applications: applications, Total: int32(len(applications))},
				func() { s.print.Applications(namespace, applications) })
		}),
	}
}
