package web

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	// highlightTime bounds the colouring of code that is slow to lex. Later lines are shown plain.
	highlightTime = 2 * time.Second
	// maxBlobDiffs is how many files one diff reads whole, at two calls each.
	maxBlobDiffs = 20
)

// addDiffs reads the changed lines with the visitor's own token. If GitHub does not give them, the page says so.
func (v *visit) addDiffs(page *site.Decision, o storedDecision) error {
	d := o.Decision
	// A page that reloads itself would spend the visitor's rate limit.
	if len(d.Files) == 0 || d.Kind == plan.KindQuestion || page.Viewer.Recording() {
		page.Files = nil
		return nil
	}
	answer, answered, err := v.lastAnswer(o)
	if err != nil {
		return err
	}
	changed, added := compareFiles(answered, d)
	var whole, since []policy.Change
	err = v.withToken(func(user *github.User) (err error) {
		ctx, cancel := context.WithTimeout(v.r.Context(), gitHubTimeout)
		defer cancel()
		if whole, err = readChanges(ctx, user, o.onGitHub(), d); err == nil {
			since = diffBlobs(ctx, user, o.onGitHub(), changed)
		}
		return err
	})
	if errors.Is(err, errSignedOut) {
		return err
	} else if page.DiffFailed = err != nil; page.DiffFailed {
		v.logFailure(err)
	}

	ctx, cancel := context.WithTimeout(v.r.Context(), highlightTime)
	defer cancel()
	page.Diff = site.NewDiff(ctx, "file", d.Files, whole)
	page.Diff.Unlisted += max(0, d.FileCount-len(d.Files))
	if answer != nil {
		page.Since = &site.Since{Answer: *answer, OnGitHub: len(since) < len(changed) || len(answered.Files) < answered.FileCount}
		if !page.Since.OnGitHub {
			files := make([]policy.FileRisk, len(since))
			for i, change := range since {
				files[i].FileChange = change.FileChange
			}
			page.Since.Diff, page.Since.Added = site.NewDiff(ctx, "since", files, since), added
		}
	}
	return nil
}

// readChanges reads a decision's changed lines. GitHub's comparison leaves out
// large patches, and files past the 300th, so those are worked out from their blobs.
func readChanges(ctx context.Context, user *github.User, repo github.Repo, d decision.Decision) ([]policy.Change, error) {
	compared, err := user.Diff(ctx, repo, d.MergeBase, d.Head)
	if err != nil {
		return nil, err
	}
	changes := slices.DeleteFunc(compared.Changes, func(change policy.Change) bool { return change.Content != policy.Text })
	var missing []policy.FileChange
	for _, file := range d.Files {
		hasBlobs := (file.OldBlob != "" || file.Operation == policy.Create) && (file.NewBlob != "" || file.Operation == policy.Delete)
		if hasBlobs && file.Additions+file.Deletions > 0 && !file.Has(policy.RuleUnscanned) &&
			!slices.ContainsFunc(changes, func(change policy.Change) bool { return change.Path == file.Path }) {
			missing = append(missing, file.FileChange)
		}
	}
	return append(changes, diffBlobs(ctx, user, repo, missing)...), nil
}

// diffBlobs returns the changes of those of the first files that could be read.
func diffBlobs(ctx context.Context, user *github.User, repo github.Repo, files []policy.FileChange) []policy.Change {
	changes := make([]policy.Change, min(len(files), maxBlobDiffs))
	group, ctx := github.NewGroup(ctx)
	group.SetLimit(parallelReads)
	for i := range changes {
		group.Go(func() error {
			changes[i], _ = user.DiffBlobs(ctx, repo, files[i])
			return nil
		})
	}
	_ = group.Wait() // A file that failed is Unscanned, and the page says that it is not shown.
	return slices.DeleteFunc(changes, func(change policy.Change) bool { return change.Content == policy.Unscanned })
}

// lastAnswer returns the visitor's latest answer, on an earlier commit, to a decision that held some of these files.
func (v *visit) lastAnswer(o storedDecision) (*decision.Answer, decision.Decision, error) {
	own := slices.DeleteFunc(slices.Clone(o.answers), func(a decision.Answer) bool {
		// They read nothing for an approval that was carried over or standing.
		read := a.Source == decision.SourceComment || a.Source == decision.SourceReview
		return !read || !a.By.Is(v.me()) || a.Unconfirmed || a.Verb == command.Reopen || a.Head == o.Decision.Head || a.At.After(o.Decision.AskedAt)
	})
	if len(own) == 0 {
		return nil, decision.Decision{}, nil
	}
	slices.SortStableFunc(own, func(a, b decision.Answer) int { return a.At.Compare(b.At) })
	earlier, err := v.DB.Decisions(v.r.Context(), o.Pull())
	for _, answer := range slices.Backward(own) {
		for _, d := range slices.Backward(earlier) {
			// An objection may name no decision, and is then to the whole commit.
			answers := d.ID == answer.Decision || answer.Decision == "" && answer.Verb != command.Approve && d.Head == answer.Head
			if !answers || d.Kind != plan.KindChange {
				continue
			}
			if _, added := compareFiles(d, o.Decision); len(added) < len(o.Decision.Files) {
				answer.Decision = d.ID
				return &answer, d, nil
			}
		}
	}
	return nil, decision.Decision{}, err
}

// compareFiles returns how the current decision's files differ from their versions in the answered
// one, and the paths that it did not hold. It goes by blobs, so a rebase alone changes nothing.
func compareFiles(answered, current decision.Decision) (changed []policy.FileChange, added []string) {
	for _, file := range current.Files {
		at := slices.IndexFunc(answered.Files, func(old policy.FileRisk) bool { return old.Path == file.Path })
		if at < 0 {
			added = append(added, file.Path)
		} else if old := answered.Files[at]; old.NewBlob != file.NewBlob || old.NewMode != file.NewMode {
			changed = append(changed, policy.FileChange{
				Path: file.Path, OldBlob: old.NewBlob, NewBlob: file.NewBlob, OldMode: old.NewMode, NewMode: file.NewMode,
			})
		}
	}
	return changed, added
}
