package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

// evaluateWithReadings stores the request for the reviewer that an evaluation makes, and evaluates again with it.
func (s *saver) evaluateWithReadings(ctx context.Context) error {
	if err := s.loadReadings(ctx); err != nil {
		return err
	}
	if s.out = checks.Evaluate(s.snapshot, s.history, s.at); s.out.AskReviewer == nil {
		return nil
	}
	if err := s.requestReading(ctx, *s.out.AskReviewer); err != nil {
		return err
	}
	return s.evaluateWithReadings(ctx)
}

// loadReadings gives the snapshot what the reviewer has been asked about the pull request.
func (s *saver) loadReadings(ctx context.Context) (err error) {
	if !s.snapshot.Contracts.UseReviewer() {
		return nil
	}
	facts := &s.snapshot.Reviewer
	switch owner, _, _ := strings.Cut(s.read.HeadRepo, "/"); {
	case strings.EqualFold(s.read.HeadRepo, s.repo.FullName()):
		facts.Origin = opinion.SameRepository
	case owner == "" || s.snapshot.Pull.Author.Is(pr.Person{Login: owner}):
		facts.Origin = opinion.AuthorsFork
	}
	facts.Readings, err = s.tx.Readings(ctx, s.id)
	return err
}

// requestReading stores a request, and calls for the job that answers it.
func (s *saver) requestReading(ctx context.Context, request opinion.Request) error {
	reading := store.Reading{PullID: s.id, Reading: opinion.Reading{Diff: request.Diff, WantedAt: s.at}}
	if s.Reviewer == nil {
		reading.Answer.Result = opinion.NotSetUp
		return s.tx.AddReading(ctx, reading)
	}
	reading.Request = store.ReadingRequest{MergeBase: s.snapshot.Diff.MergeBase, Head: s.snapshot.Pull.Head, Words: request.Words}
	if err := s.tx.AddReading(ctx, reading); err != nil {
		return err
	}
	return s.tx.Wake(ctx, s.cause(), reading.Key())
}

// answerDiff gives an answer to each pull request that waits for one about a diff.
func (j *job) answerDiff(ctx context.Context) error {
	readings, err := j.DB.ReadingsOfDiff(ctx, j.repo.ID, j.lease.Subject)
	waiting := slices.DeleteFunc(slices.Clone(readings), func(reading store.Reading) bool { return reading.Answer.Result != "" })
	if err != nil || len(waiting) == 0 {
		return err
	}
	answer := opinion.Answer{Result: opinion.Interrupted}
	switch sent := slices.IndexFunc(readings, func(reading store.Reading) bool { return reading.Sent }); {
	case sent < 0:
		if answer, err = j.askReviewer(ctx, waiting[0]); err != nil {
			return err
		}
	case readings[sent].Answer.Result != "":
		answer = readings[sent].Answer
	}
	// A server that is stopping still keeps the answer, because it will not be asked for again.
	ctx = context.WithoutCancel(ctx)
	return j.writeLeased(ctx, func(tx *store.Tx) error {
		for _, reading := range waiting {
			own := answer
			if answer.Result != opinion.Ask && !reading.Awaited(j.Now()) {
				own = opinion.Answer{Result: opinion.Late} // its owners may have been asked, and stay so
			}
			if err := tx.AnswerReading(ctx, reading, own); err != nil {
				return err
			}
			if err := tx.Wake(ctx, store.Cause{At: j.Now()}, reading.PullID.Key(store.KindPull)); err != nil {
				return err
			}
		}
		return nil
	})
}

// askReviewer returns an error only before the request is sent, when trying again is safe.
func (j *job) askReviewer(ctx context.Context, reading store.Reading) (opinion.Answer, error) {
	left := reading.WantedAt.Add(opinion.TimeLimit).Sub(j.Now())
	switch {
	case j.Reviewer == nil:
		return opinion.Answer{Result: opinion.NotSetUp}, nil
	case left <= 0:
		return opinion.Answer{Result: opinion.Late}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, left)
	defer cancel()

	p, err := j.readPrompt(ctx, reading)
	if errors.Is(err, prompt.ErrTooLarge) {
		return opinion.Answer{Result: opinion.TooLarge}, nil
	}
	if err != nil {
		return opinion.Answer{}, err
	}
	allowed := false
	err = j.writeLeased(ctx, func(tx *store.Tx) (err error) {
		allowed, err = tx.MarkReadingSent(ctx, reading, j.Now(), j.Reviewer.DailyLimit)
		return err
	})
	if err != nil {
		return opinion.Answer{}, err
	}
	if !allowed {
		zerolog.Ctx(ctx).Warn().Int("limit", j.Reviewer.DailyLimit).Msg("the reviewer's daily limit is reached; owners are asked instead")
		return opinion.Answer{Result: opinion.OverLimit}, nil
	}
	reply := j.Reviewer.Ask(ctx, p)
	j.OnReply(reply)
	level := zerolog.WarnLevel
	if reply.IsVerdict() {
		level = zerolog.InfoLevel
	}
	zerolog.Ctx(ctx).WithLevel(level).Int("pull", reading.Number).Str("result", string(reply.Result)).Int("status", reply.HTTPStatus).
		Str("problem", reply.Problem).Msg("asked the reviewer")
	return reply.Answer, nil
}

// readPrompt reads the diff by its commits, so a later push does not change what is read.
func (j *job) readPrompt(ctx context.Context, reading store.Reading) (prompt.Prompt, error) {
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
	return j.Reviewer.Prompt(ctx, reading.Request.Words, details.Changes, j.github.Texts)
}
