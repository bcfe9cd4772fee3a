package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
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
	viewer := approvers.Viewer{Person: user, Teams: map[policy.Owner]bool{}}
	// A decision names only ten admins, so the user's own right is read if one goes to them.
	repositoriesOfUser := sync.OnceValues(func() ([]github.UserRepository, error) { return c.user.Repositories(ctx) })
	for _, status := range statuses {
		if viewer.Admin = false; slices.ContainsFunc(status.Decisions, func(d verdict.ReportDecision) bool { return d.Tier == approvers.TierAdmins }) {
			listed, err := repositoriesOfUser()
			if err != nil {
				return inbox, fmt.Errorf("list your repositories: %w", err)
			}
			viewer.Admin = slices.ContainsFunc(listed, func(r github.UserRepository) bool {
				return r.Access == pr.Admin && strings.EqualFold(r.String(), status.Repository)
			})
		}
		var mine []verdict.ReportDecision
		for _, reported := range status.Decisions {
			asked, err := c.readWaitsFor(ctx, viewer, reported)
			if err != nil {
				return inbox, err
			}
			if asked {
				mine = append(mine, reported)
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
		if repository.Access >= pr.Write && !repository.Archived && repository.OpenIssues > 0 {
			names = append(names, repository.String())
		}
	}
	return names, nil
}

// openPulls goes on past a repository that it cannot read.
func (c *Client) openPulls(ctx context.Context, repositories []string) ([]agent.Status, error) {
	statuses, faults := make([][]agent.Status, len(repositories)), make([]error, len(repositories))
	group, _ := github.NewGroup(ctx)
	group.SetLimit(concurrentReads)
	for i, repository := range repositories {
		group.Go(func() error {
			statuses[i], faults[i] = c.reader(repository).openPulls(ctx)
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(statuses...), errors.Join(errors.Join(faults...), err)
}

func (r *reader) openPulls(ctx context.Context) ([]agent.Status, error) {
	pulls, err := r.user.OpenPulls(ctx, named(r.repository), "")
	if err != nil {
		return nil, fmt.Errorf("list the pull requests of %s: %w", r.repository, err)
	}
	return github.ReadEach(ctx, pulls, concurrentReads, r.statusOf)
}

// readWaitsFor reads the viewer's membership of any of the decision's teams that is not known yet, and then asks approvers.
func (c *Client) readWaitsFor(ctx context.Context, viewer approvers.Viewer, reported verdict.ReportDecision) (bool, error) {
	if reported.Status != decision.StatusWaiting {
		return false, nil
	}
	asked := approvers.Approvers{Tier: reported.Tier, Owners: reported.Owners}
	for _, login := range reported.Barred {
		asked.Barred = append(asked.Barred, pr.Person{Login: login})
	}
	var approved pr.People
	for _, answer := range reported.Answers {
		approved = append(approved, pr.Person{Login: answer.By})
	}
	for _, owner := range reported.Owners {
		_, known := viewer.Teams[owner.Key()]
		if _, _, isTeam := owner.Team(); !isTeam || known || asked.Include(viewer) {
			continue
		}
		member, err := c.user.IsMember(ctx, owner, viewer.Login)
		if err != nil {
			return false, fmt.Errorf("see whether you are in %s (GH_TOKEN needs read:org): %w", owner, err)
		}
		viewer.Teams[owner.Key()] = member
	}
	return asked.WaitFor(viewer, approved), nil
}
