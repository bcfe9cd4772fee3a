package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// PostComment comments on a pull request. After a passing fault the comment may exist all the same.
func (c *Client) PostComment(ctx context.Context, number int, body string) (posted pr.Post, err error) {
	err = c.writeContent(ctx, fmt.Sprintf("comment on pull request %d", number), func(ctx context.Context) (err error) {
		posted, err = postComment(ctx, c.rest, number, body)
		return err
	})
	return posted, err
}

func postComment(ctx context.Context, repository caller, number int, body string) (pr.Post, error) {
	var comment restComment
	err := repository.send(ctx, http.MethodPost, pathOf("issues/%d/comments", number), map[string]string{"body": body}, &comment)
	if err == nil && (comment.ID == 0 || comment.CreatedAt.IsZero()) {
		err = incomplete("the new comment")
	}
	return pr.Post{CommentID: comment.ID, At: comment.CreatedAt}, err
}

// EditComment replaces the text of one of the App's comments.
func (c *Client) EditComment(ctx context.Context, id int64, body string) error {
	return c.writeContent(ctx, fmt.Sprintf("edit comment %d", id), func(ctx context.Context) error {
		return c.rest.send(ctx, http.MethodPatch, pathOf("issues/comments/%d", id), map[string]string{"body": body}, nil)
	})
}

// React gives a thumbs-up to something written on a pull request. Doing so twice is harmless.
func (c *Client) React(ctx context.Context, number int, ref pr.CommentRef) error {
	return c.writeContent(ctx, "react to "+ref.String(), func(ctx context.Context) error {
		if ref.Kind == pr.Review {
			return c.reactToReview(ctx, number, ref)
		}
		return c.rest.send(ctx, http.MethodPost, commentPath(number, ref)+"/reactions", map[string]string{"content": "+1"}, nil)
	})
}

const addReaction = `mutation React($subject: ID!) { addReaction(input: {subjectId: $subject, content: THUMBS_UP}) { reaction { content } } }`

// reactToReview uses GraphQL, because REST has no reactions on a review's own text.
func (c *Client) reactToReview(ctx context.Context, number int, ref pr.CommentRef) error {
	review, err := c.getComment(ctx, number, ref)
	if err != nil {
		return err
	}
	answer, err := c.installation.postGraphQL(ctx, graphQLRequest{addReaction, map[string]any{"subject": review.NodeID}})
	if err != nil || len(answer.Errors) == 0 {
		return err
	}
	failure := answer.Errors[0]
	return markIf(failure.Type == "NOT_FOUND" || failure.Type == "UNPROCESSABLE", ErrRefused, failure)
}

// AddLabel puts a label on a pull request. It returns ErrRefused for a label that the
// repository does not have, if GitHub does not let the App create it.
func (c *Client) AddLabel(ctx context.Context, number int, name string) error {
	return c.writeContent(ctx, fmt.Sprintf("label pull request %d", number), func(ctx context.Context) error {
		err := c.rest.send(ctx, http.MethodPost, pathOf("issues/%d/labels", number), map[string][]string{"labels": {name}}, nil)
		if says(err, http.StatusForbidden, "not accessible", "create label") || says(err, http.StatusUnprocessableEntity, "create label") {
			return fmt.Errorf("%w: the App may not create labels, so create %q in the repository: %w", ErrRefused, name, err)
		}
		return err
	})
}

type label struct{ Name string }

func labelNames(labels []label) []string {
	return convert(labels, func(one label) string { return one.Name })
}

// Labels lists the repository's labels.
func (c *Client) Labels(ctx context.Context) ([]string, error) {
	labels, err := list[label](ctx, c.rest, "labels")
	return labelNames(labels), err
}

// RemoveLabel takes a label off a pull request, if it is on it.
func (c *Client) RemoveLabel(ctx context.Context, number int, name string) error {
	return c.writeContent(ctx, fmt.Sprintf("unlabel pull request %d", number), func(ctx context.Context) error {
		return unlessMissing(c.rest.send(ctx, http.MethodDelete, pathOf("issues/%d/labels/%s", number, name), nil, nil))
	})
}

// RequestReviewers asks people and teams to review a pull request, and skips owners that are neither. If one of them
// is its author or lacks access, GitHub asks none of them and the error is ErrRefused.
func (c *Client) RequestReviewers(ctx context.Context, number int, reviewers []policy.Owner) error {
	names := map[string][]string{}
	for _, owner := range reviewers {
		if login, isUser := owner.User(); isUser {
			names["reviewers"] = append(names["reviewers"], login)
		} else if slug, isTeam := c.ownTeam(owner); isTeam {
			names["team_reviewers"] = append(names["team_reviewers"], slug)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return c.writeContent(ctx, fmt.Sprintf("request reviews of pull request %d", number), func(ctx context.Context) error {
		return c.rest.send(ctx, http.MethodPost, pathOf("pulls/%d/requested_reviewers", number), names, nil)
	})
}

// writeContent makes a write that falls under GitHub's limit on creating content.
func (c *Client) writeContent(ctx context.Context, action string, write func(context.Context) error) error {
	return markRefused(markNotFound(c.do(ctx, action, func() error { return write(context.WithValue(ctx, contentKey{}, true)) })))
}
