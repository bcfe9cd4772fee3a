package main

import (
	"os"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the GitHub App",
		Long: `Run the GitHub App. With no credentials, print a link that creates one.

Settings come from the environment; docs/operations.md lists them all.
  GITHUB_APP_INTEGRATION_ID   the App's id
  GITHUB_APP_PRIVATE_KEY      its private key (or GITHUB_APP_PRIVATE_KEY_FILE)
  GITHUB_APP_WEBHOOK_SECRET   its webhook secret (or GITHUB_APP_WEBHOOK_SECRET_FILE)
  APPROVAL_GATE_ADDR          where to listen (default :8080)
  APPROVAL_GATE_PUBLIC_URL    where GitHub and browsers reach this server
  APPROVAL_GATE_DATABASE      a file or a postgres:// URL (default approval-gate.db)`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.Load(os.Getenv)
			if err != nil {
				return err
			}
			log := zerolog.New(cmd.ErrOrStderr()).Level(settings.LogLevel).With().Timestamp().Logger()
			return server.Serve(cmd.Context(), settings, server.Options{Version: buildVersion(), Log: log}, cmd.OutOrStdout())
		},
	}
}
