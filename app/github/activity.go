package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// maxActivityPages bounds the history read of a long-lived branch.
const maxActivityPages = 10

type restActivity struct {
	Before, After pr.SHA
	Type          string `json:"activity_type"`
	Actor         restUser
	Timestamp     time.Time
}

func (a restActivity) push() pr.Push {
	return pr.Push{Before: a.Before, After: a.After, By: a.Actor.person()}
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
				pushes = append(pushes, move.push())
			}
		}
		if read++; read == maxActivityPages {
			break
		}
	}
	return pushes, nil
}

// BranchMove is a push or a merge, as the repository's activity lists it.
type BranchMove struct {
	pr.Push

	At time.Time
	// Merge is set for a pull request's merge and a merge queue's.
	Merge, Forced bool
}

// BranchMoves returns a branch's latest hundred moves, newest first, without its creation
// and deletion. It returns none where the App may not know.
func (c *Client) BranchMoves(ctx context.Context, branch string) ([]BranchMove, error) {
	activity, err := get[[]restActivity](ctx, c.rest, fmt.Sprintf("activity?per_page=%d&ref=%s", pageSize, url.QueryEscape("refs/heads/"+branch)))
	if err != nil && !errors.Is(err, ErrUnavailable) {
		return nil, fmt.Errorf("read the pushes to %s in %s: %w", branch, c.repo(), err)
	}
	var moves []BranchMove
	for _, a := range activity {
		merge, forced := a.Type == "pr_merge" || a.Type == "merge_queue_merge", a.Type == "force_push"
		if merge || forced || a.Type == "push" {
			moves = append(moves, BranchMove{a.push(), a.Timestamp, merge, forced})
		}
	}
	return moves, nil
}

// MergeCommits returns the commits at which the latest pull requests merged into a branch left it.
func (c *Client) MergeCommits(ctx context.Context, branch string) ([]pr.SHA, error) {
	return attempt(ctx, c, "list the pull requests merged into "+branch, func() ([]pr.SHA, error) {
		pulls, err := get[[]struct {
			MergedAt    time.Time `json:"merged_at"`
			MergeCommit pr.SHA    `json:"merge_commit_sha"`
		}](ctx, c.rest, "pulls?state=closed&sort=updated&direction=desc&per_page=50&base="+url.QueryEscape(branch))
		var commits []pr.SHA
		for _, pull := range pulls {
			if !pull.MergedAt.IsZero() {
				commits = append(commits, pull.MergeCommit)
			}
		}
		return commits, err
	})
}
