package reconcile

import (
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/app/queue"
	"github.com/approval-gate/approval-gate/app/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/templates"
)

// heedObjections is what a look can do when GitHub cannot be read: take away
// each green that a stored rejection or withdrawal puts in doubt.
func (l *look) heedObjections(ctx context.Context) (result queue.Result, err error) {
	objected := l.objects()
	if objected {
		err = l.wakeCovered(ctx)
	} else if l.urgent {
		objected, err = l.groundsObject(ctx)
	}
	if err != nil || !objected || !l.urgent {
		return result, err
	}
	return l.standDown(ctx, checks.Open)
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

// standDown takes a pull request's green away without reading GitHub: because it
// no longer exists, or because an objection to it cannot be judged just now.
func (l *look) standDown(ctx context.Context, state checks.PullState) (queue.Result, error) {
	pull := l.stored
	pull.State, pull.Outcome, pull.Activity, pull.Revisit = state, checks.NeedsApproval, "", false
	if state == checks.Closed {
		pull.Judged = l.lease.Generation
	}
	output, err := templates.Objection(pull.Recall.Language)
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
