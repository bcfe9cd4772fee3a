package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// maxRounds bounds how often Evaluate may ask for more facts in one evaluation.
	maxRounds = 10
	// triesAtMissing is about two minutes of tries at something that GitHub says it lacks.
	triesAtMissing = 10
)

// evaluation reads and judges a pull request once.
type evaluation struct {
	*job

	id store.PullID
	// What the store held when it began.
	stored   store.Pull
	history  checks.History
	analysis store.Analysis
	moves    []store.BranchMove

	began time.Time
	read  github.PullRead
	// contracts is nil until they are read.
	contracts *contractFiles
	snapshot  checks.Snapshot
	// analysed is set when analysis is new, and so to be stored.
	analysed bool
	// foundPushes came from GitHub rather than a webhook.
	foundPushes []pr.Push
}

func (j *job) evaluatePull(ctx context.Context) error {
	e := &evaluation{job: j, id: j.lease.Pull(), began: j.Now()}
	if err := e.load(ctx); err != nil {
		return fmt.Errorf("load the pull request: %w", err)
	}
	j.green = e.stored.Green()

	err := e.checkBudget(ctx)
	if err == nil {
		err = e.readSnapshot(ctx)
	}
	if err == nil {
		err = e.judge(ctx)
	}
	if err == nil {
		return nil
	}
	if errors.Is(err, errNoPull) && j.lease.Failures >= triesAtMissing {
		return e.closeMissing(ctx)
	}
	return cmp.Or(e.handleFailure(ctx, err), err)
}

func (e *evaluation) load(ctx context.Context) (err error) {
	if e.stored, err = e.DB.Pull(ctx, e.id); err != nil {
		return err
	}
	if e.snapshot.Signals, err = e.DB.Signals(ctx, e.id); err != nil {
		return err
	}
	if e.moves, err = e.DB.BranchMoves(ctx, e.id.Repository); err != nil {
		return err
	}
	e.history.Memory = e.stored.Last.Memory
	if e.stored.Head == "" {
		return nil
	}
	if e.history.Decisions, err = e.DB.Decisions(ctx, e.id); err != nil {
		return err
	}
	e.history.Answers, err = e.DB.Answers(ctx, e.stored.PullSummary, e.stored.Author)
	return err
}

// judge evaluates and stores in one transaction, reading first whatever facts
// the evaluation turns out to want.
func (e *evaluation) judge(ctx context.Context) error {
	for range maxRounds {
		var s *saver
		if err := e.DB.Write(ctx, func(tx *store.Tx) error {
			s = &saver{evaluation: e, tx: tx}
			return s.evaluate(ctx)
		}); err != nil {
			return err
		}
		wanted := s.out.Wanted
		if wanted.None() {
			e.rememberOwners(s.out.Consulted)
			e.counter(e.repo.ID).noteUsed(s.at.Year(), s.out.History.LastNumber)
			return nil
		}
		facts, err := e.github.ReadFacts(ctx, github.Subject{Pull: e.id.Number, Head: e.snapshot.Pull.Head}, wanted)
		if err != nil {
			return fmt.Errorf("read rights, comments or CI: %w", err)
		}
		e.snapshot.Facts.Add(facts)
	}
	return errors.New("the facts that were read are not those the verdict needs")
}
