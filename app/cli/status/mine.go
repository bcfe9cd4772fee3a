package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// concurrentReads applies to repositories, and again to each one's pull requests. GitHub allows 100 in all.
const concurrentReads = 8

// Mine lists the open pull requests that wait for the token's user, each with only the
// decisions that this user can answer. It covers every repository that the user can
// write to if asked to, or if no one repository is meant. What could be read is returned
// beside the error for what could not.
func (c *Client) Mine(ctx context.Context, everywhere bool) (agent.Inbox, error) {
	user, err := c.user.Self(ctx)
	if err != nil {
		return agent.Inbox{}, fmt.Errorf("find out whose token GH_TOKEN is: %w", explained(err))
	}
	inbox := agent.Inbox{Pulls: []agent.Status{}}
	if !everywhere {
		inbox.Repository, err = c.repository(ctx, "")
	}
	repositories := []string{inbox.Repository}
	if everywhere || errors.Is(err, errNoRepository) {
		repositories, err = c.writable(ctx)
	}
	if err != nil {
		return inbox, err
	}
	statuses, unread := c.openPulls(ctx, repositories)
	me := viewer{Client: c, login: user.Login, teams: map[policy.Owner]bool{}}
	for _, status := range statuses {
		var mine []checks.ReportDecision
		for _, decision := range status.Decisions {
			asked, err := me.isAsked(ctx, decision)
			if err != nil {
				return inbox, err
			}
			if asked {
				mine = append(mine, decision)
			}
		}
		if status.Decisions = mine; len(mine) > 0 {
			inbox.Pulls = append(inbox.Pulls, status)
		}
	}
	return inbox, unread
}

// writable returns the repositories in which the user could answer, and something is open.
func (c *Client) writable(ctx context.Context) ([]string, error) {
	listed, err := c.user.Repositories(ctx)
	if err != nil {
		return nil, fmt.Errorf("list your repositories: %w", err)
	}
	var names []string
	for _, repository := range listed {
		if repository.Access >= checks.Write && !repository.Archived && repository.OpenIssues > 0 {
			names = append(names, repository.String())
		}
	}
	return names, nil
}

// openPulls goes on past a repository that it cannot read.
func (c *Client) openPulls(ctx context.Context, repositories []string) ([]agent.Status, error) {
	statuses, faults := make([][]agent.Status, len(repositories)), make([]error, len(repositories))
	var group errgroup.Group
	group.SetLimit(concurrentReads)
	for i, repository := range repositories {
		group.Go(func() error {
			statuses[i], faults[i] = c.reader(repository).openPulls(ctx)
			return nil
		})
	}
	_ = group.Wait() // each fault is kept beside its repository
	return slices.Concat(statuses...), errors.Join(faults...)
}

func (r *reader) openPulls(ctx context.Context) ([]agent.Status, error) {
	pulls, err := r.user.OpenPulls(ctx, named(r.repository), "")
	if err != nil {
		return nil, fmt.Errorf("list the pull requests of %s: %w", r.repository, err)
	}
	statuses := make([]agent.Status, len(pulls))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentReads)
	for i, p := range pulls {
		group.Go(func() (err error) {
			statuses[i], err = r.statusOf(ctx, p)
			return err
		})
	}
	return statuses, group.Wait()
}

// viewer is the token's user, and the teams asked about so far.
type viewer struct {
	*Client
	login string
	teams map[policy.Owner]bool
}

func (v viewer) is(login string) bool {
	return strings.EqualFold(strings.TrimPrefix(login, "@"), v.login)
}

func (v viewer) isAsked(ctx context.Context, decision checks.ReportDecision) (bool, error) {
	answered := slices.ContainsFunc(decision.Answers, func(answer checks.ReportAnswer) bool { return v.is(answer.By) })
	if decision.Status != checks.StatusWaiting || answered || slices.ContainsFunc(decision.Barred, v.is) {
		return false, nil
	}
	for _, owner := range decision.Owners {
		if named, err := v.isNamedBy(ctx, owner); named || err != nil {
			return named, err
		}
	}
	return false, nil
}

func (v viewer) isNamedBy(ctx context.Context, owner policy.Owner) (bool, error) {
	if _, _, isTeam := owner.Team(); !isTeam {
		return v.is(string(owner)), nil
	}
	if member, known := v.teams[owner]; known {
		return member, nil
	}
	member, err := v.user.IsMember(ctx, owner, v.login)
	if err != nil {
		return false, fmt.Errorf("see whether you are in %s (GH_TOKEN needs read:org): %w", owner, err)
	}
	v.teams[owner] = member
	return member, nil
}
