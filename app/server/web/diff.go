package web

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// highlightTime bounds the colouring of code that is slow to lex. Later lines are shown plain.
const highlightTime = 2 * time.Second

// addDiffs reads the changed lines with the visitor's own token. If GitHub does not give them, the page says so.
func (v *visit) addDiffs(page *site.Decision, o openDecision) error {
	d := o.Decision
	if len(d.Files) == 0 || d.Kind == checks.KindQuestion {
		page.Files = nil
		return nil
	}
	last, answered, err := v.lastAnswer(o)
	if err != nil {
		return err
	}
	var whole, since github.Diff
	var sinceErr error
	err = v.withToken(func(user *github.User) (err error) {
		ctx, cancel := context.WithTimeout(v.r.Context(), gitHubTimeout)
		defer cancel()
		var reads sync.WaitGroup
		defer reads.Wait()
		if last != nil {
			reads.Go(func() { since, sinceErr = user.Diff(ctx, o.onGitHub(), last.Head, d.Head) })
		}
		whole, err = user.Diff(ctx, o.onGitHub(), d.MergeBase, d.Head)
		return err
	})
	if errors.Is(err, errSignedOut) {
		return err
	} else if page.DiffFailed = err != nil; page.DiffFailed {
		v.logFailure(err)
	}

	ctx, cancel := context.WithTimeout(v.r.Context(), highlightTime)
	defer cancel()
	if last != nil {
		// After a rebase, GitHub's comparison starts at an older commit than the one that was answered.
		page.Since = &site.Since{Answer: *last, OnGitHub: sinceErr != nil || since.Incomplete || since.MergeBase != last.Head}
		if !page.Since.OnGitHub {
			page.Since.Diff = site.NewDiff(ctx, "since", changedIn(answered, d, since.Changes), since.Changes)
		}
		for _, file := range d.Files {
			if !held(answered, d, file.FileChange) {
				page.Since.Added = append(page.Since.Added, file.Path)
			}
		}
	}
	page.Diff = site.NewDiff(ctx, "file", d.Files, whole.Changes)
	page.Diff.Unlisted += max(0, d.FileCount-len(d.Files))
	return nil
}

// lastAnswer returns the visitor's latest answer, on an earlier commit, to a decision that held some of these files.
func (v *visit) lastAnswer(o openDecision) (*checks.Answer, checks.Decision, error) {
	own := slices.DeleteFunc(slices.Clone(o.answers), func(a checks.Answer) bool {
		// They read nothing for an approval that was carried over or standing.
		read := a.Source == checks.SourceComment || a.Source == checks.SourceReview
		return !read || !a.By.Is(v.me()) || a.Decision == "" || a.Unconfirmed || a.Verb == checks.Reopen ||
			a.Head == o.Decision.Head || a.At.After(o.Decision.AskedAt)
	})
	slices.SortStableFunc(own, func(a, b checks.Answer) int { return a.At.Compare(b.At) })
	for _, answer := range slices.Backward(own) {
		c, err := v.DB.Case(v.r.Context(), o.Repository, answer.Decision)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, c.Decision, err
		}
		if c.Decision.Kind == checks.KindChange &&
			slices.ContainsFunc(o.Decision.Files, func(file policy.FileRisk) bool { return held(c.Decision, o.Decision, file.FileChange) }) {
			return &answer, c.Decision, nil
		}
	}
	return nil, checks.Decision{}, nil
}

// held reports whether the answered decision held a file of the current one. A
// superseded decision lists only its first files, and then its rule and owners tell.
func held(answered, current checks.Decision, file policy.FileChange) bool {
	if len(answered.Files) < answered.FileCount && answered.Rule == current.Rule && slices.Equal(answered.Owners, current.Owners) {
		return true
	}
	return lists(answered, file)
}

func lists(d checks.Decision, file policy.FileChange) bool {
	return slices.ContainsFunc(d.Files, func(listed policy.FileRisk) bool { return listed.Path == file.Path || listed.Path == file.OldPath })
}

// changedIn returns the changes to files that the answered decision held.
func changedIn(answered, current checks.Decision, changes []policy.Change) []policy.FileRisk {
	var files []policy.FileRisk
	for _, change := range changes {
		if lists(answered, change.FileChange) || lists(current, change.FileChange) && held(answered, current, change.FileChange) {
			files = append(files, policy.FileRisk{FileChange: change.FileChange})
		}
	}
	return files
}
