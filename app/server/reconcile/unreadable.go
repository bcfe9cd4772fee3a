package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	// triesUnreported is a little over a minute of tries, after which the check says that they fail.
	triesUnreported = 8
	// shortPause is as long as a secondary rate limit usually lasts.
	shortPause = 2 * time.Minute
)

// withoutReads is what a look can do when GitHub cannot be read: take away each
// green that the store puts in doubt, and leave no commit unexplained for long.
func (e *evaluation) withoutReads(ctx context.Context, failure error) (result queue.Result, err error) {
	objected := e.objects()
	if objected {
		err = e.wakeCovered(ctx)
	} else if e.green {
		objected, err = e.groundsObject(ctx)
	}
	if err != nil {
		return result, err
	}
	if objected && e.green {
		return e.standDown(ctx, e.stored, templates.Objection)
	}
	limit, limited := errors.AsType[*github.RateLimitError](failure)
	lasting := e.lease.Failures >= triesUnreported && !limited
	// Its rules or its approvers' rights have changed, so its green cannot wait for long.
	if e.green && e.lease.Priority == store.PriorityBulkGreen && e.stored.Stale && (lasting || (limited && limit.Until.Sub(e.Now()) > shortPause)) {
		return e.standDown(ctx, e.stored, templates.Unreadable)
	}
	if pull, found := e.unjudged(lasting); found {
		return e.standDown(ctx, pull, templates.Unreadable)
	}
	return result, nil
}

// unjudged returns the pull request as far as it is known, if its check no longer speaks for it.
func (e *evaluation) unjudged(lasting bool) (store.Pull, bool) {
	pull, hint, read := e.stored, e.stored.Hint, e.read
	if lasting && e.contracts != nil && read.Pull.State == checks.Open {
		inForce := e.contracts.InForce(nil)
		pull.State, pull.Head, pull.Base = checks.Open, read.Pull.Head, read.Pull.Base
		pull.Check, pull.Last.Language = inForce.CheckName(pull.Base, read.DefaultBranch), inForce.Contract().Language
		changed := store.DigestPull(read.Pull, read.OwnBase) != pull.Last.Digest || digestFiles(read.Governance, pull.Base, read.DefaultBranch) != pull.Rules.Files
		return pull, changed && inForce.Preview == ""
	}
	news := hint.Digest != "" && hint.Digest != pull.Last.Digest && !hint.UpdatedAt.Before(pull.Last.UpdatedAt)
	// A green for another base cannot wait: the two may share a check.
	return pull, e.green && pull.Check != checks.PreviewCheck && news && (lasting || hint.Base != pull.Base)
}

func (e *evaluation) objects() bool { return checks.Objects(e.history, e.snapshot.Signals) }

// wakeCovered wakes the green pull requests that this one's standing approvals cover.
func (e *evaluation) wakeCovered(ctx context.Context) error {
	if !slices.ContainsFunc(e.history.Answers, func(a checks.Answer) bool { return a.Pull == e.id.Number && a.Scope != nil }) {
		return nil
	}
	return e.DB.Write(ctx, func(tx *store.Tx) error {
		watches, err := tx.TrackedPulls(ctx, e.repo.ID)
		if err != nil {
			return err
		}
		for _, watch := range watches {
			if watch.PullID == e.id || !watch.Green() {
				continue
			}
			verdict, err := tx.Verdict(ctx, watch.PullID)
			if err == nil && slices.Contains(verdict.Output.RestsOn, e.id.Number) {
				err = tx.Wake(ctx, e.cause(), watch.Key(store.KindPull))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// groundsObject reports an objection on a pull request whose standing approval this one uses.
func (e *evaluation) groundsObject(ctx context.Context) (bool, error) {
	verdict, err := e.DB.Verdict(ctx, e.id)
	if err != nil {
		return false, err
	}
	for _, number := range verdict.Output.RestsOn {
		ground := &evaluation{reconciler: e.reconciler, id: store.PullID{Repository: e.repo.ID, Number: number}}
		if err := ground.load(ctx); err != nil || ground.objects() {
			return err == nil, err
		}
	}
	return false, nil
}

// giveUp closes a pull request that GitHub no longer has.
func (e *evaluation) giveUp(ctx context.Context) (queue.Result, error) {
	pull := e.stored
	pull.State, pull.Judged = checks.Closed, e.lease.Generation
	return e.standDown(ctx, pull, templates.Unreadable)
}

// standDown stores a check that does not pass, in place of a verdict.
func (e *evaluation) standDown(ctx context.Context, pull store.Pull, why func(policy.Language) (templates.CheckOutput, error)) (queue.Result, error) {
	pull.Outcome, pull.ActivityDigest, pull.Revisit = checks.NeedsApproval, "", false
	output, err := why(pull.Last.Language)
	if err != nil {
		return queue.Result{}, err
	}
	return queue.Result{}, e.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.CheckLease(ctx, e.lease); err != nil {
			return err
		}
		if err := tx.SavePull(ctx, pull); err != nil {
			return err
		}
		if err := tx.SaveOutput(ctx, e.id, store.Output{Check: output}); err != nil {
			return err
		}
		return e.wakeChecks(ctx, tx, pull.PullSummary)
	})
}
