package github

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks"
)

const (
	// maxActivityPages bounds the history read of a long-lived branch.
	maxActivityPages = 10
	// maxCommentPages bounds the comments read of a busy repository, in which a first look waits for them.
	maxCommentPages = 100
)

// Pushes returns who moved a branch, newest first. It returns none where the
// App may not know, as on most forks.
func (c *Client) Pushes(ctx context.Context, headRepo, headRef string) ([]checks.Push, error) {
	if headRepo == "" {
		return nil, nil
	}
	type activity struct {
		Before, After checks.SHA
		Type          string `json:"activity_type"`
		Actor         *gh.User
	}
	var pushes []checks.Push
	filter := url.Values{"ref": {"refs/heads/" + headRef}, "per_page": {fmt.Sprint(pageSize)}}
	for range maxActivityPages {
		page, response, err := get[[]activity](ctx, c.rest, "repos/"+headRepo+"/activity?"+filter.Encode())
		if errors.Is(err, ErrUnavailable) && len(pushes) == 0 {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read the pushes to %s in %s: %w", headRef, headRepo, err)
		}
		for _, move := range page {
			if move.Type != "branch_deletion" {
				pushes = append(pushes, checks.Push{Before: move.Before, After: move.After, By: restPerson(move.Actor)})
			}
		}
		if response.After == "" {
			break
		}
		filter.Set("after", response.After)
	}
	return pushes, nil
}

// OwnComments yields the bodies of the App's comments in the repository that were
// written or edited since a time, newest first, among its latest 10,000. An error ends it.
func (c *Client) OwnComments(ctx context.Context, since time.Time) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		self, err := c.installation.app.Identity(ctx)
		if err != nil {
			yield("", err)
			return
		}
		filter := &gh.IssueListCommentsOptions{Sort: new("created"), Direction: new("desc"), ListOptions: gh.ListOptions{Page: 1, PerPage: pageSize}}
		if !since.IsZero() {
			filter.Since = new(since.UTC())
		}
		for filter.Page != 0 && filter.Page <= maxCommentPages {
			comments, err := c.commentPage(ctx, filter)
			if isMissing(err) && filter.Page == 1 {
				return
			}
			if err != nil {
				yield("", err)
				return
			}
			for _, comment := range comments {
				if self.wrote(restPerson(comment.User)) && !yield(comment.GetBody(), nil) {
					return
				}
			}
		}
	}
}

// commentPage reads a page of the repository's comments, and moves the filter on to the next.
func (c *Client) commentPage(ctx context.Context, filter *gh.IssueListCommentsOptions) ([]*gh.IssueComment, error) {
	return attempt(ctx, c, "list comments", func(repo Repo) ([]*gh.IssueComment, error) {
		comments, response, err := c.rest.Issues.ListComments(ctx, repo.Owner, repo.Name, 0, filter)
		if err == nil {
			filter.Page = response.NextPage
		}
		return comments, err
	})
}
