package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	// claimLife outlasts the three calls that posting can take.
	claimLife = 3*gitHubTimeout + 5*time.Second
	// claimPoll is how often a second press looks whether the first has finished.
	claimPoll = 50 * time.Millisecond
	// readWithin is how long the pages expect the gate to take to read a comment. After that the buttons return.
	readWithin = 10 * time.Minute
	// clockSkew is how far GitHub's clock may be behind ours.
	clockSkew = 5 * time.Minute
)

var (
	errPostRefused = problem{http.StatusBadGateway, site.PostRefused}
	errPostUnsure  = problem{http.StatusBadGateway, site.PostUnsure}
)

// postOnce posts an answer as the visitor's comment, unless an earlier press did.
func (v *visit) postOnce(o storedDecision, verb command.Verb, comment string) error {
	answer, err := v.claim(store.PageAnswer{Person: v.me().ID, Pull: o.Pull(), Decision: o.Decision.ID, Verb: verb})
	if err != nil {
		return err
	}
	// A double press makes the browser drop this request, which must finish all the same.
	ctx := context.WithoutCancel(v.r.Context())
	postErr := v.withToken(func(user *github.User) error {
		return (&posting{v, user, o, &answer}).post(ctx, comment)
	})
	return cmp.Or(v.DB.WriteFirst(ctx, func(tx *store.Tx) error {
		// The gate reads the comment even if its webhook is lost.
		if err := tx.Wake(ctx, store.Cause{At: v.Now()}, o.Pull().Key(store.KindPull)); err != nil {
			return err
		}
		if err := tx.SavePageAnswer(ctx, answer); err != nil {
			return err
		}
		return tx.ReleasePageAnswer(ctx, answer)
	}), postErr)
}

// claim waits until no other request, on any replica, is posting the same answer.
func (v *visit) claim(wanted store.PageAnswer) (claimed store.PageAnswer, err error) {
	ctx, giveUp := v.r.Context(), time.After(gitHubTimeout)
	for {
		err = v.DB.WriteFirst(ctx, func(tx *store.Tx) (err error) {
			claimed, err = tx.ClaimPageAnswer(ctx, wanted, v.Now(), v.Now().Add(claimLife))
			return err
		})
		if !errors.Is(err, store.ErrNotFound) {
			return claimed, err
		}
		select {
		case <-giveUp:
			return claimed, errPostUnsure
		case <-time.After(claimPoll):
		}
	}
}

// posting is one try at posting a claimed answer. It keeps the answer up to date.
type posting struct {
	v      *visit
	user   *github.User
	on     storedDecision
	answer *store.PageAnswer
}

func (p *posting) post(ctx context.Context, comment string) error {
	a := p.answer
	if a.Comment == 0 && !a.PressedAt.IsZero() {
		if err := p.findComment(ctx); err != nil {
			return fmt.Errorf("%w: %w", errPostUnsure, err)
		}
	}
	if a.Comment != 0 {
		if !wasRead(p.on.pull, *a) && p.v.Now().Sub(a.PressedAt) < readWithin {
			return nil
		}
		// That comment was refused or taken back, so this is a new answer.
		a.Previous, a.Comment = a.Comment, 0
	}
	if err := p.recordPress(ctx, p.v.Now()); err != nil {
		return err
	}

	limited, cancel := context.WithTimeout(ctx, gitHubTimeout)
	defer cancel()
	posted, err := p.user.PostComment(limited, p.on.onGitHub(), a.Pull.Number, comment)
	_, rateLimited := errors.AsType[*github.RateLimitError](err)
	switch {
	case err == nil:
		a.Comment = posted.CommentID
		return nil
	case rateLimited || errors.Is(err, github.ErrRefused) || errors.Is(err, github.ErrBadToken):
		// A press with no comment would vouch for one that somebody else posts with their token.
		return cmp.Or(p.recordPress(ctx, time.Time{}), fmt.Errorf("%w: %w", errPostRefused, err))
	case p.findComment(ctx) == nil && a.Comment != 0:
		return nil
	default:
		return fmt.Errorf("%w: %w", errPostUnsure, err)
	}
}

// recordPress stores the time of the press before GitHub is called, or with the zero time takes it back.
func (p *posting) recordPress(ctx context.Context, at time.Time) error {
	p.answer.PressedAt = at
	return p.v.DB.WriteFirst(ctx, func(tx *store.Tx) error {
		err := tx.SavePageAnswer(ctx, *p.answer)
		if err == nil && p.answer.Verb == command.Approve {
			err = tx.SetPress(ctx, *p.answer, p.v.me())
		}
		return err
	})
}

// findComment searches the pull request for the comment of a try that GitHub did not answer.
func (p *posting) findComment(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, gitHubTimeout)
	defer cancel()
	a := p.answer
	comments, err := p.user.CommentsSince(ctx, p.on.onGitHub(), a.Pull.Number, a.PressedAt.Add(-clockSkew))
	for _, comment := range comments {
		if comment.Ref.ID > a.Previous && comment.Author.ID == a.Person && strings.HasPrefix(comment.Body, bareCommand(a.Verb, p.on.Decision)) {
			a.Comment = comment.Ref.ID
		}
	}
	return err
}

func commentOf(a store.PageAnswer) pr.CommentRef {
	return pr.CommentRef{Kind: pr.IssueComment, ID: a.Comment}
}

// wasRead reports whether the gate has dealt with an answer's comment.
func wasRead(pull store.Pull, a store.PageAnswer) bool {
	_, read := pull.Last.Memory.Judged[commentOf(a).String()]
	return read
}

// recentAnswers returns those that the visitor has just given with a button, newest first.
func (v *visit) recentAnswers() ([]store.PageAnswer, error) {
	return v.DB.PageAnswers(v.r.Context(), v.me().ID, v.Now().Add(-readWithin))
}

// unreadAnswers returns, by decisionKey, the newest answer that is posted and that the gate has yet to read.
func (v *visit) unreadAnswers() (map[string]command.Verb, error) {
	recent, err := v.recentAnswers()
	if err != nil {
		return nil, err
	}
	unread, pulls := map[string]command.Verb{}, map[store.PullID]store.Pull{}
	for _, answer := range slices.Backward(recent) {
		if _, have := pulls[answer.Pull]; !have {
			if pulls[answer.Pull], err = v.DB.Pull(v.r.Context(), answer.Pull); err != nil {
				return nil, err
			}
		}
		if !wasRead(pulls[answer.Pull], answer) {
			unread[decisionKey(answer.Pull.Repository, answer.Decision)] = answer.Verb
		}
	}
	return unread, nil
}
