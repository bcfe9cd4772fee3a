// Command approval-gate is the GitHub App's server and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
)

// exitError ends a command that has already said all it has to say.
type exitError int

const (
	errBlocked exitError = 1 // needs a person, is blocked, or is invalid
	errFailed  exitError = 2 // the command could not do its job
)

func (s exitError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	understood := false
	root := &cobra.Command{
		Use:              "approval-gate",
		Short:            "Pass harmless pull requests, and ask a code owner about the rest",
		Version:          buildVersion(),
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { understood = true },
	}
	root.AddCommand(slices.Concat(
		demoCommands(), serveCommands(), localCommands(), agentCommands(), ledgerCommands(),
	)...)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "approval-gate:", err)
	if !understood {
		fmt.Fprintf(os.Stderr, "Usage: %s\nRun %s --help for more.\n", cmd.UseLine(), cmd.CommandPath())
	}
	return int(errFailed)
}
