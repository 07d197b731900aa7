// Command placementctl explains, audits, previews and checks where pods may run.
package main

import (
	"context"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/cozystack/placement/clients/placementctl/cli"
	"github.com/cozystack/placement/clients/placementctl/offline"
)

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // Reading YAML makes far more garbage than it keeps.
	}
	slog.SetDefault(offline.Logger(os.Stderr))
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
