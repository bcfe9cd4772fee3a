package reconcile

import (
	"cmp"
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// combined is the verdict on a commit, from all the pull requests behind it.
// Its Check is zero if no open one is.
type combined struct {
	store.Output

	language policy.Language
	// stale is set while anything it depends on has news that is not judged yet.
	stale  bool
	merged bool
	// behind are the pull requests that make it green, if it is.
	behind []store.PullVerdict
}

func combine(ctx context.Context, q store.Queries, id store.CheckID) (combined, error) {
	var c combined
	verdicts, err := q.VerdictsOnCommit(ctx, id.Repository, id.Head)
	if err != nil {
		return c, err
	}
	var open []store.PullVerdict
	for _, b := range verdicts {
		c.stale, c.language = c.stale || b.Stale, cmp.Or(c.language, b.Output.Check.Language)
		if b.Head != id.Head {
			continue
		}
		c.merged = c.merged || b.State == checks.Merged
		if b.State == checks.Open && b.Check == id.Name {
			open = append(open, b)
		}
	}
	if len(open) > 0 {
		worst := slices.MaxFunc(open, func(a, b store.PullVerdict) int { return severity(a) - severity(b) })
		if c.Output = worst.Output; len(open) > 1 && severity(worst) > 0 {
			if c.Check, err = c.Check.BlockedBy(worst.Number); err != nil {
				return c, err
			}
		}
	}
	members, err := c.addGroup(ctx, q, id)
	if err != nil || c.Check.Conclusion != checks.Success {
		return c, err
	}
	c.behind = slices.Concat(open, members)
	return c, c.checkGrounds(ctx, q, id.Repository)
}

func severity(b store.PullVerdict) int {
	return slices.Index([]checks.Conclusion{checks.Neutral, checks.ActionRequired, checks.Failure}, b.Output.Check.Conclusion) + 1
}

// addGroup judges the commit as a merge group, if it is one: green only while
// every pull request in it is.
func (c *combined) addGroup(ctx context.Context, q store.Queries, id store.CheckID) ([]store.PullVerdict, error) {
	groups, err := q.Groups(ctx, id.Repository)
	at := slices.IndexFunc(groups, func(g store.Group) bool { return g.Head == id.Head })
	if err != nil || at < 0 || id.Name == checks.PreviewCheck || (c.Check.Conclusion != "" && c.Check.Conclusion != checks.Success) {
		return nil, err
	}
	if groups[at].Unknown {
		c.Check, err = templates.GroupUnknown(c.language)
		return nil, err
	}
	var members []store.PullVerdict
	var all, blocking []int
	for _, member := range groups[at].Members {
		b, err := q.Verdict(ctx, store.PullID{Repository: id.Repository, Number: member.Pull})
		if err != nil {
			return nil, err
		}
		members, all = append(members, b), append(all, member.Pull)
		c.stale, c.language = c.stale || b.Stale, cmp.Or(b.Output.Check.Language, c.language)
		passes := b.Head == member.Head && b.Check == id.Name && b.Output.Check.Conclusion == checks.Success
		// One that is not judged yet must not eject the group, and holds its green back anyway.
		unjudged := b.Stale && b.Head != member.Head
		if !passes && !unjudged && b.State != checks.Merged {
			blocking = append(blocking, member.Pull)
		}
	}
	if slices.ContainsFunc(members, func(b store.PullVerdict) bool { return b.State != checks.Merged }) {
		c.Check, err = templates.Group(c.language, all, blocking)
	} else if len(members) > 0 {
		c.merged = true
	}
	return members, err
}

// checkGrounds marks a green stale while the contract may have changed, or a
// standing approval behind it may have been revoked.
func (c *combined) checkGrounds(ctx context.Context, q store.Queries, repository int64) error {
	for _, verdict := range c.behind {
		for _, rules := range []store.Key{store.RepositoryKey(repository), store.BranchKey(repository, verdict.Base)} {
			checking, err := q.Unfinished(ctx, rules)
			if err != nil {
				return err
			}
			c.stale = c.stale || checking
		}
		for _, number := range verdict.Output.RestsOn {
			ground, err := q.Verdict(ctx, store.PullID{Repository: repository, Number: number})
			if err != nil {
				return err
			}
			c.stale = c.stale || ground.Stale
		}
	}
	return nil
}
