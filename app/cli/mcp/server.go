// Package mcp serves the contract, its verdicts and a pull request's decisions to
// coding agents over the Model Context Protocol. Every tool only reads.
package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approval-gate/approval-gate/app/cli/status"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// tools answer for the checkout in config.Dir. They read it afresh on each call.
type tools struct{ config status.Config }

// NewServer returns the server for the checkout that config.Dir lies in. Only the
// tools that read pull requests need the rest of the configuration.
func NewServer(version string, config status.Config) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "approval-gate", Version: version}, &sdk.ServerOptions{Instructions: agent.Instructions()})
	t := tools{config}
	const local, remote = false, true
	add(server, "get_contract", local, t.getContract)
	add(server, "classify_changes", local, t.classifyChanges)
	add(server, "check_packet", local, t.checkPacket)
	add(server, "draft_question", local, t.draftQuestion)
	add(server, "get_decisions", remote, t.getDecisions)
	add(server, "wait_for_decision", remote, t.waitForDecision)
	return server
}

func add[In, Out any](server *sdk.Server, name string, openWorld bool, handle func(context.Context, *sdk.CallToolRequest, In) (Out, error)) {
	tool := &sdk.Tool{
		Name: name, Description: agent.Tool(name),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: &openWorld},
	}
	sdk.AddTool(server, tool, func(ctx context.Context, request *sdk.CallToolRequest, input In) (*sdk.CallToolResult, Out, error) {
		output, err := handle(ctx, request, input)
		return nil, output, err
	})
}
