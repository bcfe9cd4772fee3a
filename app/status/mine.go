package status

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

const concurrentReads = 8

// Mine returns the repository's open pull requests that wait for the token's
// user, oldest first, each with only the decisions that this user can answer.
func (c *Client) Mine(ctx context.Context) ([]agent.Status, error) {
	repository, err := c.repository(ctx, "")
	if err != nil {
		return nil, err
	}
	user, _, err := get[struct{ Login string }](ctx, c, "user")
	if err != nil {
		return nil, fmt.Errorf("find out whose token GH_TOKEN is: %w", err)
	}
	statuses, err := c.reader(repository).openPulls(ctx)
	if err != nil {
		return nil, err
	}
	me := viewer{Client: c, login: user.Login, teams: map[policy.Owner]bool{}}
	waiting := []agent.Status{}
	for _, status := range statuses {
		var mine []checks.ReportDecision
		for _, decision := range status.Decisions {
			asked, err := me.isAsked(ctx, decision)
			if err != nil {
				return nil, err
			}
			if asked {
				mine = append(mine, decision)
			}
		}
		if status.Decisions = mine; len(mine) > 0 {
			waiting = append(waiting, status)
		}
	}
	return waiting, nil
}

func (r *reader) openPulls(ctx context.Context) ([]agent.Status, error) {
	listed, err := pages[[]pull](ctx, r.Client, "repos/"+r.repository+"/pulls?direction=asc&")
	if err != nil {
		return nil, fmt.Errorf("list the pull requests of %s: %w", r.repository, err)
	}
	pulls := slices.Concat(listed...)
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
	organization, team, isTeam := owner.Team()
	if !isTeam {
		return v.is(string(owner)), nil
	}
	if member, known := v.teams[owner]; known {
		return member, nil
	}
	membership, _, err := get[struct{ State string }](ctx, v.Client,
		fmt.Sprintf("orgs/%s/teams/%s/memberships/%s", url.PathEscape(organization), url.PathEscape(team), url.PathEscape(v.login)))
	if err != nil && !hasStatus(err, http.StatusNotFound) {
		return false, fmt.Errorf("see whether you are in %s (GH_TOKEN needs read:org): %w", owner, err)
	}
	v.teams[owner] = membership.State == "active"
	return v.teams[owner], nil
}
