package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
)

func ledgerCommands() []*cobra.Command {
	return []*cobra.Command{auditCommand(), reportCommand(), dbCommand()}
}

func auditCommand() *cobra.Command {
	var query ledgerQuery
	var formatName string
	command := &cobra.Command{
		Use:     "audit",
		Short:   "Print the ledger in APPROVAL_GATE_DATABASE, oldest entry first",
		Example: "  approval-gate audit --repo acme/shop --kind no_owner_approved --since 30d --format csv",
		Args:    cobra.NoArgs,
		RunE: query.run(func(command *cobra.Command, reader ledger.Reader, filter ledger.Filter) error {
			format, err := ledger.ParseFormat(formatName)
			if err != nil {
				return err
			}
			return reader.Export(command.Context(), command.OutOrStdout(), filter, format)
		}),
	}
	query.addFlags(command)
	flags := command.Flags()
	flags.StringVar(&formatName, "format", string(ledger.JSONLines), "jsonl or csv")
	flags.StringVar(&query.Pull, "pull", "", "only the pull request with this `NUMBER`")
	flags.StringVar(&query.Person, "person", "", "only what this `LOGIN` did, and pull requests they opened")
	flags.StringVar(&query.Risk, "risk", "", fmt.Sprint("only this `RISK`, one of ", ledger.Risks()))
	flags.StringVar(&query.Kind, "kind", "", fmt.Sprint("only this `KIND` of entry, one of ", ledger.Kinds()))
	command.AddCommand(verifyCommand())
	return command
}

func reportCommand() *cobra.Command {
	var query ledgerQuery
	var asJSON bool
	command := &cobra.Command{
		Use:   "report",
		Short: "Show approval rates, waiting times and suggested contract changes",
		Long:  "Sums the ledger in APPROVAL_GATE_DATABASE, over the last 30 days unless told otherwise.",
		Args:  cobra.NoArgs,
		RunE: query.run(func(command *cobra.Command, reader ledger.Reader, filter ledger.Filter) error {
			report, err := reader.Report(command.Context(), filter.Repositories, filter.Period, time.Now())
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(report)
			}
			return report.Print(command.OutOrStdout())
		}),
	}
	query.addFlags(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// ledgerQuery holds the flags that select entries.
type ledgerQuery struct {
	ledger.TypedFilter

	repository string
}

func (q *ledgerQuery) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&q.repository, "repo", "", "only the repository `OWNER/NAME`")
	flags.StringVar(&q.Since, "since", "", "the first `DAY` in UTC, such as 2027-01-31, or 7d for the last seven")
	flags.StringVar(&q.Until, "until", "", "the last `DAY` in UTC")
}

func (q *ledgerQuery) run(use func(*cobra.Command, ledger.Reader, ledger.Filter) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, _ []string) error {
		filter, err := q.Filter(nil, time.Now())
		if err != nil {
			return err
		}
		db, err := openLedger(command)
		if err != nil {
			return err
		}
		defer func() { _ = db.Close() }()
		reader := ledger.Reader{DB: db.Reader}
		if q.repository == "" {
			filter.Repositories, err = reader.Repositories(command.Context())
		} else {
			filter.Repositories, err = db.RepositoriesNamed(command.Context(), q.repository)
		}
		if err != nil {
			return err
		}
		return use(command, reader, filter)
	}
}

func openLedger(command *cobra.Command) (*store.DB, error) {
	location, err := config.Database(os.Getenv)
	if err != nil {
		return nil, err
	}
	db, err := store.OpenToRead(command.Context(), location)
	if err != nil {
		return nil, fmt.Errorf("APPROVAL_GATE_DATABASE: %w", err)
	}
	return db, nil
}
