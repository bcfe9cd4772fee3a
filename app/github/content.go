package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks"
)

// PostComment comments on a pull request. After a passing fault the comment may exist all the same.
func (c *Client) PostComment(ctx context.Context, number int, body string) (checks.Post, error) {
	var posted checks.Post
	err := c.writeContent(ctx, fmt.Sprintf("comment on pull request %d", number), func(ctx context.Context, repo Repo) error {
		comment, _, err := c.rest.Issues.CreateComment(ctx, repo.Owner, repo.Name, number, &gh.IssueComment{Body: &body})
		posted = checks.Post{CommentID: comment.GetID(), At: comment.GetCreatedAt().Time}
		if err == nil && (posted.CommentID == 0 || posted.At.IsZero()) {
			return incomplete("the new comment")
		}
		return err
	})
	return posted, err
}

// EditComment replaces the text of one of the App's comments.
func (c *Client) EditComment(ctx context.Context, id int64, body string) error {
	return c.writeContent(ctx, fmt.Sprintf("edit comment %d", id), func(ctx context.Context, repo Repo) error {
		_, _, err := c.rest.Issues.EditComment(ctx, repo.Owner, repo.Name, id, &gh.IssueComment{Body: &body})
		return err
	})
}

// React gives a thumbs-up to something written on a pull request. Doing so twice is harmless.
func (c *Client) React(ctx context.Context, number int, ref checks.CommentRef) error {
	return c.writeContent(ctx, "react to "+ref.String(), func(ctx context.Context, repo Repo) (err error) {
		switch ref.Kind {
		case checks.IssueComment:
			_, _, err = c.rest.Reactions.CreateIssueCommentReaction(ctx, repo.Owner, repo.Name, ref.ID, "+1")
		case checks.ReviewComment:
			_, _, err = c.rest.Reactions.CreatePullRequestCommentReaction(ctx, repo.Owner, repo.Name, ref.ID, "+1")
		default:
			err = c.reactToReview(ctx, number, ref)
		}
		return err
	})
}

const addReaction = `mutation React($subject: ID!) { addReaction(input: {subjectId: $subject, content: THUMBS_UP}) { reaction { content } } }`

// reactToReview uses GraphQL, because REST has no reactions on a review's own text.
func (c *Client) reactToReview(ctx context.Context, number int, ref checks.CommentRef) error {
	review, err := c.getComment(ctx, number, ref)
	if err != nil {
		return err
	}
	answer, err := c.installation.postGraphQL(ctx, addReaction, map[string]any{"subject": review.NodeID})
	if err != nil || len(answer.Errors) == 0 {
		return err
	}
	failure := answer.Errors[0]
	if failure.Type == "NOT_FOUND" || failure.Type == "UNPROCESSABLE" {
		return fmt.Errorf("%w: %w", ErrRefused, failure)
	}
	return failure
}

// AddLabel puts a label on a pull request. GitHub creates the label if it is new.
func (c *Client) AddLabel(ctx context.Context, number int, name string) error {
	return c.writeContent(ctx, fmt.Sprintf("label pull request %d", number), func(ctx context.Context, _ Repo) error {
		// go-github sends a bare list, which GitHub no longer describes.
		return post(ctx, c.rest, c.path("issues/%d/labels", number), map[string][]string{"labels": {name}}, nil)
	})
}

// RemoveLabel takes a label off a pull request, if it is on it.
func (c *Client) RemoveLabel(ctx context.Context, number int, name string) error {
	return c.writeContent(ctx, fmt.Sprintf("unlabel pull request %d", number), func(ctx context.Context, repo Repo) error {
		_, err := c.rest.Issues.RemoveLabelForIssue(ctx, repo.Owner, repo.Name, number, url.PathEscape(name))
		return unlessMissing(err)
	})
}

// writeContent makes a write that falls under GitHub's limit on creating content.
func (c *Client) writeContent(ctx context.Context, action string, write func(context.Context, Repo) error) error {
	_, err := attempt(ctx, c, action, func(repo Repo) (struct{}, error) {
		return struct{}{}, write(context.WithValue(ctx, contentKey{}, true), repo)
	})
	if isMissing(err) {
		return fmt.Errorf("%w: %w", ErrNotFound, err)
	}
	return refusedIfFinal(err)
}

// refusedIfFinal marks the failures of a write that no retry can mend.
func refusedIfFinal(err error) error {
	if hasStatus(err, http.StatusUnprocessableEntity) || says(err, http.StatusForbidden, "locked", "commenting is disabled") {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}
