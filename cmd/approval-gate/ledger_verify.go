package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// inputTimeout is how long a pipe may stay silent before it is taken for one that nobody writes to.
const inputTimeout = 2 * time.Second

func verifyCommand() *cobra.Command {
	var file string
	var check ledger.ExportCheck
	command := &cobra.Command{
		Use:   "verify [--file FILE] [HASH...]",
		Short: "Name the first entry of the ledger, or of an export, that was changed, removed or reordered",
		Long: "Follows the hash chain in APPROVAL_GATE_DATABASE, or in an export with no database, and exits 1 at the first fault.\n" +
			"Each HASH, copied from a check on GitHub, must be in the chain: that reveals an end that was cut off or rewritten.",
		Example: "  approval-gate audit verify --file approval-gate-audit.jsonl",
		RunE: func(command *cobra.Command, hashes []string) (err error) {
			if check.Hashes, err = ledger.ParseHashes(hashes); err != nil {
				return fmt.Errorf("%w, or name an export with --file", err)
			}
			var result audit.Verification
			if command.Flags().Changed("file") {
				result, err = verifyFile(command, check, file)
			} else {
				result, err = verifyInputOrDatabase(command, check)
			}
			if err != nil {
				return err
			}
			return blockedUnless(result.Fault == "", result.Print(command.OutOrStdout()))
		},
	}
	command.Flags().StringVar(&file, "file", "", "check this JSON Lines export, whole or filtered, in place of the database; `FILE` - is standard input")
	command.Flags().BoolVar(&check.Complete, "complete", false, "fail if the export leaves out any entry")
	return command
}

func verifyFile(command *cobra.Command, check ledger.ExportCheck, path string) (audit.Verification, error) {
	name, input := "standard input", command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return audit.Verification{}, fmt.Errorf("--file: %w", err)
		}
		defer func() { _ = file.Close() }()
		name, input = path, file
	}
	result, err := check.Verify(untilDone(command.Context(), input))
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

// verifyInputOrDatabase checks an export that is piped in without --file, because
// its sender would take a verdict on the database for one on the export.
func verifyInputOrDatabase(command *cobra.Command, check ledger.ExportCheck) (audit.Verification, error) {
	if input := pipedInput(command); input != nil {
		result, err := check.Verify(untilDone(command.Context(), input))
		if errors.Is(err, ledger.ErrNotAnExport) {
			err = fmt.Errorf("standard input: %w. To verify the database, end the command with </dev/null", err)
		}
		return result, err
	}
	db, err := openLedger(command)
	if err != nil {
		return audit.Verification{}, err
	}
	defer func() { _ = db.Close() }()
	return ledger.Reader{DB: db.Reader}.Verify(command.Context(), check.Hashes...)
}

// pipedInput returns nil for a terminal, and for input that is empty or silent, as it is under cron, ssh and CI.
func pipedInput(command *cobra.Command) io.Reader {
	input := command.InOrStdin()
	if file, ok := input.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		return nil
	}
	buffered, hasData := bufio.NewReader(input), make(chan bool, 1)
	go func() {
		_, err := buffered.Peek(1)
		hasData <- err == nil
	}()
	select {
	case has := <-hasData:
		if has {
			return buffered
		}
	case <-time.After(inputTimeout):
		command.PrintErrln("Nothing came on standard input, so the database is verified. To wait for an export, add --file -")
	}
	return nil
}

// untilDone ends a read with the context, which standard input does not do: Ctrl-C would be ignored.
func untilDone(ctx context.Context, input io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, input)
		writer.CloseWithError(err)
	}()
	return reader
}
