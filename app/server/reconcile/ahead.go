package reconcile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// likelyOwners is how many of a repository's owners a new pull request reads, before it is known whose files it changes.
const likelyOwners = 4

// likelyComparison guesses, from the webhooks, the diff to read together with the pull request.
func (e *evaluation) likelyComparison() (query github.CompareQuery, likely bool) {
	hint, stored := e.stored.Hint, e.stored
	if !hint.Stacked {
		query.Pull = e.id.Number
	}
	if hint.Head != "" && !hint.Received.Before(stored.EvaluatedAt) && (hint.Head != stored.Head || hint.Base != stored.Base) {
		query.Base, query.Head, query.ChangedFilesHint = hint.Base, hint.Head, hint.ChangedFiles
		if hint.Head != stored.Head {
			query.MergeBaseHint = cmp.Or(stored.Last.MergeBase, hint.BaseSHA)
		}
		return query, true
	}
	query.Base, query.Head = stored.Base, stored.Head
	// A pull request's own merge moves its base too, and needs no diff.
	unchanged := hint.Digest == stored.Last.Digest || hint.Received.Before(stored.EvaluatedAt)
	return query, stored.State == pr.Open && unchanged && slices.ContainsFunc(e.moves, func(m store.BranchMove) bool {
		return m.Name == stored.Base && m.Before != m.After && m.After != stored.BaseTip && !m.SeenAt.Before(stored.EvaluatedAt)
	})
}

// factsAhead guesses the facts that the evaluation will want. Only their names are remembered: they are read afresh.
func (e *evaluation) factsAhead() pr.Wanted {
	wanted := checks.Expect(e.history, e.snapshot.Signals)
	if e.stored.Head != "" {
		return wanted
	}
	recent, _ := e.recentOwners.Get(e.repo.ID)
	return pr.Join(wanted, recent)
}

// rememberOwners notes the owners that a new pull request needed. One without write access takes a second read, so it is left out.
func (e *evaluation) rememberOwners(consulted pr.Wanted) {
	if e.stored.Head != "" {
		return
	}
	recent, _ := e.recentOwners.Get(e.repo.ID)
	all, facts := pr.Join(consulted, recent), e.snapshot.Facts
	teams := slices.DeleteFunc(all.Teams, func(team policy.Owner) bool { return !facts.Teams[team].CanOwn })
	users := slices.DeleteFunc(all.Access, func(user policy.Owner) bool { return facts.Access[user] < pr.Write })
	e.recentOwners.Add(e.repo.ID, pr.Wanted{Teams: teams[:min(len(teams), likelyOwners)], Access: users[:min(len(users), likelyOwners)]})
}

// likelyFacts evaluates the change by its paths alone, so that the facts it will
// want can be read together with its files.
func (e *evaluation) likelyFacts(contracts plan.ContractFiles, comparison *github.Comparison) pr.Wanted {
	var planned []policy.Change
	owned := map[string]int{}
	for _, file := range comparison.Files() {
		// What is wanted depends on the owners, so a few files of each are enough.
		const enough = 20
		owners := fmt.Sprint(e.snapshot.Codeowners.Owners(file.Path))
		if owned[owners]++; owned[owners] <= enough {
			planned = append(planned, policy.Change{FileChange: file, Content: policy.Planned})
		}
	}
	guess := e.snapshot
	guess.Contracts = contracts.Assess(planned)
	return checks.Evaluate(guess, e.withPosts(), e.now()).Wanted
}

// withPosts is the history as far as it is known outside the transaction.
func (e *evaluation) withPosts() checks.History {
	history := e.history
	history.Posts = map[notice.Marker]pr.Post{}
	for _, comment := range e.read.Thread.Comments {
		if marker, ok := notice.FindMarker(comment.Body); ok && comment.Own {
			history.Posts[marker] = pr.Post{CommentID: comment.Ref.ID, At: comment.CreatedAt}
		}
	}
	return history
}
