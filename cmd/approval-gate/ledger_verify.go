package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/templates/audit"
)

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
			switch {
			case command.Flags().Changed("file"):
				result, err = verifyFile(command, check, file)
			case isDevice(command.InOrStdin()):
				result, err = verifyDatabase(command, check.Hashes)
			default:
				result, err = verifyPipedInput(command, check)
			}
			if err != nil {
				return err
			}
			if err := result.Print(command.OutOrStdout()); err != nil || result.Fault == "" {
				return err
			}
			return errBlocked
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
	// A read of standard input does not end with the context, so Ctrl-C would be ignored.
	export, sender := io.Pipe()
	context.AfterFunc(command.Context(), func() { sender.CloseWithError(command.Context().Err()) })
	go func() {
		_, err := io.Copy(sender, input)
		sender.CloseWithError(err)
	}()
	result, err := check.Verify(export)
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

// isDevice reports whether the input is a terminal or /dev/null, and so no pipe or file.
func isDevice(input io.Reader) bool {
	file, ok := input.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// verifyPipedInput never turns to the database, however slow or empty the input is:
// its sender would take a verdict on the database for one on the export.
func verifyPipedInput(command *cobra.Command, check ledger.ExportCheck) (audit.Verification, error) {
	command.PrintErrln("Reading an export from standard input. To verify the database, end the command with </dev/null")
	result, err := verifyFile(command, check, "-")
	if err == nil && result.Entries == 0 && result.Line == 0 {
		err = errors.New("standard input is empty")
	}
	return result, err
}

func verifyDatabase(command *cobra.Command, hashes []string) (audit.Verification, error) {
	db, err := openLedger(command)
	if err != nil {
		return audit.Verification{}, err
	}
	defer func() { _ = db.Close() }()
	return ledger.Reader{DB: db.Reader}.Verify(command.Context(), hashes...)
}
