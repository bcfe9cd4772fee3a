package intake

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/command"
)

func (d *delivery) issueComment() write {
	if d.Issue.PullRequest == nil {
		return nil
	}
	comment := d.Comment.as(checks.IssueComment)
	marker, marked := checks.FindMarker(comment.Body)
	if !marked && d.Changes.Body != nil {
		marker, marked = checks.FindMarker(d.Changes.Body.From)
	}
	if !marked || !comment.Author.Bot {
		return d.said(comment)
	}
	switch {
	case d.Action == "created":
		// This settles a post whose answer was lost, even while reads lag.
		return func(ctx context.Context, tx *store.Tx) error {
			return tx.MarkPosted(ctx, d.pull(), string(marker), checks.Post{CommentID: comment.Ref.ID, At: comment.CreatedAt})
		}
	case d.Action == "deleted":
		return d.amend(checks.Edit{Ref: comment.Ref, Deleted: true})
	case d.Action == "edited" && d.Sender.ID != comment.Author.ID:
		return d.touch()
	default:
		return nil
	}
}

func (d *delivery) review() write { return d.said(d.Review.as(checks.Review)) }

func (d *delivery) reviewComment() write { return d.said(d.Comment.as(checks.ReviewComment)) }

func (c comment) as(kind checks.CommentKind) checks.Comment {
	comment := checks.Comment{
		Ref: checks.CommentRef{Kind: kind, ID: c.ID}, Author: c.User.person(), Body: c.Body, CreatedAt: c.CreatedAt, ViaApp: c.ViaApp != nil,
	}
	if kind == checks.Review {
		comment.CreatedAt, comment.Commit, comment.Review = c.SubmittedAt, c.CommitID, checks.ReviewState(strings.ToLower(c.State))
	}
	return comment
}

// said stores a comment that matters, or a change to one. Any other costs nothing.
func (d *delivery) said(comment checks.Comment) write {
	remark, matters := command.Read(comment)
	amendment := checks.Edit{Ref: comment.Ref, Commands: remark.Commands}
	switch d.Action {
	case "created", "submitted":
		if !matters {
			return nil
		}
		remark.Received = d.cause.At
		if remark.Objects() {
			d.cause.Priority = store.PriorityObjection
		}
		return d.touch(d.signal("remark/"+remark.Ref.String(), checks.Signals{Submissions: []checks.Submission{remark}}))
	case "edited":
		if d.Changes.Body == nil {
			return nil
		}
		amendment.WasPlain = len(checks.ParseCommands(d.Changes.Body.From)) == 0
		matters = len(remark.Commands) > 0 || !amendment.WasPlain
	case "deleted":
		amendment.Deleted = true
	case "dismissed":
		amendment.Dismissed, matters = true, true
	default:
		return nil
	}
	if !matters {
		return nil
	}
	return d.amend(amendment)
}

// keptEdits bounds what editing one comment can cost, in rows and in calls.
const keptEdits = 5

// amend stores an edit, a deletion or a dismissal, any of which may withdraw an approval.
// An edit past keptEdits counts as taking the comment's commands out, so no later one matters.
func (d *delivery) amend(edit checks.Edit) write {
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
		return inOrder(d.touch(d.signal(name(), checks.Signals{Edits: []checks.Edit{edit}})))(ctx, tx)
	}
}
