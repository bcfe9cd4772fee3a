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
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// postAppears is how long a post whose answer was lost gets to show up.
const postAppears = 3 * time.Second

// sendOutbox writes a pull request's pending messages, in order. One that fails holds
// up no other: a label that cannot be set must not keep a question back.
func (j *job) sendOutbox(ctx context.Context) (failure error) {
	outbox, err := j.DB.Outbox(ctx, j.lease.Pull())
	if err != nil {
		return err
	}
	// Edits go last: a superseded question names its successor, which cannot be answered until it is posted.
	slices.SortStableFunc(outbox, func(a, b store.Outgoing) int { return cmp.Compare(a.Post.CommentID, b.Post.CommentID) })
	for _, outgoing := range outbox {
		if !outgoing.Pending() {
			continue
		}
		if err := j.checkReserve(ctx, onGitHub(j.repo), true); err != nil {
			return err
		}
		if settled := outgoing.TriedAt.Add(postAppears); outgoing.Post.CommentID == 0 && settled.After(j.Now()) {
			j.repeatBy(settled)
			break
		}
		if err := j.send(ctx, outgoing); err != nil {
			failure = errors.Join(failure, fmt.Errorf("write %s: %w", outgoing.Name, err))
		}
		if isRateLimit(failure) {
			break
		}
	}
	return failure
}

func (j *job) send(ctx context.Context, outgoing store.Outgoing) error {
	var post pr.Post
	id := j.lease.Pull()
	message, revision, err := j.DB.Message(ctx, id, outgoing.Name)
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
		post, err = j.postOnce(ctx, outgoing, revision, message.Comment)
	}
	final := j.keepsFailing() && (isRefusal(err) || (message.Comment == "" && errors.Is(err, github.ErrUnavailable)))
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
	return j.DB.Write(ctx, func(tx *store.Tx) error {
		if post.CommentID != 0 {
			if err := tx.MarkPosted(ctx, id, outgoing.Name, post); err != nil {
				return err
			}
		}
		return tx.MarkSent(ctx, id, outgoing.Name, revision)
	})
}

func isRefusal(err error) bool {
	return errors.Is(err, github.ErrNotFound) || errors.Is(err, github.ErrRefused)
}

// postOnce posts a comment, unless an earlier try did. It returns the post if it is new.
func (j *job) postOnce(ctx context.Context, outgoing store.Outgoing, revision int64, body string) (pr.Post, error) {
	if !outgoing.TriedAt.IsZero() {
		if found, err := j.resumePost(ctx, outgoing, body); err != nil || found {
			return pr.Post{}, err
		}
	}
	if outgoing.EditOnly {
		return pr.Post{}, nil
	}
	id := j.lease.Pull()
	markTried := func(at time.Time) error {
		return j.writeLeased(ctx, func(tx *store.Tx) error { return tx.MarkTried(ctx, id, outgoing.Name, revision, at) })
	}
	if err := markTried(j.Now()); err != nil {
		return pr.Post{}, err
	}
	post, err := j.github.PostComment(ctx, id.Number, body)
	if err == nil {
		return post, nil
	}
	// A limit or a refusal says that nothing was posted; after any other fault the wait starts now.
	triedAt := j.Now()
	if isRateLimit(err) || isRefusal(err) {
		triedAt = outgoing.TriedAt
	}
	return pr.Post{}, errors.Join(err, markTried(triedAt))
}

// resumePost looks for the comment of an earlier try. If it is there, it is recorded and brought up to date.
func (j *job) resumePost(ctx context.Context, outgoing store.Outgoing, body string) (found bool, err error) {
	id := j.lease.Pull()
	read, err := j.github.ReadPull(ctx, github.PullQuery{Number: id.Number})
	for _, comment := range read.Thread.Comments {
		if marker, _ := notice.FindMarker(comment.Body); !comment.Own || marker != notice.Marker(outgoing.Name) {
			continue
		}
		post := pr.Post{CommentID: comment.Ref.ID, At: comment.CreatedAt}
		err := j.DB.Write(ctx, func(tx *store.Tx) error { return tx.MarkPosted(ctx, id, outgoing.Name, post) })
		if err != nil || comment.Body == body {
			return true, err
		}
		return true, j.github.EditComment(ctx, post.CommentID, body)
	}
	return false, err
}
