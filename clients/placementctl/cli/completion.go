package cli

// Completes names in a shell, by asking the service.

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placementctl/render"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/printable"
)

// completionTimeout is about as long as anyone waits for the tab key.
const completionTimeout = 3 * time.Second

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // The flag's name is misspelt.
	}
}

func (s *session) completing(list func(ctx context.Context, args []string) ([]string, error)) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		s.stdinTaken, s.print = true, render.NewPrinter(io.Discard, io.Discard) // The terminal is the shell's.
		if s.connect(ctx) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		names, _ := list(ctx, args) // A failure leaves nothing to offer.
		return slices.DeleteFunc(names, func(name string) bool {
			return !strings.HasPrefix(name, typed) || printable.Line(name) != name
		}), cobra.ShellCompDirectiveNoFileComp
	}
}

func (s *session) tenantNames(ctx context.Context, _ []string) ([]string, error) {
	s.namespace = ""
	namespace, err := s.widest(ctx)
	if err != nil {
		return nil, err
	}
	tenants, err := placement.AllTenants(ctx, s, &pb.ListTenantsRequest{Namespace: namespace})
	return each(tenants, (*pb.Tenant).GetNamespace), err
}

func (s *session) classNames(ctx context.Context, _ []string) ([]string, error) {
	namespace, err := s.widest(ctx)
	if err != nil {
		return nil, err
	}
	classes, err := placement.AllClasses(ctx, s, &pb.ListClassesRequest{Namespace: namespace})
	return each(classes, (*pb.Class).GetName), err
}

func (s *session) applicationNames(ctx context.Context, args []string) ([]string, error) {
	namespace, err := s.one(ctx)
	if err != nil || len(args) > 0 && !strings.Contains(args[0], "/") { // After a kind comes a bare name.
		return nil, err
	}
	applications, err := placement.AllApplications(ctx, s, &pb.ListApplicationsRequest{Namespace: namespace})
	return each(applications, func(a *pb.Application) string { return render.Application(a.GetApplication()) }), err
}

func each[Item any](items []Item, name func(Item) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
