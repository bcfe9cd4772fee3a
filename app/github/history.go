package github

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// maxActivityPages bounds the history read of a long-lived branch.
	maxActivityPages = 10
	// maxCommentPages bounds the comments read of a busy repository, in which a first look waits for them.
	maxCommentPages = 100
)

type restActivity struct {
	Before, After pr.SHA
	Type          string `json:"activity_type"`
	Actor         restUser
	Timestamp     time.Time
}

// Pushes returns who moved a branch, newest first. It returns none where the
// App may not know, as on most forks.
func (c *Client) Pushes(ctx context.Context, headRepo, headRef string) ([]pr.Push, error) {
	if headRepo == "" {
		return nil, nil
	}
	repository := c.rest
	if !strings.EqualFold(headRepo, c.repo().String()) {
		repository = c.installation.rest.below("repos/" + headRepo)
	}
	var pushes []pr.Push
	read := 0
	for page, err := range pages[[]restActivity](ctx, repository, "activity?ref="+url.QueryEscape("refs/heads/"+headRef), 1) {
		if errors.Is(err, ErrUnavailable) && len(pushes) == 0 {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read the pushes to %s in %s: %w", headRef, headRepo, err)
		}
		for _, move := range page {
			if move.Type != "branch_deletion" {
				pushes = append(pushes, pr.Push{Before: move.Before, After: move.After, By: move.Actor.person()})
			}
		}
		if read++; read == maxActivityPages {
			break
		}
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
		path := "issues/comments?sort=created&direction=desc"
		if !since.IsZero() {
			path += "&since=" + url.QueryEscape(since.UTC().Format(time.RFC3339))
		}
		call := func(ctx context.Context, r request) (*gh.Response, error) {
			return attempt(ctx, c, "list comments", func() (*gh.Response, error) { return c.rest(ctx, r) })
		}
		read := 0
		for comments, err := range pages[[]restComment](ctx, call, path, 1) {
			if err != nil && (read > 0 || !isMissing(err)) {
				yield("", err)
			}
			for _, comment := range comments {
				if self.isAccount(comment.User.person()) && !yield(comment.Body, nil) {
					return
				}
			}
			if read++; read == maxCommentPages {
				return
			}
		}
	}
}
