// Package cli does the work of check, validate, replay and init: the commands
// that let a team try a contract on a checkout before installing the App.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy/packet"
	"github.com/approval-gate/approval-gate/policy/unidiff"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// StandardInput is the file name that stands for standard input.
const StandardInput = "-"

// CheckOptions are the flags and arguments of check.
type CheckOptions struct {
	localgit.Sources
	Dir   string
	Paths []string
	// DiffFile and BodyFile may be empty, or StandardInput.
	DiffFile, BodyFile string
	Stdin              io.Reader
	// Reviewer is nil unless the model is to be asked.
	Reviewer *Reviewer
}

// InvalidContractError means that a command was given a contract it cannot work with.
type InvalidContractError struct{ *plan.Fault }

func (e InvalidContractError) Error() string { return e.Path + " is invalid" }

// Check forecasts the verdict on a change.
func Check(ctx context.Context, options CheckOptions) (terminal.Check, error) {
	request, err := options.request()
	if err != nil {
		return terminal.Check{}, err
	}
	loaded, err := localgit.Load(ctx, request)
	if err != nil {
		return terminal.Check{}, err
	}
	rules := loaded.Rules
	// The repository's own invalid contract is a verdict, as on the server.
	if options.Policy != "" && rules.Contract.Fault != nil {
		return terminal.Check{}, InvalidContractError{rules.Contract.Fault}
	}
	verdict, err := options.Reviewer.forecast(ctx, rules.Workspace, loaded.Snapshot, loaded.Changes)
	if err != nil {
		return terminal.Check{}, err
	}
	result := terminal.Check{
		Verdict: verdict, Reviewer: options.Reviewer.Usage(),
		Contract: rules.ContractFile.String(), Codeowners: rules.CodeownersFile.String(),
		SkippedOwnerLines: len(rules.Codeowners.Problems()),
		Planned:           len(options.Paths) > 0, HasDescription: options.BodyFile != "",
	}
	if request.Diff == nil && !result.Planned {
		result.Base = rules.Base.Name
	}
	return result, nil
}

func (o CheckOptions) request() (request localgit.Request, err error) {
	request = localgit.Request{Sources: o.Sources, Dir: o.Dir, Paths: o.Paths}
	switch {
	case o.DiffFile != "" && len(o.Paths) > 0:
		return request, errors.New("give either paths or --diff, not both")
	case o.Reviewer != nil && len(o.Paths) > 0:
		return request, errors.New("--reviewer reads changed lines, and planned paths have none: leave the paths out")
	case o.DiffFile == StandardInput && o.BodyFile == StandardInput:
		return request, errors.New("only one of --diff and --body can read standard input")
	case o.DiffFile != "":
		request.Diff = new(string)
		if *request.Diff, err = readInput(o.DiffFile, o.Stdin, unidiff.MaxBytes); err != nil {
			return request, fmt.Errorf("--diff: %w", err)
		}
	}
	if o.BodyFile != "" {
		if request.Body, err = readInput(o.BodyFile, o.Stdin, packet.MaxDescriptionBytes); err != nil {
			return request, fmt.Errorf("--body: %w", err)
		}
	}
	return request, nil
}
