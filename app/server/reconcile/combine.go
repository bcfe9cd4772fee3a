package reconcile

import (
	"cmp"
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// commitVerdict is one check's verdict on a commit, from all the pull requests that bear on it.
// Its Check is zero if no open one does.
type commitVerdict struct {
	store.Output

	language policy.Language
	// stale is set while anything it depends on has news that is not judged yet.
	stale  bool
	merged bool
	// ungated is an open pull request on the commit whose base this check does not cover.
	ungated *store.JudgedPull
	// passing are the pull requests that make it green, if it is.
	passing []store.JudgedPull
}

// combine gives a commit the worst verdict of its open pull requests.
func combine(ctx context.Context, q store.Queries, id store.CheckID) (c commitVerdict, err error) {
	pulls, err := q.JudgedOnCommit(ctx, id.Repository, id.Head)
	if err != nil {
		return c, err
	}
	var open []store.JudgedPull
	for _, pull := range pulls {
		c.stale, c.language = c.stale || pull.Stale, cmp.Or(c.language, pull.Output.Check.Language)
		switch {
		case pull.Head != id.Head:
		case pull.State != pr.Open:
			c.merged = c.merged || pull.State == pr.Merged
		case pull.Check == id.Name:
			open = append(open, pull)
		case id.Name == plan.GateCheck && isUngated(pull.Check):
			c.ungated = &pull
		}
	}
	if len(open) > 0 {
		worst := slices.MaxFunc(open, func(a, b store.JudgedPull) int { return severity(a) - severity(b) })
		if c.Output = worst.Output; len(open) > 1 && severity(worst) > 0 {
			c.Check = templates.BlockedBy(c.Check, worst.Number)
		}
	}
	members, err := c.addGroup(ctx, q, id)
	if err != nil || c.Check.Conclusion != verdict.Success {
		return c, err
	}
	c.passing = slices.Concat(open, members)
	return c, c.addPendingChanges(ctx, q)
}

// isUngated reports whether the name is that of the check for a base that the contract does not list.
func isUngated(name plan.CheckName) bool {
	return name != "" && name != plan.GateCheck && name != plan.PreviewCheck
}

func severity(pull store.JudgedPull) int {
	return slices.Index([]verdict.Conclusion{verdict.Neutral, verdict.ActionRequired, verdict.Failure}, pull.Output.Check.Conclusion) + 1
}

// addGroup judges the commit as a merge group, if it is one: green only while
// every pull request in it is.
func (c *commitVerdict) addGroup(ctx context.Context, q store.Queries, id store.CheckID) ([]store.JudgedPull, error) {
	group, err := q.Group(ctx, id.Repository, id.Head)
	if err != nil || !group.Live || id.Name == plan.PreviewCheck || (c.Check.Conclusion != "" && c.Check.Conclusion != verdict.Success) {
		return nil, err
	}
	if group.Unknown {
		c.Check = templates.GroupUnknown(c.language)
		return nil, nil
	}
	var members []store.JudgedPull
	var all, blocking []int
	for _, member := range group.Members {
		pull, err := q.Judged(ctx, id.Repository, member.Pull)
		if err != nil {
			return nil, err
		}
		members, all = append(members, pull), append(all, member.Pull)
		c.stale, c.language = c.stale || pull.Stale, cmp.Or(pull.Output.Check.Language, c.language)
		passes := pull.Head == member.Head && pull.Check == id.Name && pull.Output.Check.Conclusion == verdict.Success
		// One that is not judged yet must not eject the group, and holds its green back anyway.
		unjudged := pull.Stale && pull.Head != member.Head
		if !passes && !unjudged && pull.State != pr.Merged {
			blocking = append(blocking, member.Pull)
		}
	}
	if slices.ContainsFunc(members, func(pull store.JudgedPull) bool { return pull.State != pr.Merged }) {
		c.Check = templates.Group(c.language, all, blocking)
	} else if len(members) > 0 {
		c.merged = true
	}
	return members, nil
}

// addPendingChanges marks a green stale while its rules may have changed, or a
// standing approval that it uses may have been revoked.
func (c *commitVerdict) addPendingChanges(ctx context.Context, q store.Queries) error {
	for _, pull := range c.passing {
		for _, rules := range []store.Key{store.RepositoryKey(pull.Repository), store.BranchKey(pull.Repository, pull.Base)} {
			checking, err := q.Unfinished(ctx, rules)
			if err != nil {
				return err
			}
			c.stale = c.stale || checking
		}
		for _, number := range pull.Output.RestsOn {
			granting, err := q.Judged(ctx, pull.Repository, number)
			if err != nil {
				return err
			}
			c.stale = c.stale || granting.Stale
		}
	}
	return nil
}
