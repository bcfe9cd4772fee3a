package status

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// maxFaults is how many passing faults in a row a wait puts up with.
const maxFaults = 10

// Wait reads a pull request until it may merge or its author has something to
// do; given a decision's id, until that one is no longer waiting. It hands each
// reading to progress. At the context's deadline it returns the last one, marked TimedOut.
func (c *Client) Wait(ctx context.Context, target Target, id pr.DecisionID, progress func(agent.Status)) (agent.Status, error) {
	var last agent.Status
	reader, pause, faults := c.reader(target.Repository), c.config.Interval, 0
	for {
		status, err := reader.read(ctx, target)
		_, limited := errors.AsType[*github.RateLimitError](err)
		switch {
		case ctx.Err() != nil:
			return interrupted(ctx, last, err)
		case err == nil && !isWaiting(status, id):
			return status, nil
		case err == nil:
			last, faults = status, 0
			progress(status)
		case limited: // The client makes no call until the limit is over
		case faults == maxFaults || !github.IsOutage(err):
			return last, err
		default:
			faults++
		}
		select {
		case <-ctx.Done():
			return interrupted(ctx, last, err)
		case <-time.After(pause):
			pause = min(pause+pause/4, 10*c.config.Interval)
		}
	}
}

func interrupted(ctx context.Context, last agent.Status, readErr error) (agent.Status, error) {
	if last.TimedOut = last.Pull != 0 && errors.Is(ctx.Err(), context.DeadlineExceeded); last.TimedOut {
		return last, nil
	}
	return last, cmp.Or(readErr, ctx.Err())
}

func isWaiting(status agent.Status, id pr.DecisionID) bool {
	open := slices.ContainsFunc(status.Decisions, func(d verdict.ReportDecision) bool {
		return d.Status == decision.StatusWaiting && (id == "" || d.ID == id)
	})
	switch {
	case status.State != pr.Open || status.Preview:
		return false
	case !status.Published:
		return true
	case id != "":
		return open
	case status.MayMerge || len(status.FailedChecks) > 0:
		return false
	case status.Outcome == pr.WaitingForChecks:
		return status.Reviewer.Wait != opinion.ForReady
	}
	// With no decision of its own, it is held by another pull request or is being looked at again.
	return status.Outcome == pr.NeedsApproval && (open || len(status.Decisions) == 0)
}
