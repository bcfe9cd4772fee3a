package intake

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func (d *delivery) issueComment() write {
	if d.Issue.PullRequest == nil {
		return nil
	}
	comment := d.Comment.as(pr.IssueComment)
	marker, marked := notice.FindMarker(comment.Body)
	if !marked && d.Changes.Body != nil {
		marker, marked = notice.FindMarker(d.Changes.Body.From)
	}
	if !marked || !comment.Author.Bot {
		return d.commentChanged(comment)
	}
	switch {
	case d.Action == "created":
		// This settles a post whose answer was lost, even while reads lag.
		return func(ctx context.Context, tx *store.Tx) error {
			return tx.MarkPosted(ctx, d.pull(), string(marker), pr.Post{CommentID: comment.Ref.ID, At: comment.CreatedAt})
		}
	case d.Action == "deleted":
		return d.saveEdit(command.Edit{Ref: comment.Ref, Deleted: true})
	case d.Action == "edited" && d.Sender.ID != comment.Author.ID:
		return d.wakePull()
	default:
		return nil
	}
}

func (d *delivery) review() write { return d.commentChanged(d.Review.as(pr.Review)) }

func (d *delivery) reviewComment() write { return d.commentChanged(d.Comment.as(pr.ReviewComment)) }

func (c comment) as(kind pr.CommentKind) pr.Comment {
	comment := pr.Comment{
		Ref: pr.CommentRef{Kind: kind, ID: c.ID}, Author: c.User.person(), Body: c.Body, CreatedAt: c.CreatedAt, ViaApp: c.ViaApp != nil,
	}
	if kind == pr.Review {
		comment.CreatedAt, comment.Commit, comment.Review = c.SubmittedAt, c.CommitID, pr.ReviewState(strings.ToLower(c.State))
	}
	return comment
}

// commentChanged stores a comment that matters, or a change to one. Any other costs nothing.
func (d *delivery) commentChanged(comment pr.Comment) write {
	submission, matters := command.Read(comment)
	edit := command.Edit{Ref: comment.Ref, Commands: submission.Commands}
	switch d.Action {
	case "created", "submitted":
		if !matters {
			return nil
		}
		submission.Received = d.cause.At
		if submission.Objects() {
			d.cause.Priority = store.PriorityObjection
		}
		return d.wakePull(d.signal("remark/"+submission.Ref.String(), answer.Signals{Submissions: []command.Submission{submission}}))
	case "edited":
		if d.Changes.Body == nil {
			return nil
		}
		edit.WasPlain = len(command.Parse(d.Changes.Body.From)) == 0
		matters = len(submission.Commands) > 0 || !edit.WasPlain
	case "deleted":
		edit.Deleted = true
	case "dismissed":
		edit.Dismissed, matters = true, true
	default:
		return nil
	}
	if !matters {
		return nil
	}
	return d.saveEdit(edit)
}

// keptEdits bounds what editing one comment can cost, in rows and in calls.
const keptEdits = 5

// saveEdit stores an edit, a deletion or a dismissal, any of which may withdraw an approval.
// An edit past keptEdits counts as taking the comment's commands out, so no later one matters.
func (d *delivery) saveEdit(edit command.Edit) write {
	d.cause.Priority = store.PriorityObjection
	prefix := "edit/" + edit.Ref.String() + "/"
	return func(ctx context.Context, tx *store.Tx) error {
		kept, err := tx.SignalNames(ctx, d.pull(), prefix)
		if err != nil {
			return err
		}
		name := func() string {
			content, _ := json.Marshal(edit)
			return prefix + store.Digest(string(content))
		}
		if len(kept) >= keptEdits && !slices.Contains(kept, name()) {
			edit.Commands, edit.WasPlain = nil, false
		}
		if slices.Contains(kept, name()) {
			return nil
		}
		return inOrder(d.wakePull(d.signal(name(), answer.Signals{Edits: []command.Edit{edit}})))(ctx, tx)
	}
}
