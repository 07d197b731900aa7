// Package cli is placementctl's commands.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cozystack/placement/clients/placementctl/render"
	"github.com/cozystack/placement/services/platform/version"
)

// The exit statuses. Where several apply, the highest is given.
const (
	Clean        = 0
	Objected     = 1
	CouldNotTell = 2
)

// session is one run of the program.
type session struct {
	backend
	scope
	timeout time.Duration

	stdin      io.Reader
	stdinTaken bool
	print      *render.Printer
	exit       int
}

// Run runs a command line, and gives its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, end := context.WithCancel(ctx)
	defer end()
	s := &session{stdin: stdin, print: render.NewPrinter(stdout, stderr)}
	root := s.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if err := cmp.Or(root.ExecuteContext(ctx), s.print.Close()); err != nil {
		s.print.Remark("error: %s", describe(err))
		return CouldNotTell
	}
	return s.exit
}

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "placementctl",
		Short: "Explain, audit, preview and check where pods may run",
		Long: `Explain, audit, preview and check where pods may run.

Every command asks placementd at --server, or works with no server on --manifests.
Exit status: 0 clean, 1 refused or findings, 2 could not tell.`,
		Example: `  placementctl --manifests deploy/examples tenants
  placementctl --server placement.example.com:443 audit`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())
	})
	root.SetUsageTemplate(root.UsageTemplate() + "Use \"placementctl options\" for the flags that set credentials, TLS and the rules.\n")

	flags := root.PersistentFlags()
	flags.StringVarP(&s.namespace, "namespace", "n", "", "the tenant to ask about")
	flags.BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "ask about every tenant")
	flags.VarP(&s.print.Format, "output", "o", "json, yaml or wide")
	root.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")

	// As with kubectl, the flags that are set once would crowd each command's own out of its help.
	options := pflag.NewFlagSet("options", pflag.ContinueOnError)
	options.BoolVar(&s.print.NoHeaders, "no-headers", false, "leave out the header of a list")
	options.DurationVar(&s.timeout, "request-timeout", 0, "give up after this long, such as 30s; 0 waits for the service's own limit")
	s.addBackendFlags(options)
	optionsHelp := options.FlagUsages()
	options.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "server" && flag.Name != "manifests" })
	flags.AddFlagSet(options)
	root.MarkFlagsMutuallyExclusive("server", "manifests")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Look around:", s.classesCommand(), s.tenantsCommand(), s.applicationsCommand(), s.resolveCommand())
	group("Find out what is wrong:", s.explainCommand(), s.auditCommand(), s.statusCommand())
	group("Before a change:", s.previewCommand(), s.checkCommand())
	root.AddCommand(s.versionCommand(), &cobra.Command{
		Use: "options", Short: "List the flags that every command takes", Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) { command.Print(optionsHelp) },
	})
	completeFlag(root, "namespace", s.completing(s.tenantNames))
	completeFlag(root, "output", cobra.FixedCompletions(render.Formats, cobra.ShellCompDirectiveNoFileComp))
	return root
}

// run makes a command of work, within --request-timeout.
func (s *session) run(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if s.timeout == 0 {
			return work(command.Context(), args)
		}
		ctx, cancel := context.WithTimeout(command.Context(), s.timeout)
		defer cancel()
		return work(ctx, args)
	}
}

// exitIf raises the exit status.
func (s *session) exitIf(condition bool, status int) {
	if condition {
		s.exit = max(s.exit, status)
	}
}
