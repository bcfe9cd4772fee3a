package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// How long a read that disagrees with a webhook is distrusted. Times are whole
// seconds and deliveries come in any order, so the webhook may be the older one.
const (
	surelyBehind = time.Hour        // the read is dated earlier
	likelyBehind = 30 * time.Second // the read shows the commit that the webhook left
	maybeBehind  = 2 * time.Second  // both are of the same second
)

// replicaClockSkew is how far apart the manual lets replicas' clocks be.
const replicaClockSkew = 2 * time.Second

var errLagging = errors.New("GitHub's answer is behind its webhook")

// checkFreshness refuses a read that is older than what the App already knows.
func (e *evaluation) checkFreshness() error {
	pull, hint, last := e.read.Pull, e.stored.Hint, e.stored.Last
	digest := store.DigestPull(pull, e.read.OwnBase)

	wentBack := digest != last.Digest && pull.UpdatedAt.Before(last.UpdatedAt) && e.Now().Sub(e.lease.At) < surelyBehind
	oldRules := isBeforePush(e.moves, pull.Base, e.read.BaseTip, e.Now()) || isBeforePush(e.moves, e.read.DefaultBranch, e.read.DefaultTip, e.Now())
	if wentBack || (pull.State == pr.Open && oldRules) {
		return errLagging
	}
	if digest == hint.Digest || hint.Digest == "" {
		return nil
	}
	return e.checkAgainstHint()
}

// checkLabels refuses a read that is behind a webhook on a label that the contracts look at.
func (e *evaluation) checkLabels() error {
	read, told := e.snapshot.Pull, pr.Pull{Labels: e.stored.Hint.Labels}
	differs := func(label string) bool { return read.HasLabel(label) != told.HasLabel(label) }
	if e.stored.Hint.Digest == "" || !slices.ContainsFunc(e.snapshot.Contracts.Labels(), differs) {
		return nil
	}
	return e.checkAgainstHint()
}

// checkAgainstHint decides whether a read that disagrees with the last webhook is the older of the two.
func (e *evaluation) checkAgainstHint() error {
	pull, hint := e.read.Pull, e.stored.Hint
	switch age := e.Now().Sub(hint.Received); {
	case pull.UpdatedAt.Before(hint.UpdatedAt) && age < surelyBehind,
		pull.Head == hint.Left && age < likelyBehind,
		pull.UpdatedAt.Equal(hint.UpdatedAt) && age < maybeBehind:
		return errLagging
	case (pull.UpdatedAt.Equal(hint.UpdatedAt) || pull.Head == hint.Left) && age < pr.ReadsCatchUp:
		e.repeatBy(e.nextTry(hint.Received)) // trusted, but read again
	}
	return nil
}

// checkTip refuses a read of a branch that is older than its last push.
func (j *job) checkTip(ctx context.Context, branch string, tip pr.SHA) error {
	moves, err := j.DB.BranchMoves(ctx, j.repo.ID)
	if err == nil && isBeforePush(moves, branch, tip, j.Now()) {
		return errLagging
	}
	return err
}

// isBeforePush reports whether a branch's tip was read as the commit that a recent push left.
func isBeforePush(moves []store.BranchMove, branch string, tip pr.SHA, now time.Time) bool {
	return slices.ContainsFunc(moves, func(m store.BranchMove) bool {
		return m.Name == branch && m.Before == tip && m.After != tip && now.Sub(m.SeenAt) < likelyBehind
	})
}

// repeatUnsureGreen holds a green back for another evaluation, if news that came during this one may not have woken it.
func (s *saver) repeatUnsureGreen(ctx context.Context, now store.PullSummary) error {
	if now.State != pr.Open || !now.Outcome.Passes() {
		return nil
	}
	unsure, err := s.mayHaveMissedNews(ctx, now)
	if err != nil || !unsure {
		return err
	}
	return s.tx.Wake(ctx, store.Cause{At: s.Now(), Delivery: s.lease.Delivery}, s.lease.Key)
}

// mayHaveMissedNews covers what webhooks leave out: they wake only pull requests that are
// stored as open, and a push wakes none whose stored rules it restores.
func (s *saver) mayHaveMissedNews(ctx context.Context, now store.PullSummary) (bool, error) {
	switch was := s.stored.PullSummary; {
	case was.State == pr.Closed, was.State == "" && now.Revisit:
		return true, nil
	case was.State == pr.Open && (was.Rules.Files == "" || was.Rules.Files == now.Rules.Files):
		return false, nil
	default:
		return s.wasPushedMeanwhile(ctx)
	}
}

// wasPushedMeanwhile reports whether a branch that holds rules may have moved during the evaluation.
// Another replica's clock may have dated the push, so base branches are compared and not timed.
func (s *saver) wasPushedMeanwhile(ctx context.Context) (bool, error) {
	moves, err := s.tx.BranchMoves(ctx, s.repo.ID)
	if err != nil || !slices.Equal(moves, s.moves) {
		return true, err
	}
	return s.tx.PushedSince(ctx, s.began.Add(-replicaClockSkew), s.repo, s.read.BaseTip, github.OrganizationRepository)
}
