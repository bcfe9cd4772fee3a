package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

// evaluateWithReadings stores the request for the reviewer that an evaluation makes, and evaluates again with it.
func (c *saver) evaluateWithReadings(ctx context.Context) error {
	if err := c.loadReadings(ctx); err != nil {
		return err
	}
	if c.out = checks.Evaluate(c.snapshot, c.history, c.at); c.out.AskReviewer == nil {
		return nil
	}
	if err := c.requestReading(ctx, *c.out.AskReviewer); err != nil {
		return err
	}
	return c.evaluateWithReadings(ctx)
}

// loadReadings gives the snapshot what the reviewer has been asked about the pull request.
func (c *saver) loadReadings(ctx context.Context) (err error) {
	if !c.snapshot.Contracts.UseReviewer() {
		return nil
	}
	facts := &c.snapshot.Reviewer
	switch owner, _, _ := strings.Cut(c.read.HeadRepo, "/"); {
	case strings.EqualFold(c.read.HeadRepo, c.repo.FullName()):
		facts.Origin = opinion.SameRepository
	case owner == "" || c.snapshot.Pull.Author.Is(pr.Person{Login: owner}):
		facts.Origin = opinion.AuthorsFork
	}
	facts.Readings, err = c.tx.Readings(ctx, c.id)
	return err
}

// requestReading stores a request, and calls for the job that answers it.
func (c *saver) requestReading(ctx context.Context, request opinion.Request) error {
	reading := store.Reading{PullID: c.id, Reading: opinion.Reading{Diff: request.Diff, WantedAt: c.at}}
	if c.Reviewer == nil {
		reading.Answer.Result = opinion.NotSetUp
		return c.tx.AddReading(ctx, reading)
	}
	reading.Request = store.ReadingRequest{MergeBase: c.snapshot.Diff.MergeBase, Head: c.snapshot.Pull.Head, Words: request.Words}
	if err := c.tx.AddReading(ctx, reading); err != nil {
		return err
	}
	return c.tx.Wake(ctx, c.cause(), reading.Key())
}

// answerDiff gives an answer to each pull request that waits for one about a diff.
func (r *reconciler) answerDiff(ctx context.Context, j *job) (queue.Result, error) {
	readings, err := r.DB.ReadingsOfDiff(ctx, j.repo.ID, j.lease.Subject)
	waiting := slices.DeleteFunc(slices.Clone(readings), func(reading store.Reading) bool { return reading.Answer.Result != "" })
	if err != nil || len(waiting) == 0 {
		return queue.Result{}, err
	}
	answer := opinion.Answer{Result: opinion.Interrupted}
	switch sent := slices.IndexFunc(readings, func(reading store.Reading) bool { return reading.Sent }); {
	case sent < 0:
		if answer, err = r.askReviewer(ctx, j, waiting[0]); err != nil {
			return queue.Result{}, err
		}
	case readings[sent].Answer.Result != "":
		answer = readings[sent].Answer
	}
	// A server that is stopping still keeps the answer, because it will not be asked for again.
	ctx = context.WithoutCancel(ctx)
	return queue.Result{}, r.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.CheckLease(ctx, j.lease); err != nil {
			return err
		}
		for _, reading := range waiting {
			own := answer
			if answer.Result != opinion.Ask && !reading.Awaited(r.Now()) {
				own = opinion.Answer{Result: opinion.Late} // its owners may have been asked, and stay so
			}
			if err := tx.AnswerReading(ctx, reading, own); err != nil {
				return err
			}
			if err := tx.Wake(ctx, store.Cause{At: r.Now()}, reading.PullID.Key(store.KindPull)); err != nil {
				return err
			}
		}
		return nil
	})
}

// askReviewer returns an error only before the request is sent, when trying again is safe.
func (r *reconciler) askReviewer(ctx context.Context, j *job, reading store.Reading) (opinion.Answer, error) {
	left := reading.WantedAt.Add(opinion.TimeLimit).Sub(r.Now())
	switch {
	case r.Reviewer == nil:
		return opinion.Answer{Result: opinion.NotSetUp}, nil
	case left <= 0:
		return opinion.Answer{Result: opinion.Late}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()

	p, err := r.readPrompt(ctx, j, reading)
	if errors.Is(err, prompt.ErrTooLarge) {
		return opinion.Answer{Result: opinion.TooLarge}, nil
	}
	allowed := false
	if err == nil {
		err = r.DB.Write(ctx, func(tx *store.Tx) (err error) {
			if _, err = tx.CheckLease(ctx, j.lease); err == nil {
				allowed, err = tx.MarkReadingSent(ctx, reading, r.Now(), r.Reviewer.DailyLimit)
			}
			return err
		})
	}
	if err != nil {
		return opinion.Answer{}, err
	}
	if !allowed {
		zerolog.Ctx(ctx).Warn().Int("limit", r.Reviewer.DailyLimit).Msg("the reviewer's daily limit is reached; owners are asked instead")
		return opinion.Answer{Result: opinion.OverLimit}, nil
	}
	reply := r.Reviewer.Ask(ctx, p)
	r.OnReply(reply)
	level := zerolog.WarnLevel
	if reply.IsVerdict() {
		level = zerolog.InfoLevel
	}
	zerolog.Ctx(ctx).WithLevel(level).Int("pull", reading.Number).Str("result", string(reply.Result)).Int("status", reply.HTTPStatus).
		Str("problem", reply.Problem).Msg("asked the reviewer")
	return reply.Answer, nil
}

// readPrompt reads the diff by its commits, so a later push does not change what is read.
func (r *reconciler) readPrompt(ctx context.Context, j *job, reading store.Reading) (prompt.Prompt, error) {
	comparison, err := j.github.Compare(ctx, github.CompareQuery{Base: string(reading.Request.MergeBase), Head: reading.Request.Head})
	if err != nil {
		return prompt.Prompt{}, fmt.Errorf("compare the commits: %w", err)
	}
	details, err := j.github.Details(ctx, comparison, pr.Wanted{})
	switch {
	case err != nil:
		return prompt.Prompt{}, fmt.Errorf("read the changed files: %w", err)
	case details.Incomplete:
		return prompt.Prompt{}, prompt.ErrTooLarge
	}
	return r.Reviewer.Prompt(ctx, reading.Request.Words, details.Changes, j.github.Texts)
}
