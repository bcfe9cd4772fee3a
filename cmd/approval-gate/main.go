// Command approval-gate is the GitHub App's server and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli"
)

// errBlocked ends, with exit status 1, a command that has already said what needs a person, is blocked, or is invalid.
var errBlocked = errors.New("blocked")

// version is set by the release build.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	understood := false
	root := &cobra.Command{
		Use:           "approval-gate",
		Short:         "Pass harmless pull requests, and ask a code owner about the rest",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			understood = true
			return refuseEmptyFlags(cmd)
		},
	}
	root.AddCommand(demoCommand(), serveCommand(), doctorCommand())
	root.AddCommand(initCommand(), validateCommand(), checkCommand(), replayCommand())
	root.AddCommand(statusCommand(), mcpCommand(), hookCommand())
	root.AddCommand(ledgerCommands()...)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errBlocked):
		return 1
	}
	if invalid, ok := errors.AsType[cli.InvalidContractError](err); ok {
		err = errors.Join(err, screenOn(os.Stderr).Problems(invalid.Path, invalid.Problems))
	}
	fmt.Fprintln(os.Stderr, "approval-gate:", err)
	if !understood {
		fmt.Fprintf(os.Stderr, "Usage: %s\nRun %s --help for more.\n", cmd.UseLine(), cmd.CommandPath())
	}
	return 2
}
