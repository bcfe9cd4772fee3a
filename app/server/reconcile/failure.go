package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	// triesUnreported is a little over a minute of tries, after which the check says that they fail.
	triesUnreported = 8
	// shortPause is as long as a secondary rate limit usually lasts.
	shortPause = 2 * time.Minute
)

// handleFailure does what it can when GitHub cannot be read. It takes away a green
// that the store gives a reason against, and leaves no commit unexplained for long.
func (e *evaluation) handleFailure(ctx context.Context, failure error) (err error) {
	objected := e.hasObjection()
	if objected {
		err = e.wakeCovered(ctx)
	} else if e.green {
		objected, err = e.standingApprovalHasObjection(ctx)
	}
	if err != nil {
		return err
	}
	if objected && e.green {
		return e.saveWithoutVerdict(ctx, e.stored, templates.Objection)
	}
	limit, limited := errors.AsType[*github.RateLimitError](failure)
	lasting := e.lease.Failures >= triesUnreported && !limited
	// At this priority its rules or its approvers' rights have changed, so its green cannot stay for long.
	if e.green && e.lease.Priority == store.PriorityBulkGreen && e.stored.Stale && (lasting || (limited && limit.Until.Sub(e.Now()) > shortPause)) {
		return e.saveWithoutVerdict(ctx, e.stored, templates.Unreadable)
	}
	if pull, changed := e.changedSinceVerdict(lasting); changed {
		return e.saveWithoutVerdict(ctx, pull, templates.Unreadable)
	}
	return nil
}

// changedSinceVerdict returns the pull request as far as it is known, and whether its check has to say that it is not judged.
func (e *evaluation) changedSinceVerdict(lasting bool) (store.Pull, bool) {
	pull, hint, read := e.stored, e.stored.Hint, e.read
	if lasting && e.contracts != nil && read.Pull.State == pr.Open {
		inForce := e.contracts.InForce(nil)
		pull.State, pull.Head, pull.Base = pr.Open, read.Pull.Head, read.Pull.Base
		pull.Check, pull.Last.Language = inForce.CheckName(pull.Base, read.DefaultBranch), inForce.Contract().Language
		changed := store.DigestPull(read.Pull, read.OwnBase) != pull.Last.Digest || digestFiles(read.Governance, pull.Base, read.DefaultBranch) != pull.Rules.Files
		return pull, changed && inForce.Preview == ""
	}
	news := hint.Digest != "" && hint.Digest != pull.Last.Digest && !hint.UpdatedAt.Before(pull.Last.UpdatedAt)
	// A green for another base cannot wait: the two may share a check.
	return pull, e.green && pull.Check != plan.PreviewCheck && news && (lasting || hint.Base != pull.Base)
}

func (e *evaluation) hasObjection() bool { return checks.Objects(e.history, e.snapshot.Signals) }

// wakeCovered wakes the green pull requests that this one's standing approvals cover.
func (e *evaluation) wakeCovered(ctx context.Context) error {
	if !slices.ContainsFunc(e.history.Answers, func(a decision.Answer) bool { return a.Pull == e.id.Number && a.Scope != nil }) {
		return nil
	}
	return e.DB.Write(ctx, func(tx *store.Tx) error {
		pulls, err := tx.OpenPulls(ctx, e.repo.ID, "")
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if pull.PullID == e.id || !pull.Green() {
				continue
			}
			judged, err := tx.Judged(ctx, e.repo.ID, pull.Number)
			if err == nil && slices.Contains(judged.Output.RestsOn, e.id.Number) {
				err = tx.Wake(ctx, e.cause(), pull.Key(store.KindPull))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// standingApprovalHasObjection reports an objection on a pull request whose standing approval this one uses.
func (e *evaluation) standingApprovalHasObjection(ctx context.Context) (bool, error) {
	judged, err := e.DB.Judged(ctx, e.repo.ID, e.id.Number)
	if err != nil {
		return false, err
	}
	for _, number := range judged.Output.RestsOn {
		granting := &evaluation{job: e.job, id: e.pullID(number)}
		if err := granting.load(ctx); err != nil || granting.hasObjection() {
			return err == nil, err
		}
	}
	return false, nil
}

// closeMissing closes a pull request that GitHub no longer has.
func (e *evaluation) closeMissing(ctx context.Context) error {
	pull := e.stored
	pull.State, pull.Judged = pr.Closed, e.lease.Generation
	return e.saveWithoutVerdict(ctx, pull, templates.Unreadable)
}

// saveWithoutVerdict stores a check that does not pass, and says why there is no verdict.
func (e *evaluation) saveWithoutVerdict(ctx context.Context, pull store.Pull, why func(policy.Language) verdict.Output) error {
	pull.Outcome, pull.ActivityDigest, pull.Revisit = pr.NeedsApproval, "", false
	return e.writeLeased(ctx, func(tx *store.Tx) error {
		if err := tx.SavePull(ctx, pull, store.Output{Check: why(pull.Last.Language)}); err != nil {
			return err
		}
		return e.wakeChecks(ctx, tx, pull.PullSummary)
	})
}
