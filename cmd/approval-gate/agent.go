package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/approval-gate/approval-gate/app/cli/hook"
	"github.com/approval-gate/approval-gate/app/cli/mcp"
	"github.com/approval-gate/approval-gate/app/cli/status"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Judge one tool call, as a PreToolUse hook of Claude Code",
		Long: `Reads a PreToolUse event from standard input. Answers "ask" for an edit to a high-risk
path, and "deny" for a secret, an always_deny command or an approval. Otherwise it
prints nothing: it never allows.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return hook.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}

func mcpCommand() *cobra.Command {
	var github githubFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the contract and decisions to a coding agent, over MCP on stdio",
		Long:  "Every tool only reads. Those that read a pull request need GH_TOKEN, as status does.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := github.config()
			if err != nil {
				return err
			}
			if err := mcp.NewServer(buildVersion(), config).Run(cmd.Context(), &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		},
	}
	github.addTo(cmd)
	cmd.Flags().StringVar(&github.dir, "dir", "", "the checkout to answer for (default: the current directory)")
	return cmd
}

// githubFlags say which repository to read on GitHub, and which App to believe.
type githubFlags struct{ repository, app, dir string }

func (f *githubFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.repository, "repo", "R", "", "the repository, as `OWNER/NAME` (default: GH_REPO, or this clone's)")
	cmd.Flags().StringVar(&f.app, "app", "", "the App's id or `slug` (default: APPROVAL_GATE_APP, or the App that the check is pinned to)")
}

func (f *githubFlags) config() (status.Config, error) {
	config, err := status.FromEnvironment(os.Getenv)
	config.Repository, config.App, config.Dir = cmp.Or(f.repository, config.Repository), cmp.Or(f.app, config.App), f.dir
	return config, err
}
