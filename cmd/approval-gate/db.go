package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/templates/audit"
)

func dbCommand() *cobra.Command {
	var to string
	copyCommand := &cobra.Command{
		Use:   "copy --to URL",
		Short: "Copy everything in APPROVAL_GATE_DATABASE into an empty database",
		Long: "Copies approvals, the ledger and unfinished work into an empty database of either engine, and verifies the copy.\n" +
			"Stop the server first. The source is only read.",
		Example: "  approval-gate db copy --to postgres://gate@localhost/gate",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return copyDatabase(command, strings.TrimSpace(to)) },
	}
	copyCommand.Flags().StringVar(&to, "to", "", "a postgres:// `URL`, or the path of an SQLite file")
	command := &cobra.Command{
		Use: "db", Short: "Move to another database", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(copyCommand)
	return command
}

func copyDatabase(command *cobra.Command, to string) error {
	// It must be something that APPROVAL_GATE_DATABASE can be set to.
	asSetting := map[string]string{"APPROVAL_GATE_DATABASE": to}
	if _, err := config.Database(func(name string) string { return asSetting[name] }); err != nil || to == "" {
		return errors.New("--to: give a postgres:// URL, or a file path for SQLite")
	}
	ctx := command.Context()
	source, err := openLedger(command)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	copied, err := source.CopyTo(ctx, to)
	if err != nil {
		return err
	}
	target, err := store.OpenToRead(ctx, to)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	result := audit.Copy{Tables: copied.Tables, Rows: copied.Rows, Credentials: savedCredentials()}
	if result.Ledger, err = (ledger.Reader{DB: target.Reader}).Verify(ctx); err != nil {
		return err
	}
	return blockedUnless(result.Ledger.Fault == "", result.Print(command.OutOrStdout()))
}

// savedCredentials returns the file of a one-click App, whose default place moves with the database.
func savedCredentials() string {
	settings, _ := config.Load(os.Getenv) // Only the file's path is needed, and that is always set.
	path, err := filepath.Abs(settings.CredentialsFile)
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return ""
	}
	return path
}
