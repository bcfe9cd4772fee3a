package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/templates/terminal"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

func screenOn(out io.Writer) terminal.Screen {
	return terminal.Screen{Out: out, Colour: isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func printIndented[Result any](cmd *cobra.Command, result Result) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// blockedUnless gives a command that has printed its result its exit status.
func blockedUnless(passes bool, printErr error) error {
	if printErr != nil || passes {
		return printErr
	}
	return errBlocked
}
