package main

import (
	"context"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/demo"
)

func demoCommand() *cobra.Command {
	var options demo.Options
	var script bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Try the App against a simulated GitHub, with no account",
		Long: `Run the real server against a simulated GitHub, with a page on which you play
author and owner. It needs no account and no network, and keeps nothing.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.History, options.Version = !script, buildVersion()
			// Warnings are for an operator, such as the next step of the set-up.
			options.Log = zerolog.New(cmd.ErrOrStderr()).Level(zerolog.ErrorLevel)
			return demo.Run(cmd.Context(), options, func(ctx context.Context, running *demo.Demo) error {
				if script {
					return running.Tell(ctx, cmd.OutOrStdout())
				}
				return running.Host(ctx, cmd.OutOrStdout())
			})
		},
	}
	command.Flags().StringVar(&options.Addr, "addr", "127.0.0.1:0", "address to listen on; port 0 picks a free one")
	command.Flags().BoolVar(&script, "script", false, "play the story in the terminal, and fail if a step goes wrong")
	return command
}
