package github

import (
	"context"
	"iter"
	"net/url"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// maxCommentPages bounds the comments read of a busy repository, in which a first look waits for them.
const maxCommentPages = 100

// restComment is a comment, review or review comment as REST gives it.
type restComment struct {
	ID          int64
	NodeID      string `json:"node_id"`
	User        restUser
	Body, State string
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	SubmittedAt time.Time `json:"submitted_at"`
	CommitID    pr.SHA    `json:"commit_id"`
	App         *struct{} `json:"performed_via_github_app"`
}

func (r restComment) comment(kind pr.CommentKind, self Identity) pr.Comment {
	author := r.User.person()
	comment := pr.Comment{
		Ref: pr.CommentRef{Kind: kind, ID: r.ID}, Author: author, Body: r.Body, CreatedAt: r.CreatedAt,
		// A review comment's time also moves when its review is submitted or its line does.
		Edited: kind == pr.IssueComment && r.UpdatedAt.After(r.CreatedAt),
		Own:    self.isAccount(author), ViaApp: r.App != nil && !author.Bot,
	}
	if kind == pr.Review {
		comment.CreatedAt, comment.Review, comment.Commit = r.SubmittedAt, reviewState(r.State), r.CommitID
	}
	return comment
}

func commentPath(pull int, ref pr.CommentRef) string {
	switch ref.Kind {
	case pr.ReviewComment:
		return pathOf("pulls/comments/%d", ref.ID)
	case pr.Review:
		return pathOf("pulls/%d/reviews/%d", pull, ref.ID)
	default:
		return pathOf("issues/comments/%d", ref.ID)
	}
}

func (c *Client) getComment(ctx context.Context, pull int, ref pr.CommentRef) (restComment, error) {
	found, err := get[restComment](ctx, c.rest, commentPath(pull, ref))
	if err == nil && found.ID != ref.ID {
		err = incomplete(ref.String())
	}
	return found, err
}

// readComment reads one comment through REST, which alone shows whether an App
// wrote it with a person's token. It returns nil for one that is gone.
func (c *Client) readComment(ctx context.Context, pull int, ref pr.CommentRef) (*pr.Comment, error) {
	self, err := c.installation.app.Identity(ctx)
	if err != nil {
		return nil, err
	}
	found, err := c.getComment(ctx, pull, ref)
	if err != nil {
		return nil, unlessMissing(err)
	}
	return new(found.comment(ref.Kind, self)), nil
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
