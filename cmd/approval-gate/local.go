package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli"
	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/starter"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

func checkCommand() *cobra.Command {
	var options cli.CheckOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Say what the App would make of a branch, a diff or planned paths",
		Long: `Classifies the branch with its working tree, a diff, or the paths you plan to change.
Exits 0 if the change may merge unattended, 1 if it needs a person or is blocked,
and 2 if it could not be judged.`,
		Example: `  approval-gate check
  approval-gate check src/auth/token.go docs/
  gh pr diff 12 | approval-gate check --diff - --json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			options.Paths, options.Stdin = paths, cmd.InOrStdin()
			result, err := cli.Check(cmd.Context(), options)
			if err != nil {
				return err
			}
			if asJSON {
				return blockedUnless(result.Verdict.Outcome.Passes(), printIndented(cmd, result.Verdict.Report()))
			}
			return blockedUnless(result.Verdict.Outcome.Passes(), screenOn(cmd.OutOrStdout()).Check(result))
		},
	}
	cmd.Flags().StringVar(&options.Base, "base", "", "the `branch` or commit to merge into (default: the default branch)")
	cmd.Flags().StringVar(&options.DiffFile, "diff", "", "judge the unified diff in this `file`; - is standard input")
	cmd.Flags().StringVar(&options.BodyFile, "body", "", "the pull request's description, as a `file`; - is standard input")
	cmd.Flags().StringVar(&options.Policy, "policy", "", "the contract `file` to use instead of the base's")
	cmd.Flags().StringVar(&options.Codeowners, "codeowners", "", "the CODEOWNERS `file` to use instead of the base's")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the verdict as JSON")
	addReviewerFlag(cmd, &options.Reviewer)
	return cmd
}

func validateCommand() *cobra.Command {
	var sources localgit.Sources
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate [FILE]",
		Short: "Check the contract and CODEOWNERS, and show what is in force",
		Long:  "Checks FILE, or the working tree's contract. Exits 1 if the contract is invalid.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
			case args[0] == "":
				return errors.New("the file's name is empty")
			case filepath.Base(args[0]) == "CODEOWNERS":
				sources.Codeowners = args[0]
			default:
				sources.Policy = args[0]
			}
			result, err := cli.Validate(cmd.Context(), "", sources)
			if err != nil {
				return err
			}
			if asJSON {
				return blockedUnless(result.Valid, printIndented(cmd, result))
			}
			return blockedUnless(result.Valid, screenOn(cmd.OutOrStdout()).Validation(result))
		},
	}
	cmd.Flags().StringVar(&sources.Codeowners, "codeowners", "", "the CODEOWNERS `file` to check instead of the working tree's")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func replayCommand() *cobra.Command {
	var options cli.ReplayOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Show what the contract would have done to past merges",
		Long:  "Runs the working tree's contract over a branch's history of merge commits, squashes and rebases.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(cmd.ErrOrStderr()) && options.Reviewer == nil { // the reviewer reports its own progress
				options.Progress = screenOn(cmd.ErrOrStderr()).Progress
			}
			result, err := cli.Replay(cmd.Context(), options)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printIndented(cmd, result)
			case options.Passed:
				return screenOn(cmd.OutOrStdout()).Passed(result)
			default:
				return screenOn(cmd.OutOrStdout()).Replay(result)
			}
		},
	}
	cmd.Flags().IntVarP(&options.Last, "last", "n", cli.DefaultReplayedMerges, "how many merges to replay")
	cmd.Flags().StringVar(&options.Base, "base", "", "the `branch` whose history to replay (default: the default branch)")
	cmd.Flags().StringVar(&options.Policy, "policy", "", "the contract `file` to use instead of the working tree's")
	cmd.Flags().StringVar(&options.Codeowners, "codeowners", "", "the CODEOWNERS `file` to use instead of the working tree's")
	cmd.Flags().BoolVar(&options.Passed, "passed", false, "list the merges that would have merged unattended")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print every merge and the totals as JSON")
	addReviewerFlag(cmd, &options.Reviewer)
	return cmd
}

func initCommand() *cobra.Command {
	var language, preset string
	accepted := map[terminal.Offer]*bool{}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a starter contract, a pull request template and a section of AGENTS.md",
		Long:  "Adds to files that exist, and replaces nothing. On a terminal it asks about each option that no flag settles.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			screen := screenOn(cmd.OutOrStdout())
			options := cli.InitOptions{Language: policy.Language(language), Preset: starter.Preset(preset), Chosen: map[terminal.Offer]bool{}, Prompts: screen}
			for offer, yes := range accepted {
				if cmd.Flags().Changed(string(offer)) {
					options.Chosen[offer] = *yes
				}
			}
			if isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()) {
				options.Answers = cmd.InOrStdin()
			}
			if isTerminal(cmd.ErrOrStderr()) {
				options.Progress = screenOn(cmd.ErrOrStderr()).Progress
			}
			result, err := cli.Init(cmd.Context(), options)
			if err != nil {
				return err
			}
			return screen.SetUp(result)
		},
	}
	cmd.Flags().StringVar(&language, "language", "", "the language of the files, checks and comments: en (default) or ja")
	cmd.Flags().StringVar(&preset, "preset", string(starter.Standard), "what merges unattended: starter (harmless kinds and small changes) or strict (only low risk)")
	for _, offer := range terminal.Offers() {
		accepted[offer] = cmd.Flags().Bool(string(offer), false, offer.Does())
	}
	return cmd
}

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

// refuseEmptyFlags keeps an unset variable in a script from quietly selecting something else to judge.
func refuseEmptyFlags(cmd *cobra.Command) error {
	for _, name := range []string{"diff", "base", "policy", "codeowners"} {
		if cmd.Flags().Changed(name) && cmd.Flag(name).Value.String() == "" {
			return errors.New("--" + name + " is empty")
		}
	}
	return nil
}
