package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func runLedgerCommand(t *testing.T, line string, input ...string) (string, error) {
	t.Helper()
	return runWithInput(t.Context(), line, strings.NewReader(strings.Join(input, "")))
}

func runWithInput(ctx context.Context, line string, input io.Reader) (string, error) {
	var out strings.Builder
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(ledgerCommands()...)
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetIn(input)
	root.SetArgs(strings.Fields(line))
	err := root.ExecuteContext(ctx)
	return out.String(), err
}

func TestVerifyReadsTheDatabaseWhenNobodyWritesToItsInput(t *testing.T) {
	location := storetest.SQLite(t)
	storetest.Open(t, location)
	t.Setenv("APPROVAL_GATE_DATABASE", location)
	silent, _ := io.Pipe()
	defer silent.Close()

	out, err := runWithInput(t.Context(), "audit verify", silent)
	require.NoError(t, err)
	assert.Contains(t, out, "so the database is verified")
}

func TestVerifyCanBeInterruptedWhileItWaitsForAnExport(t *testing.T) {
	t.Parallel()
	silent, _ := io.Pipe()
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := runWithInput(ctx, "audit verify --file -", silent)
	require.ErrorIs(t, err, context.Canceled)
}

func TestLedgerCommands(t *testing.T) {
	storetest.Both(t, func(t *testing.T, location string) {
		db, ctx := storetest.Open(t, location), t.Context()
		if db.Shared {
			location += "&default_transaction_read_only=on"
		}
		t.Setenv("APPROVAL_GATE_DATABASE", location)
		var hash string
		require.NoError(t, db.Write(ctx, func(tx *store.Tx) (err error) {
			require.NoError(t, tx.SaveRepository(ctx, store.Repository{ID: 1, Owner: "acme", Name: "shop"}))
			hash, err = ledger.Append(ctx, tx.SQL, []ledger.Entry{
				{At: time.Now(), RepositoryID: 1, Title: "first", Event: decision.Event{Kind: decision.EventMerged, Outcome: pr.AutoApproved}},
				{At: time.Now(), RepositoryID: 2, Title: "second", Event: decision.Event{Kind: decision.EventBypassed}},
			})
			return err
		}))
		for line, want := range map[string]string{
			"audit":                               `^\{"seq":1,.*"first".*\}\n\{"seq":2,.*"hash":"` + hash + `"\}\n$`,
			"audit --repo ACME/shop --format CSV": `^\x{FEFF}seq,at,.*\n1,.*,first,.*\n$`,
			"audit --kind bypassed --since 2d":    `^\{"seq":2,.*\n$`,
			"audit --person nobody":               `^$`,
			"audit verify " + hash[:12]:           `^The ledger is intact: 2 entries`,
			"db copy --to " + storetest.SQLite(t): `(?s)^Copied \d+ rows.*intact: 2 entries.\nLast hash: ` + hash,
			"report":                              `unattended +1 +50%`,
			"report --json --repo acme/shop":      `"merges":\{"unattended":1,"approved":0,"break_glass":0,"bypassed":0\}`,
			"report --json --until 2020-01-31":    `"since":"2020-01-02T00:00:00Z".*"timeline":\[\].*"suggestions":\[\]`,
		} {
			out, err := runLedgerCommand(t, line)
			require.NoError(t, err, line)
			assert.Regexp(t, want, out, line)
		}
		for line, want := range map[string]string{
			"audit --repo acme/typo":              `knows no repository "acme/typo"`,
			"audit --format xml":                  `format "xml" is not one of`,
			"db copy":                             `--to: give a postgres:// URL`,
			"db copy --to mysql://localhost/gate": `--to: give a postgres:// URL`,
			"db cpy":                              `unknown command "cpy"`,
			"db copy --to " + strings.Split(location, "&default")[0]: `it is not empty`,
			"audit verfy":         `unknown command "verfy"`,
			"report --since soon": `since "soon" is neither a date`,
		} {
			_, err := runLedgerCommand(t, line)
			require.ErrorContains(t, err, want, line)
		}
		out, err := runLedgerCommand(t, "audit verify "+strings.Repeat("0", 64))
		require.ErrorIs(t, err, errBlocked)
		assert.Contains(t, out, "cut off")

		export, err := runLedgerCommand(t, "audit --kind all-merges")
		require.NoError(t, err)
		out, err = runLedgerCommand(t, "audit verify", strings.Replace(export, "second", "other", 1))
		require.ErrorIs(t, err, errBlocked, "what is piped in is verified, and not the database")
		assert.Contains(t, out, "Entry 2 was changed")

		t.Setenv("APPROVAL_GATE_DATABASE", "absent.db")
		file := filepath.Join(t.TempDir(), "audit.jsonl")
		require.NoError(t, os.WriteFile(file, []byte(export), 0o600))
		for _, line := range []string{"audit verify --file -", "audit verify --complete --file " + file + " " + hash} {
			out, err = runLedgerCommand(t, line, export)
			require.NoError(t, err, line)
			assert.Contains(t, out, "complete from entry 1 to entry 2")
		}
		_, err = runLedgerCommand(t, "audit verify "+file)
		require.ErrorContains(t, err, "name an export with --file")
	})
}

func TestLedgerCommandsNeverMakeADatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("APPROVAL_GATE_DATABASE", "")
	_, err := runLedgerCommand(t, "audit verify")
	require.ErrorIs(t, err, os.ErrNotExist)
	require.ErrorContains(t, err, "approval-gate.db")
	assert.NoFileExists(t, "approval-gate.db")

	empty := filepath.Join(t.TempDir(), "empty.db")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	t.Setenv("APPROVAL_GATE_DATABASE", empty)
	_, err = runLedgerCommand(t, "audit verify")
	require.ErrorContains(t, err, "no ledger of approval-gate can be read there")
}
