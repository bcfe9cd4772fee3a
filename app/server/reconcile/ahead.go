package reconcile

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// likelyOwners is how many of a repository's owners a new pull request reads, before it is known whose files it changes.
const likelyOwners = 4

// comparisonAhead is the diff to read together with the pull request, if the webhooks suggest one.
func (e *evaluation) comparisonAhead() (github.CompareQuery, bool) {
	query, likely := e.likelyComparison()
	if query.Head != e.stored.Head {
		query.MergeBaseHint = cmp.Or(e.stored.Last.MergeBase, e.stored.Hint.BaseSHA)
	}
	return query, likely
}

// factsAhead guesses the facts that the evaluation will want. Only their names are remembered: they are read afresh.
func (e *evaluation) factsAhead() pr.Wanted {
	wanted := checks.Expect(e.history, e.snapshot.Signals)
	if e.stored.Head != "" {
		return wanted
	}
	recent, _ := e.files.owners.Get(e.repo.ID)
	return pr.Join(wanted, recent)
}

// rememberOwners notes the owners that a new pull request needed. One without write access takes a second read, so it is left out.
func (e *evaluation) rememberOwners(consulted pr.Wanted) {
	if e.stored.Head != "" {
		return
	}
	recent, _ := e.files.owners.Get(e.repo.ID)
	all, facts := pr.Join(consulted, recent), e.snapshot.Facts
	teams := slices.DeleteFunc(all.Teams, func(team policy.Owner) bool { return !facts.Teams[team].CanOwn })
	users := slices.DeleteFunc(all.Access, func(user policy.Owner) bool { return facts.Access[user] < pr.Write })
	e.files.owners.Add(e.repo.ID, pr.Wanted{Teams: teams[:min(len(teams), likelyOwners)], Access: users[:min(len(users), likelyOwners)]})
}
