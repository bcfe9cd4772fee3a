package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

const (
	historyDays = 28
	day         = 24 * time.Hour
)

// episode is a pull request of the past, and what became of it.
type episode struct {
	sample string
	answer string        // the owner's command; none leaves it unanswered
	after  time.Duration // how long the owner took
	reason string
	bypass bool
}

// episodesOn returns what happened that many days ago.
func episodesOn(daysAgo int) []episode {
	episodes := []episode{{sample: "docs"}}
	if daysAgo%3 != 0 {
		episodes = append(episodes, episode{sample: "docs"})
	}
	// Approved within seconds every time, so that the report has a change to suggest.
	if daysAgo%2 == 0 {
		episodes = append(episodes, episode{sample: "dependency", answer: "/approve", after: time.Duration(8+daysAgo) * time.Second})
	}
	if special, found := map[int]episode{
		27: {sample: "feature", answer: "/approve", after: 25 * time.Minute},
		25: {sample: "auth", answer: "/approve", after: 3 * time.Hour},
		23: {sample: "migration", answer: "/reject", after: 40 * time.Minute, reason: "This deletes every cart, not only the old ones."},
		21: {sample: "migration"},
		19: {sample: "secret"},
		17: {sample: "feature", answer: "/approve", after: 70 * time.Minute},
		15: {sample: "auth", answer: "/request-smaller-plan", after: 5 * time.Hour, reason: "Start with staff accounts."},
		11: {sample: "feature", bypass: true},
		9:  {sample: "auth", answer: "/approve", after: 50 * time.Minute},
		5:  {sample: "feature", answer: "/approve", after: 12 * time.Minute},
		3:  {sample: "migration"},
		2:  {sample: "feature"},
		1:  {sample: "auth"},
	}[daysAgo]; found {
		episodes = append(episodes, special)
	}
	return episodes
}

// playHistory fills the ledger the only way it can be filled: it puts a month of
// pull requests through the server, with the clock set back.
func (d *Demo) playHistory(ctx context.Context) error {
	repo := d.story.repositories[pastRepository]
	for daysAgo := historyDays; daysAgo > 0; daysAgo-- {
		d.clock.setBack(time.Duration(daysAgo) * day)
		for _, past := range episodesOn(daysAgo) {
			if err := d.playEpisode(ctx, repo, past); err != nil {
				return fmt.Errorf("play the demo's history, %d days ago: %w", daysAgo, err)
			}
		}
	}
	d.clock.setBack(0)
	return d.server.Drain(ctx)
}

func (d *Demo) playEpisode(ctx context.Context, repo *sandbox.Repository, past episode) error {
	s := &d.story
	bot := cmp.Or(map[string]*sandbox.Account{"dependency": s.dependabot}[past.sample], s.agent)
	pull := s.open(repo, bot, withPlans(s.text.Samples[past.sample]))
	if err := d.server.Drain(ctx); err != nil {
		return err
	}
	if past.answer != "" {
		d.clock.advance(past.after)
		owner := cmp.Or(map[string]*sandbox.Account{"auth": s.owner}[past.sample], s.maintainer)
		pull.Comment(owner, command(past.answer, pull)+" "+past.reason)
		if err := d.server.Drain(ctx); err != nil {
			return err
		}
	}
	d.clock.advance(time.Minute)
	var err error
	if past.bypass {
		err = pull.Bypass(s.admin)
	} else if past.sample == "docs" || past.answer == "/approve" {
		err = s.merge(pull)
	}
	return errors.Join(err, d.server.Drain(ctx))
}
