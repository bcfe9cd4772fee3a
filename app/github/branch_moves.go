package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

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
			moves = append(moves, BranchMove{pr.Push{Before: a.Before, After: a.After, By: a.Actor.person()}, a.Timestamp, merge, forced})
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
