package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// postAppears is how long a post whose answer was lost gets to show up.
const postAppears = 3 * time.Second

// sendOutbox writes a pull request's pending messages, in order. One that fails holds
// up no other: a label that cannot be set must not keep a question back.
func (r *reconciler) sendOutbox(ctx context.Context, j *job) (result queue.Result, failure error) {
	outbox, err := r.DB.Outbox(ctx, j.lease.Pull())
	if err != nil {
		return result, err
	}
	// Edits go last: a superseded question names its successor, which cannot be answered until it is posted.
	slices.SortStableFunc(outbox, func(a, b store.Outgoing) int { return cmp.Compare(a.Post.CommentID, b.Post.CommentID) })
	for _, outgoing := range outbox {
		if !outgoing.Pending() {
			continue
		}
		if err := r.checkReserve(ctx, onGitHub(j.repo), true); err != nil {
			return result, err
		}
		if settled := outgoing.TriedAt.Add(postAppears); outgoing.Post.CommentID == 0 && settled.After(r.Now()) {
			return queue.Result{Due: settled}, failure
		}
		if err := r.send(ctx, j, outgoing); err != nil {
			failure = errors.Join(failure, fmt.Errorf("write %s: %w", outgoing.Name, err))
		}
		if _, limited := errors.AsType[*github.RateLimitError](failure); limited {
			break
		}
	}
	return result, failure
}

func (r *reconciler) send(ctx context.Context, j *job, outgoing store.Outgoing) error {
	id := j.lease.Pull()
	message, revision, err := r.DB.Message(ctx, id, outgoing.Name)
	switch {
	case err != nil:
		return err
	case message.Remove:
		err = j.github.RemoveLabel(ctx, id.Number, message.Label)
	case message.Label != "":
		err = j.github.AddLabel(ctx, id.Number, message.Label)
	case message.Reviewer != "":
		err = j.github.RequestReviewers(ctx, id.Number, []policy.Owner{message.Reviewer})
	case message.Comment == "":
		err = j.github.React(ctx, id.Number, message.Reaction)
	case outgoing.Post.CommentID != 0:
		err = j.github.EditComment(ctx, outgoing.Post.CommentID, message.Comment)
	default:
		err = r.postOnce(ctx, j, outgoing, revision, message.Comment)
	}
	final := keepsFailing(j.lease) && (isRefusal(err) || (message.Comment == "" && errors.Is(err, github.ErrUnavailable)))
	// The comment has already mentioned them, so a refused request for a review is not tried again.
	final = final || (message.Reviewer != "" && isRefusal(err))
	posting := message.Comment != "" && outgoing.Post.CommentID == 0
	if final && (!posting || j.lease.Failures >= triesAtMissing) {
		zerolog.Ctx(ctx).Warn().Err(err).Str("message", outgoing.Name).Msg("GitHub will not take this write")
		if posting {
			return nil // it stays pending for the next evaluation: the conversation may be unlocked by then
		}
	} else if err != nil {
		return err
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error { return tx.MarkSent(ctx, id, outgoing.Name, revision) })
}

func isRefusal(err error) bool {
	return errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrRefused)
}

// postOnce posts a comment, unless an earlier try did.
func (r *reconciler) postOnce(ctx context.Context, j *job, outgoing store.Outgoing, revision int64, body string) error {
	id := j.lease.Pull()
	record := func(post pr.Post) error {
		return r.DB.Write(ctx, func(tx *store.Tx) error { return tx.MarkPosted(ctx, id, outgoing.Name, post) })
	}
	markTried := func(at time.Time) error {
		return r.DB.Write(ctx, func(tx *store.Tx) error {
			if _, err := tx.CheckLease(ctx, j.lease); err != nil {
				return err
			}
			return tx.MarkTried(ctx, id, outgoing.Name, revision, at)
		})
	}

	if !outgoing.TriedAt.IsZero() {
		found, err := findComment(ctx, j, notice.Marker(outgoing.Name))
		if err != nil {
			return err
		}
		if found != nil {
			err := record(pr.Post{CommentID: found.Ref.ID, At: found.CreatedAt})
			if err != nil || found.Body == body {
				return err
			}
			return j.github.EditComment(ctx, found.Ref.ID, body)
		}
	}
	if outgoing.EditOnly {
		return nil
	}
	if err := markTried(r.Now()); err != nil {
		return err
	}
	post, err := j.github.PostComment(ctx, id.Number, body)
	if err == nil {
		return record(post)
	}
	// A limit or a refusal says that nothing was posted; after any other fault the wait starts now.
	triedAt := r.Now()
	if _, limited := errors.AsType[*github.RateLimitError](err); limited || isRefusal(err) {
		triedAt = outgoing.TriedAt
	}
	return errors.Join(err, markTried(triedAt))
}

func findComment(ctx context.Context, j *job, marker notice.Marker) (*pr.Comment, error) {
	read, err := j.github.ReadPull(ctx, github.PullQuery{Number: j.lease.Pull().Number})
	for _, comment := range read.Thread.Comments {
		if found, _ := notice.FindMarker(comment.Body); comment.Own && found == marker {
			return &comment, nil
		}
	}
	return nil, err
}
