package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/queue"
	"github.com/approval-gate/approval-gate/app/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/templates"
)

// maxRounds bounds how often Evaluate may ask for more facts in one look.
const maxRounds = 10

// look is one reading and judging of a pull request.
type look struct {
	*reconciler
	*job

	id store.PullID
	// What the store held when the look began.
	stored   store.Pull
	history  checks.History
	analysis store.Analysis
	moves    []store.BranchMove

	read     github.PullRead
	snapshot checks.Snapshot
	// analysed is set when analysis is new, and so to be stored.
	analysed bool
	// foundPushes came from GitHub rather than a webhook.
	foundPushes []checks.Push
	result      queue.Result
}

func (r *reconciler) look(ctx context.Context, j *job) (queue.Result, error) {
	l := &look{reconciler: r, job: j, id: j.lease.Pull()}
	if err := l.load(ctx); err != nil {
		return queue.Result{}, fmt.Errorf("load the pull request: %w", err)
	}
	j.urgent = l.stored.State == checks.Open && l.stored.Outcome.Passes()

	err := l.readSnapshot(ctx)
	if err == nil {
		err = l.judge(ctx)
	}
	switch {
	case err == nil:
		return l.result, nil
	case errors.Is(err, errNoPull) && r.Now().Sub(j.lease.At) > readsCatchUp:
		return l.standDown(ctx, checks.Closed)
	case j.urgent && checks.Objects(l.history, l.snapshot.Signals):
		result, storeErr := l.standDown(ctx, checks.Open)
		return result, errors.Join(err, storeErr)
	case errors.Is(err, errLagging):
		return queue.Result{Due: r.soon(j.lease.At)}, nil
	default:
		return queue.Result{}, err
	}
}

func (l *look) load(ctx context.Context) (err error) {
	if l.stored, err = l.DB.Pull(ctx, l.id); err != nil {
		return err
	}
	if l.snapshot.Signals, err = l.DB.Signals(ctx, l.id); err != nil {
		return err
	}
	if l.moves, err = l.DB.BranchMoves(ctx, l.id.Repository); err != nil {
		return err
	}
	l.history.Memory = l.stored.Recall.Memory
	if l.stored.Head == "" {
		return nil
	}
	if l.history.Decisions, err = l.DB.Decisions(ctx, l.id); err != nil {
		return err
	}
	l.history.Answers, err = l.DB.Answers(ctx, l.stored.Watch, l.stored.Author)
	return err
}

// judge evaluates and stores in one transaction, reading first whatever facts
// the evaluation turns out to want.
func (l *look) judge(ctx context.Context) error {
	for range maxRounds {
		var wanted checks.Wanted
		err := l.DB.Write(ctx, func(tx *store.Tx) (err error) {
			wanted, err = l.evaluate(ctx, tx)
			return err
		})
		if err != nil || wanted.None() {
			return err
		}
		facts, err := l.github.ReadFacts(ctx, github.Subject{Pull: l.id.Number, Head: l.snapshot.Pull.Head}, wanted)
		if err != nil {
			return fmt.Errorf("read rights, comments or CI: %w", err)
		}
		l.snapshot.Facts.Add(facts)
	}
	return errors.New("the facts that were read are not those the verdict needs")
}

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

func (l *look) now() time.Time { return l.Now().UTC().Truncate(time.Millisecond) }
