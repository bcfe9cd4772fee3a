package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli"
	"github.com/approval-gate/approval-gate/app/server/config"
)

// addReviewerFlag adds --reviewer, which sets into before the command runs.
func addReviewerFlag(cmd *cobra.Command, into **cli.Reviewer) {
	wanted := cmd.Flags().Bool("reviewer", false, "send what only the reviewer could pass to the model at APPROVAL_GATE_REVIEWER_URL")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if !*wanted {
			return nil
		}
		settings, err := config.Reviewer(os.Getenv)
		if err == nil {
			*into, err = cli.NewReviewer(settings, screenOn(cmd.ErrOrStderr()))
		}
		return err
	}
}
