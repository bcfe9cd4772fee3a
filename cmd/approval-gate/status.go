package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli/status"
	"github.com/approval-gate/approval-gate/templates/agent"
)

type statusOptions struct {
	githubFlags

	wait, json, mine, all bool
	timeout               time.Duration
}

func statusCommand() *cobra.Command {
	var options statusOptions
	cmd := &cobra.Command{
		Use:   "status [PR]",
		Short: "Show a pull request's verdict and decisions",
		Long: `Reads the App's check from GitHub with GH_TOKEN. PR is a number, OWNER/NAME#NUMBER or a
URL; without it, the current branch's pull request is meant.

Exit status: 0 may merge, 1 needs a person or is blocked, 2 could not tell.`,
		Example: "  approval-gate status --wait --timeout 30m\n  approval-gate status acme/shop#12 --json\n  approval-gate status --mine",
		Args:    cobra.MaximumNArgs(1),
		RunE:    options.run,
	}
	options.addTo(cmd)
	cmd.Flags().BoolVar(&options.wait, "wait", false, "wait until it may merge, or its author has something to do")
	cmd.Flags().DurationVar(&options.timeout, "timeout", 0, "wait, but for no longer than this")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	cmd.Flags().BoolVar(&options.mine, "mine", false, "list the decisions that wait for you in this repository; outside a clone, in all")
	cmd.Flags().BoolVar(&options.all, "all", false, "with --mine, cover every repository that you can write to")
	cmd.MarkFlagsMutuallyExclusive("all", "repo")
	cmd.MarkFlagsMutuallyExclusive("mine", "wait")
	cmd.MarkFlagsMutuallyExclusive("mine", "timeout")
	return cmd
}

func (o *statusOptions) run(cmd *cobra.Command, args []string) error {
	switch {
	case o.mine && len(args) > 0:
		return errors.New("--mine takes no pull request; name a repository with --repo")
	case o.all && !o.mine:
		return errors.New("--all goes with --mine")
	case o.timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	config, err := o.config()
	if err != nil {
		return err
	}
	client, err := status.New(config)
	if err != nil {
		return err
	}
	if o.mine {
		return o.listMine(cmd, client)
	}
	found, err := o.read(cmd, client, strings.Join(args, ""))
	if err != nil {
		return err
	}
	if o.json {
		return blockedUnless(found.MayMerge, json.NewEncoder(cmd.OutOrStdout()).Encode(found))
	}
	return blockedUnless(found.MayMerge, found.Print(cmd.OutOrStdout()))
}

func (o *statusOptions) read(cmd *cobra.Command, client *status.Client, pull string) (agent.Status, error) {
	ctx := cmd.Context()
	target, err := client.Find(ctx, pull)
	switch {
	case err != nil:
		return agent.Status{}, err
	case o.timeout > 0:
		var stop func()
		ctx, stop = context.WithTimeout(ctx, o.timeout)
		defer stop()
	case !o.wait:
		return client.Read(ctx, target)
	}
	shown := ""
	return client.Wait(ctx, target, "", func(current agent.Status) {
		if line := current.Line(); line != shown {
			shown = line
			cmd.PrintErrln(line)
		}
	})
}

func (o *statusOptions) listMine(cmd *cobra.Command, client *status.Client) error {
	inbox, err := client.Mine(cmd.Context(), o.all)
	switch {
	case err != nil && len(inbox.Pulls) == 0:
		return err
	case o.json:
		return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(inbox.Pulls))
	}
	return errors.Join(err, inbox.Print(cmd.OutOrStdout()))
}
