package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli/doctor"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/setup"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor OWNER/REPO",
		Short: "Check that a repository is really gated, and say how to fix what is not",
		Long: `Check the App's permissions and events, the contract, the owners, and that the
check is required and pinned to the App. It takes the settings of serve, and only reads.

Exit status: 0 if nothing must be fixed, 1 if something must, 2 if it could not find out.`,
		Example:           "  approval-gate doctor acme/shop",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := config.Load(os.Getenv)
			if err != nil {
				return err
			}
			if settings.App.AppID == 0 {
				return errors.New(findings.NoApp)
			}
			app, err := github.NewApp(settings.GitHub())
			if err != nil {
				return err
			}
			report, unfinished := doctor.Examine(cmd.Context(),
				doctor.Config{App: app, WebURL: settings.App.WebURL, HookURL: setup.HookURL(settings.PublicURL), Reviewer: settings.Reviewer}, args[0])
			return blockedUnless(report.Problems() == 0, errors.Join(unfinished, report.Print(cmd.OutOrStdout())))
		},
	}
}
