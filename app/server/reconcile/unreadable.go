package reconcile

import (
	"context"
	"errors"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// triesUnreported is a little over a minute of tries, after which the check says that they fail.
const triesUnreported = 8

// withoutReads is what a look can do when GitHub cannot be read: take away each
// green that the store puts in doubt, and leave no commit unexplained for long.
func (l *look) withoutReads(ctx context.Context, failure error) (result queue.Result, err error) {
	objected := l.objects()
	if objected {
		err = l.wakeCovered(ctx)
	} else if l.urgent {
		objected, err = l.groundsObject(ctx)
	}
	if err != nil {
		return result, err
	}
	if objected && l.urgent {
		return l.standDown(ctx, l.stored, templates.Objection)
	}
	_, limited := errors.AsType[*github.RateLimitError](failure)
	if pull, found := l.unjudged(l.lease.Failures >= triesUnreported && !limited); found {
		return l.standDown(ctx, pull, templates.Unreadable)
	}
	return result, nil
}

// unjudged returns the pull request as far as it is known, if its check no longer speaks for it.
func (l *look) unjudged(lasting bool) (store.Pull, bool) {
	pull, hint, read := l.stored, l.stored.Hint, l.read
	if lasting && l.contracts != nil && read.Pull.State == checks.Open {
		inForce := l.contracts.InForce(nil)
		pull.State, pull.Head, pull.Base = checks.Open, read.Pull.Head, read.Pull.Base
		pull.Check, pull.Recall.Language = inForce.CheckName(pull.Base, read.DefaultBranch), inForce.Contract().Language
		changed := store.ShapeOf(read.Pull, read.OwnBase) != pull.Recall.Shape || basis(read.Governance, pull.Base, read.DefaultBranch) != pull.Basis
		return pull, changed && inForce.Preview == ""
	}
	news := hint.Shape != "" && hint.Shape != pull.Recall.Shape && !hint.UpdatedAt.Before(pull.Recall.UpdatedAt)
	// A green for another base cannot wait: the two may share a check.
	return pull, l.urgent && pull.Check != checks.PreviewCheck && news && (lasting || hint.Base != pull.Base)
}

func (l *look) objects() bool { return checks.Objects(l.history, l.snapshot.Signals) }

// wakeCovered wakes the green pull requests that this one's standing approvals cover.
func (l *look) wakeCovered(ctx context.Context) error {
	if !slices.ContainsFunc(l.history.Answers, func(a checks.Answer) bool { return a.Pull == l.id.Number && a.Scope != nil }) {
		return nil
	}
	return l.DB.Write(ctx, func(tx *store.Tx) error {
		watches, err := tx.Watches(ctx, l.repo.ID)
		if err != nil {
			return err
		}
		for _, watch := range watches {
			if watch.PullID == l.id || !isGreen(watch) {
				continue
			}
			backer, err := tx.Backer(ctx, watch.PullID)
			if err == nil && slices.Contains(backer.Output.RestsOn, l.id.Number) {
				err = tx.Wake(ctx, l.cause(), watch.Key(store.KindPull))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// groundsObject reports an objection on a pull request whose standing approval this one uses.
func (l *look) groundsObject(ctx context.Context) (bool, error) {
	backer, err := l.DB.Backer(ctx, l.id)
	if err != nil {
		return false, err
	}
	for _, number := range backer.Output.RestsOn {
		ground := &look{reconciler: l.reconciler, id: store.PullID{Repository: l.repo.ID, Number: number}}
		if err := ground.load(ctx); err != nil || ground.objects() {
			return err == nil, err
		}
	}
	return false, nil
}

func isGreen(pull store.Watch) bool { return pull.State == checks.Open && pull.Outcome.Passes() }

// giveUp closes a pull request that GitHub no longer has.
func (l *look) giveUp(ctx context.Context) (queue.Result, error) {
	pull := l.stored
	pull.State, pull.Judged = checks.Closed, l.lease.Generation
	return l.standDown(ctx, pull, templates.Unreadable)
}

// standDown stores a check that does not pass, in place of a verdict.
func (l *look) standDown(ctx context.Context, pull store.Pull, why func(policy.Language) (templates.CheckOutput, error)) (queue.Result, error) {
	pull.Outcome, pull.Activity, pull.Revisit = checks.NeedsApproval, "", false
	output, err := why(pull.Recall.Language)
	if err != nil {
		return queue.Result{}, err
	}
	var result queue.Result
	err = l.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Hold(ctx, l.lease); err != nil {
			return err
		}
		if err := tx.SavePull(ctx, pull); err != nil {
			return err
		}
		if err := tx.SaveOutput(ctx, l.id, store.Output{Check: output}); err != nil {
			return err
		}
		result.Then, err = l.raiseChecks(ctx, tx, pull.Watch)
		return err
	})
	return result, err
}
