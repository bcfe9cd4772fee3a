package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	// GitHub cuts its lists of files at these lengths, and does not say so.
	maxComparedFiles = 300
	maxPullFiles     = 3000
	// maxCommits bounds the calls one pull request can cost. Past it, the diff is incomplete.
	maxCommits = 10_000
)

var fullSHA = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// CompareQuery names a diff: from where Head left Base, to Head.
type CompareQuery struct {
	// Base is a branch or a commit.
	Base string
	Head pr.SHA
	// Pull is the pull request with this very diff, or 0 if there is none, as in a stack.
	Pull int
	// ChangedFilesHint is how many files to expect, and MergeBaseHint where Head probably left Base. They only save time.
	ChangedFilesHint int
	MergeBaseHint    pr.SHA
}

// restObject is a git object of which only the id is read.
type restObject struct{ SHA pr.SHA }

type restCommit struct {
	SHA     pr.SHA
	Author  restUser
	Parents []restObject
}

type restFile struct {
	Path                 string `json:"filename"`
	OldPath              string `json:"previous_filename"`
	Status, SHA, Patch   string
	Additions, Deletions int
}

type restComparison struct {
	Base         restObject `json:"base_commit"`
	MergeBase    restObject `json:"merge_base_commit"`
	TotalCommits *int       `json:"total_commits"`
	Commits      []restCommit
	Files        []restFile
}

// Comparison is a diff as far as one round of reads can tell. [Client.Details] finishes it.
type Comparison struct {
	// BaseTip is the commit that Base named. MergeBase is empty for unrelated histories.
	BaseTip, MergeBase pr.SHA
	Commits            []pr.Commit

	query CompareQuery
	// files came from the comparison, so by SHA. They are all there are if listedAll is set.
	files     []restFile
	listedAll bool
	// pullPages and headTree were read ahead, or are nil.
	pullPages  [][]restFile
	headTree   *restTree
	incomplete bool
}

// Answers reports whether the comparison, which may be nil, is the diff that a query by commits names.
func (c *Comparison) Answers(q CompareQuery) bool {
	return c != nil && string(c.BaseTip) == q.Base && c.query.Head == q.Head && c.query.Pull == q.Pull
}

// Compare starts reading a diff.
func (c *Client) Compare(ctx context.Context, q CompareQuery) (*Comparison, error) {
	comparison, err := attempt(ctx, c, "compare "+q.Head.Short()+" with "+q.Base, func() (*Comparison, error) {
		comparison := &Comparison{query: q}
		group, ctx := NewGroup(ctx)
		group.Go(func() error { return c.readComparison(ctx, comparison) })
		c.readTreesAhead(ctx, group, comparison)
		if q.ChangedFilesHint >= maxComparedFiles {
			readInto(group, &comparison.pullPages, func() ([][]restFile, error) { return c.morePullPages(ctx, q.Pull, nil, q.ChangedFilesHint) })
		}
		return comparison, group.Wait()
	})
	return comparison, staleIfMissing(err)
}

func (c *Client) readComparison(ctx context.Context, comparison *Comparison) error {
	q := comparison.query
	first, err := get[restComparison](ctx, c.rest, comparePath(q.Base, q.Head, 1, pageSize))
	if isUndiffable(err) {
		comparison.incomplete, comparison.BaseTip, err = true, pr.SHA(q.Base), nil
		if !fullSHA.MatchString(q.Base) {
			comparison.BaseTip, err = c.branchTip(ctx, q.Base)
		}
		return err
	}
	if err != nil {
		return err
	}
	comparison.BaseTip, comparison.MergeBase = first.Base.SHA, first.MergeBase.SHA
	if comparison.BaseTip == "" || comparison.MergeBase == "" || first.TotalCommits == nil {
		return incomplete("the commits compared")
	}
	comparison.files = first.Files
	comparison.listedAll = first.Files != nil && len(first.Files) < maxComparedFiles && len(first.Files) >= q.ChangedFilesHint
	comparison.incomplete = *first.TotalCommits > maxCommits
	comparison.Commits, err = c.allCommits(ctx, comparison, first)
	return err
}

func comparePath(base string, head pr.SHA, page, commits int) string {
	return fmt.Sprintf("compare/%s...%s?page=%d&per_page=%d", url.QueryEscape(base), url.QueryEscape(string(head)), page, commits)
}

func (c *Client) allCommits(ctx context.Context, comparison *Comparison, first restComparison) ([]pr.Commit, error) {
	total := min(*first.TotalCommits, maxCommits)
	pages := [][]restCommit{first.Commits}
	if len(first.Commits) < total {
		var err error
		pages, err = fillPages(ctx, pages, pagesFor(total), func(ctx context.Context, page int) ([]restCommit, error) {
			found, err := get[restComparison](ctx, c.rest, comparePath(string(comparison.BaseTip), comparison.query.Head, page, pageSize))
			return found.Commits, err
		})
		if err != nil {
			return nil, err
		}
	}
	commits := convert(slices.Concat(pages...), func(found restCommit) pr.Commit {
		return pr.Commit{SHA: found.SHA, Author: found.Author.person(), Parents: convert(found.Parents, func(parent restObject) pr.SHA { return parent.SHA })}
	})
	if len(commits) < total {
		return nil, incomplete("some of the commits")
	}
	return commits, nil
}

// morePullPages extends the pages of a pull request's files to cover so many.
// They take no SHA, so they only ever add patches and renames to what trees show.
func (c *Client) morePullPages(ctx context.Context, pull int, have [][]restFile, files int) ([][]restFile, error) {
	if pull == 0 {
		return nil, nil
	}
	return fillPages(ctx, have, pagesFor(min(files, maxPullFiles)), func(ctx context.Context, page int) ([]restFile, error) {
		found, err := get[[]restFile](ctx, c.rest, pathOf("pulls/%d/files?page=%d&per_page=%d", pull, page, pageSize))
		if hasStatus(err, http.StatusUnprocessableEntity) || isUndiffable(err) {
			return nil, nil // The diff is too large for GitHub: blobs make up for it.
		}
		return found, err
	})
}

// fillPages reads, all at once, the pages after those in hand.
func fillPages[T any](ctx context.Context, have [][]T, count int, read func(ctx context.Context, page int) ([]T, error)) ([][]T, error) {
	pages := make([][]T, max(count, len(have)))
	group, ctx := NewGroup(ctx)
	for i := copy(pages, have); i < count; i++ {
		readInto(group, &pages[i], func() ([]T, error) { return read(ctx, i+1) })
	}
	return pages, group.Wait()
}

// Files returns the files known so far, without modes or old blob ids. It may
// lack some: it is for guessing which facts to read, never for a verdict.
func (c *Comparison) Files() []policy.FileChange {
	listed := c.files
	if fromPull := slices.Concat(c.pullPages...); len(fromPull) > len(listed) {
		listed = fromPull
	}
	return convert(listed, restFile.change)
}

func (file restFile) change() policy.FileChange {
	change := policy.FileChange{
		Path: file.Path, Operation: policy.Modify, NewBlob: file.SHA,
		Additions: file.Additions, Deletions: file.Deletions,
	}
	switch file.Status {
	case "added", "copied":
		change.Operation = policy.Create
	case "removed":
		change.Operation, change.NewBlob = policy.Delete, ""
	case "renamed":
		change.OldPath = file.OldPath
	}
	return change
}

// readSpanPaths lists the files that some commits change. It returns nil if GitHub
// cannot list them all, or no longer has the commits.
func (c *Client) readSpanPaths(ctx context.Context, span pr.Span) ([]string, error) {
	found, err := get[restComparison](ctx, c.rest, comparePath(string(span.From), span.To, 1, 1))
	switch {
	case isMissing(err) || isUndiffable(err):
		return nil, nil
	case err != nil || found.Files == nil || len(found.Files) >= maxComparedFiles:
		return nil, err
	}
	paths := []string{}
	for _, file := range found.Files {
		if paths = append(paths, file.Path); file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	return paths, nil
}
