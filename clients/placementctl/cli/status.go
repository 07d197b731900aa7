package cli

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/version"
)

func (s *session) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "status",
		Short:             "Show whether the service is ready, and who it takes you for",
		Long:              "Show one replica's readiness and caches, and who it takes you for. The exit status is 1 if it is not ready.",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: s.run(func(ctx context.Context, _ []string) error {
			status, err := s.status(ctx)
			if err != nil {
				return err
			}
			s.exitIf(!status.GetReady(), Objected)
			return s.print.Answer(status, func() { s.print.Status(status) })
		}),
	}
}

// status reaches a stale replica too, which other calls keep away from.
func (s *session) status(ctx context.Context) (*pb.GetStatusResponse, error) {
	if err := s.connect(ctx, grpc.WithDisableHealthCheck()); err != nil {
		return nil, err
	}
	return s.GetStatus(ctx, &pb.GetStatusRequest{})
}

func (s *session) versionCommand() *cobra.Command {
	var clientOnly bool
	command := &cobra.Command{
		Use:               "version",
		Short:             "Print the version of placementctl, and of the server if one is set",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: s.run(func(ctx context.Context, _ []string) error {
			var status *pb.GetStatusResponse
			var unreachable error
			if s.isRemote() && !clientOnly {
				status, unreachable = s.status(ctx)
			}
			if err := s.printVersions(version.String(), status.GetVersion()); err != nil {
				return err
			}
			return unreachable
		}),
	}
	command.Flags().BoolVar(&clientOnly, "client", false, "do not ask the server")
	return command
}

func (s *session) printVersions(client, server string) error {
	if !s.print.ForPrograms() {
		s.print.Versions(client, server)
		return nil
	}
	versions, err := json.Marshal(struct {
		Client string `json:"clientVersion"`
		Server string `json:"serverVersion,omitempty"`
	}{client, server})
	if err != nil {
		return err
	}
	return s.print.Data(versions)
}
