package reconcile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	// lateWrite is how long after it was sent a write that went unanswered may yet take effect.
	lateWrite = 30 * time.Second
	// greenValidFor is how long after an evaluation its green may still be sent.
	greenValidFor = time.Minute
)

// step is what publishing has to do next.
type step int

const (
	nothing step = iota
	wait         // for an evaluation that may take the green away
	verify       // what GitHub shows, which the store is not sure of
	write
)

// publication is one try at making a commit's check show its verdict.
type publication struct {
	*job

	id     store.CheckID
	shown  store.Published
	wanted commitVerdict
	digest string
	// withdrawing is set when no open pull request is judged under the check that is shown.
	withdrawing bool
}

// publish writes a new check run if the commit's verdict differs from its last.
func (j *job) publish(ctx context.Context) error {
	p := &publication{job: j, id: j.lease.Check()}
	err := p.run(ctx)
	if p.shown.SettlesAt.After(j.Now()) {
		// That write could still land on top of what is shown.
		j.repeatBy(p.shown.SettlesAt)
	}
	return err
}

func (p *publication) run(ctx context.Context) error {
	for verified := false; ; verified = true {
		var next step
		err := p.DB.Write(ctx, func(tx *store.Tx) (err error) {
			next, err = p.decide(ctx, tx, verified)
			return err
		})
		p.green = p.shown.Conclusion == verdict.Success
		switch {
		case err != nil || next == nothing:
			return err
		case next == wait:
			p.repeatBy(p.nextTry(p.lease.At))
			return nil
		case next == write:
			return p.write(ctx)
		}
		if err := p.verify(ctx); err != nil {
			if p.green && p.wanted.Check.Conclusion != verdict.Success && p.digest != "" {
				return p.write(ctx) // a red written twice is better than a green left standing
			}
			return fmt.Errorf("read the check: %w", err)
		}
	}
}

// decide reads the store for the last time before a write, and notes the write as under way.
func (p *publication) decide(ctx context.Context, tx *store.Tx, verified bool) (step, error) {
	woken, err := tx.CheckLease(ctx, p.lease)
	if err != nil || woken {
		return nothing, err
	}
	if p.shown, err = tx.Published(ctx, p.id); err != nil {
		return nothing, err
	}
	if p.wanted, err = combine(ctx, tx.Queries, p.id); err != nil {
		return nothing, err
	}
	sure := verified || p.trustsStore()
	if p.wanted.Check.Conclusion == "" {
		if !sure && !p.wanted.merged {
			return verify, nil
		}
		if p.wanted.Check = p.withdrawal(); p.wanted.Check.Conclusion == "" {
			return nothing, nil
		}
		p.withdrawing = true
	}
	content, err := json.Marshal(p.wanted.Check)
	if err != nil {
		return nothing, err
	}
	switch p.digest = store.Digest(string(content)); {
	case p.digest == p.shown.Digest && sure:
		return nothing, nil
	case p.wanted.stale && p.wanted.Check.Conclusion == verdict.Success:
		return wait, nil
	case p.digest == p.shown.Digest:
		return verify, nil
	}
	if old := p.tooOldForGreen(); len(old) > 0 {
		return wait, tx.Wake(ctx, store.Cause{At: p.Now()}, old...)
	}
	unconfirmed := store.Published{Conclusion: p.wanted.Check.Conclusion, Digest: p.digest, SettlesAt: p.Now().Add(lateWrite)}
	if p.shown.Conclusion == verdict.Success {
		unconfirmed.Conclusion = verdict.Success // until the write is known to have landed
	}
	return write, tx.SavePublished(ctx, p.id, unconfirmed)
}

// withdrawal is what replaces the check once no open pull request is judged under it; zero to leave it.
func (p *publication) withdrawal() verdict.Output {
	switch pull := p.wanted.ungated; {
	case p.wanted.merged || p.shown.Conclusion == "":
		return verdict.Output{}
	case pull != nil:
		return templates.Ungated(p.wanted.language, pull.Base, pull.Check)
	case p.shown.Conclusion == verdict.Success:
		return templates.Withdrawn(p.wanted.language)
	default:
		return verdict.Output{}
	}
}

// trustsStore is false if, since GitHub was last known to show the check, the database
// may have been restored or the time for an unanswered write has run out.
func (p *publication) trustsStore() bool {
	settled := p.shown.ConfirmedAt.Before(p.shown.SettlesAt) && !p.Now().Before(p.shown.SettlesAt)
	return p.shown == (store.Published{}) || (!p.shown.ConfirmedAt.Before(p.started) && !settled)
}

// tooOldForGreen returns the evaluations to repeat before a green is sent: whatever held it
// up may have held up webhooks too.
func (p *publication) tooOldForGreen() []store.Key {
	since := p.Now().Add(-greenValidFor)
	// If the clock was set back to before the start, no evaluation could follow it.
	if p.started.After(since) && !p.started.After(p.Now()) {
		since = p.started
	}
	var keys []store.Key
	for _, pull := range p.wanted.passing {
		if pull.State == pr.Open && pull.EvaluatedAt.Before(since) {
			keys = append(keys, pull.Key(store.KindPull))
		}
	}
	return keys
}

func (p *publication) verify(ctx context.Context) error {
	run, err := p.github.LatestCheck(ctx, p.id.Head, p.id.Name, time.Time{})
	if err != nil {
		return err
	}
	if run == nil {
		return p.confirm(ctx, "", "")
	}
	return p.confirm(ctx, run.Conclusion, run.ExternalID)
}

// confirm records what GitHub shows now.
func (p *publication) confirm(ctx context.Context, conclusion verdict.Conclusion, digest string) error {
	shown := store.Published{Conclusion: conclusion, Digest: digest, ConfirmedAt: p.Now(), SettlesAt: p.shown.SettlesAt}
	return p.DB.Write(ctx, func(tx *store.Tx) error { return tx.SavePublished(ctx, p.id, shown) })
}

func (p *publication) write(ctx context.Context) error {
	output := p.wanted.Check
	if p.wanted.Ledger != "" {
		output = templates.WithLedger(output, p.wanted.Ledger)
	}
	run := github.CheckRun{
		Name: p.id.Name, Head: p.id.Head, Conclusion: output.Conclusion, ExternalID: p.digest,
		DetailsURL: output.DetailsURL, Title: output.Title, Summary: output.Summary, Text: output.Text, Annotations: output.Annotations,
	}
	err := p.github.CreateCheck(ctx, run)
	if errors.Is(err, github.ErrRefused) && p.keepsFailing() {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("GitHub refuses the check's text, so only its title is sent")
		run.Summary, run.Text, run.DetailsURL, run.Annotations = run.Title, "", "", nil
		err = p.github.CreateCheck(ctx, run)
	}
	if errors.Is(err, github.ErrStale) && p.withdrawing && p.lease.Failures >= triesAtMissing {
		// The commit is gone, and its green with it.
		return p.confirm(ctx, "", "")
	}
	if err != nil {
		return fmt.Errorf("write the check: %w", err)
	}
	p.OnPublish(run.Conclusion, p.lease.Cause, p.Now())
	return p.confirm(ctx, run.Conclusion, p.digest)
}
