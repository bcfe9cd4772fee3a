package github

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const botSuffix = "[bot]"

// actorNode is an account. It is zero where the account was deleted.
type actorNode struct {
	Kind       string `json:"__typename"`
	DatabaseID int64
	Login      string
}

const (
	actorFields = "{ __typename login ... on User { databaseId } ... on Bot { databaseId } }"
	userFields  = "{ login databaseId }"
)

// person gives a bot's login back the suffix that GraphQL drops.
func (a actorNode) person() pr.Person {
	login, suffixed := strings.CutSuffix(a.Login, botSuffix)
	if suffixed || a.Kind == "Bot" {
		return pr.Person{ID: a.DatabaseID, Login: login + botSuffix, Bot: true}
	}
	return pr.Person{ID: a.DatabaseID, Login: login}
}

// isAccount reports whether the author is the App's own account.
func (i Identity) isAccount(author pr.Person) bool {
	return author.Bot && strings.EqualFold(author.Login, i.Slug+botSuffix)
}

type commentNode struct {
	// The schema lets either id be null, and promises the older one only 32 bits.
	FullDatabaseID json.Number
	DatabaseID     int64
	Body           string
	CreatedAt      time.Time
	LastEditedAt   *time.Time
	Author, Editor actorNode
}

func (n commentNode) id() int64 {
	full, _ := n.FullDatabaseID.Int64()
	return cmp.Or(full, n.DatabaseID)
}

type reviewNode struct {
	commentNode
	ID          string
	State       string
	SubmittedAt time.Time
	Commit      objectNode
	Comments    *connection[commentNode]
}

// Only comments in the conversation are asked for databaseId. GitHub has announced its removal from
// reviews and their comments, and one unknown field fails a whole query.
const (
	commentFields           = "fullDatabaseId body createdAt lastEditedAt author " + actorFields + " editor " + actorFields
	commentsSelection       = "{ " + backwardPageInfo + " nodes { databaseId " + commentFields + " } }"
	reviewCommentsSelection = "{ " + forwardPageInfo + " nodes { " + commentFields + " } }"
	reviewsSelection        = "{ " + forwardPageInfo + " nodes { id state submittedAt commit { oid } " + commentFields +
		" comments(first: 100) " + reviewCommentsSelection + " } }"
	pendingReview = "PENDING"
)

func (n commentNode) comment(kind pr.CommentKind, self Identity) pr.Comment {
	author, edited := n.Author.person(), n.LastEditedAt != nil
	return pr.Comment{
		Ref: pr.CommentRef{Kind: kind, ID: n.id()}, Author: author, Body: n.Body, CreatedAt: n.CreatedAt,
		Edited: edited, EditedByOther: edited && !n.Editor.person().Is(author), Own: self.isAccount(author),
	}
}

// readThread converts the conversation, reading the pages that the first query left out.
func (c *Client) readThread(ctx context.Context, self Identity, pull pullNode, after int64) (pr.Thread, error) {
	nodes, from, err := c.commentsBackTo(ctx, pull, after)
	if err != nil {
		return pr.Thread{}, err
	}
	thread := pr.Thread{From: from}
	for _, node := range nodes {
		thread.Comments = append(thread.Comments, node.comment(pr.IssueComment, self))
	}
	reviews, err := allNodes(pull.Reviews, func(cursor string) (*connection[reviewNode], error) {
		return pullPage[reviewNode](ctx, c, pull.Number, "reviews(first: 100, after: %s)", cursor, reviewsSelection)
	})
	if err != nil {
		return pr.Thread{}, err
	}
	for _, review := range reviews {
		comments, err := c.reviewWithComments(ctx, self, review)
		if err != nil {
			return pr.Thread{}, err
		}
		thread.Comments = append(thread.Comments, comments...)
	}
	if slices.ContainsFunc(thread.Comments, func(comment pr.Comment) bool { return comment.Ref.ID == 0 }) {
		return pr.Thread{}, incomplete("a comment's id")
	}
	return thread, nil
}

// commentsBackTo pages backwards until the id is covered. from is 0 if it reached the start.
func (c *Client) commentsBackTo(ctx context.Context, pull pullNode, id int64) (nodes []*commentNode, from int64, err error) {
	for page, cursor := pull.Comments, ""; ; {
		if !page.isComplete() || page.PageInfo.HasPreviousPage && (len(page.Nodes) == 0 || page.PageInfo.StartCursor == cursor) {
			return nil, 0, incomplete("part of the conversation")
		}
		nodes, cursor = append(page.Nodes, nodes...), page.PageInfo.StartCursor
		if !page.PageInfo.HasPreviousPage {
			return nodes, 0, nil
		}
		if oldest := nodes[0].id(); oldest <= id {
			return nodes, oldest, nil
		}
		page, err = pullPage[commentNode](ctx, c, pull.Number, "comments(last: 100, before: %s)", cursor, commentsSelection)
		if err != nil {
			return nil, 0, err
		}
	}
}

func (c *Client) reviewWithComments(ctx context.Context, self Identity, review *reviewNode) ([]pr.Comment, error) {
	if review.State == pendingReview {
		return nil, nil
	}
	summary := review.comment(pr.Review, self)
	summary.CreatedAt, summary.Review, summary.Commit = review.SubmittedAt, reviewState(review.State), review.Commit.OID

	nodes, err := allNodes(review.Comments, func(cursor string) (*connection[commentNode], error) {
		var more reviewNode
		q := &query{name: "ReviewComments"}
		q.add("node(id: "+q.variable("ID!", review.ID)+")",
			"... on PullRequestReview { comments(first: 100, after: "+q.text(cursor)+") "+reviewCommentsSelection+" }", &more)
		err := c.installation.run(ctx, q)
		return more.Comments, err
	})
	comments := []pr.Comment{summary}
	for _, node := range nodes {
		comments = append(comments, node.comment(pr.ReviewComment, self))
	}
	return comments, err
}

func reviewState(state string) pr.ReviewState { return pr.ReviewState(strings.ToLower(state)) }
