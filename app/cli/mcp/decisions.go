package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approval-gate/approval-gate/app/cli/status"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/agent"
)

type pullInput struct {
	Number     int    `json:"pull_request,omitempty" jsonschema:"its number; leave out for the current branch's"`
	Repository string `json:"repository,omitempty" jsonschema:"OWNER/NAME; leave out for this checkout's"`
}

func (t tools) find(ctx context.Context, input pullInput) (*status.Client, status.Target, error) {
	config := t.config
	config.Repository = cmp.Or(input.Repository, config.Repository)
	client, err := status.New(config)
	if err != nil {
		return nil, status.Target{}, err
	}
	number := ""
	if input.Number != 0 {
		number = strconv.Itoa(input.Number)
	}
	target, err := client.Find(ctx, number)
	return client, target, err
}

func (t tools) getDecisions(ctx context.Context, _ *sdk.CallToolRequest, input pullInput) (agent.Status, error) {
	client, target, err := t.find(ctx, input)
	if err != nil {
		return agent.Status{}, err
	}
	found, err := client.Read(ctx, target)
	found.Report = shortened(found.Report)
	return found, err
}

// The default wait ends before the minute after which many clients give a call up.
const (
	defaultWaitSeconds = 50
	maxWaitSeconds     = 3600
)

type waitInput struct {
	pullInput

	Decision string `json:"decision,omitempty" jsonschema:"an id such as DQ-2026-001; leave out to wait for the whole pull request"`
	Seconds  int    `json:"timeout_seconds,omitempty" jsonschema:"50 unless given; at most 3600"`
}

func (t tools) waitForDecision(ctx context.Context, request *sdk.CallToolRequest, input waitInput) (agent.Status, error) {
	if input.Seconds < 0 || input.Seconds > maxWaitSeconds {
		return agent.Status{}, fmt.Errorf("timeout_seconds must be from 1 to %d", maxWaitSeconds)
	}
	client, target, err := t.find(ctx, input.pullInput)
	if err != nil {
		return agent.Status{}, err
	}
	seconds := cmp.Or(input.Seconds, defaultWaitSeconds)
	waiting, stop := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer stop()
	started := time.Now()
	id := pr.DecisionID(strings.ToUpper(strings.TrimSpace(input.Decision)))
	found, err := client.Wait(waiting, target, id, func(current agent.Status) {
		if token := request.Params.GetProgressToken(); token != nil {
			// A client that has gone away ends the wait through the context.
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
				ProgressToken: token, Message: current.Line(), Progress: time.Since(started).Seconds(), Total: float64(seconds),
			})
		}
	})
	found.Report = shortened(found.Report)
	return found, err
}
