package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
)

const (
	// maxRounds bounds how often Evaluate may ask for more facts in one look.
	maxRounds = 10
	// triesAtMissing is about two minutes of tries at something that GitHub says it lacks.
	triesAtMissing = 10
)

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

	began time.Time
	read  github.PullRead
	// contracts is nil until they are read.
	contracts *checks.ContractFiles
	snapshot  checks.Snapshot
	// analysed is set when analysis is new, and so to be stored.
	analysed bool
	// foundPushes came from GitHub rather than a webhook.
	foundPushes []checks.Push
	result      queue.Result
}

func (r *reconciler) look(ctx context.Context, j *job) (queue.Result, error) {
	l := &look{reconciler: r, job: j, id: j.lease.Pull(), began: r.Now()}
	if err := l.load(ctx); err != nil {
		return queue.Result{}, fmt.Errorf("load the pull request: %w", err)
	}
	j.urgent = isGreen(l.stored.Watch)

	err := l.readSnapshot(ctx)
	if err == nil {
		err = l.judge(ctx)
	}
	if err == nil {
		return l.result, nil
	}
	if errors.Is(err, errNoPull) && j.lease.Failures >= triesAtMissing {
		return l.giveUp(ctx)
	}
	result, storeErr := l.withoutReads(ctx, err)
	if errors.Is(err, errLagging) {
		result.Due, err = r.soon(j.lease.At), nil
	}
	return result, cmp.Or(storeErr, err)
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
		var c *commit
		if err := l.DB.Write(ctx, func(tx *store.Tx) error {
			c = &commit{look: l, tx: tx}
			return c.evaluate(ctx)
		}); err != nil {
			return err
		}
		wanted := c.out.Wanted
		if wanted.None() {
			l.counter(l.repo.ID).reach(c.at.Year(), c.out.History.LastNumber)
			return nil
		}
		facts, err := l.github.ReadFacts(ctx, github.Subject{Pull: l.id.Number, Head: l.snapshot.Pull.Head}, wanted)
		if err != nil {
			return fmt.Errorf("read rights, comments or CI: %w", err)
		}
		l.snapshot.Facts.Add(facts)
	}
	return errors.New("the facts that were read are not those the verdict needs")
}

func (r *reconciler) now() time.Time { return r.Now().UTC().Truncate(time.Millisecond) }
