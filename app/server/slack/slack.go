// Package slack posts each decision to a channel once, and keeps the message in
// step with its status. It is work of its own, so Slack never delays a check.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	api "github.com/slack-go/slack"

	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const callTimeout = 10 * time.Second

// Config is what a Notifier needs.
type Config struct {
	DB *store.DB
	// Token is the bot's.
	Token string
	// WebURL is GitHub's site.
	WebURL string

	// The rest are optional. PublicURL is that of the pages, if they are on.
	APIURL, PublicURL string
	Now               func() time.Time
	Logger            zerolog.Logger
}

// Notifier does the work of store.KindSlack.
type Notifier struct {
	config Config
	client *api.Client
	// pausedUntil is in Unix milliseconds. Slack's limit holds for every message, not just the one it refused.
	pausedUntil atomic.Int64
}

// New returns a Notifier.
func New(config Config) *Notifier {
	if config.Now == nil {
		config.Now = time.Now
	}
	return &Notifier{config: config, client: api.New(config.Token,
		api.OptionAPIURL(strings.TrimRight(cmp.Or(config.APIURL, api.APIURL), "/")+"/"),
		api.OptionHTTPClient(&http.Client{Timeout: callTimeout}),
	)}
}

// Handle brings one decision's message up to date. What Slack refuses for good
// is logged, and tried again only when the decision next changes.
func (n *Notifier) Handle(ctx context.Context, lease store.Lease) (queue.Result, error) {
	if resume := time.UnixMilli(n.pausedUntil.Load()); n.config.Now().Before(resume) {
		return queue.Result{Due: resume}, nil
	}
	id, channel, _ := strings.Cut(lease.Subject, " ")
	d := delivery{Notifier: n, lease: lease, key: store.SlackKey{Repository: lease.Repository, Decision: pr.DecisionID(id), Channel: channel}}
	err := d.run(ctx)
	if limited, ok := errors.AsType[*api.RateLimitedError](err); ok {
		resume := n.config.Now().Add(max(limited.RetryAfter, time.Second))
		n.pausedUntil.Store(resume.UnixMilli())
		return queue.Result{Due: resume}, nil
	}
	if isPermanent(err) {
		n.config.Logger.Warn().Err(err).Int64("repository", lease.Repository).Str("decision", id).Str("channel", channel).
			Msg("Slack refused a message: check the token, its scopes, and that the bot is in the channel")
		return queue.Result{}, nil
	}
	return queue.Result{}, err
}

// delivery is one try at one message.
type delivery struct {
	*Notifier

	lease store.Lease
	key   store.SlackKey
	sent  store.SlackMessage
}

func (d *delivery) run(ctx context.Context) error {
	c, err := d.config.DB.Case(ctx, d.key.Repository, d.key.Decision)
	if err != nil {
		return fmt.Errorf("read %s: %w", d.key.Decision, err)
	}
	message, err := d.compose(ctx, c)
	if err != nil {
		return err
	}
	if d.sent, err = d.config.DB.SlackMessage(ctx, d.key); err != nil {
		return err
	}
	if !d.sent.UnconfirmedSince.IsZero() {
		if err := d.findUnconfirmed(ctx, message.marker); err != nil {
			return err
		}
	}
	switch {
	case d.sent.Timestamp == "" && worthPosting(c):
		return d.post(ctx, message)
	case d.sent.Timestamp != "" && d.sent.Digest != message.digest:
		return d.update(ctx, message)
	default:
		return nil
	}
}

// worthPosting reports whether a decision that was never posted is worth posting:
// not if it has ended, or was approved without anybody being asked.
func worthPosting(c store.Case) bool {
	switch d := c.Decision; d.Status {
	case decision.StatusWaiting:
		return c.Live()
	case decision.StatusApproved:
		return slices.ContainsFunc(d.Approvals, func(a decision.Answer) bool {
			return a.Source != decision.SourceCarried && a.Source != decision.SourceStanding
		})
	default:
		return d.Status != decision.StatusSuperseded && d.Status != decision.StatusDraft
	}
}

func (d *delivery) post(ctx context.Context, m message) error {
	// Stored first: from here on, a crash or a lost answer leaves a message that may exist.
	before := d.sent
	if err := d.save(ctx, store.SlackMessage{UnconfirmedSince: cmp.Or(before.UnconfirmedSince, d.config.Now())}); err != nil {
		return err
	}
	channelID, timestamp, err := d.client.PostMessageContext(ctx, d.key.Channel, m.options...)
	switch {
	case err == nil:
		return d.save(ctx, store.SlackMessage{ChannelID: channelID, Timestamp: timestamp, Digest: m.digest})
	case hadNoEffect(err):
		return cmp.Or(d.save(ctx, before), fmt.Errorf("post to Slack: %w", err))
	default:
		unconfirmed := store.SlackMessage{UnconfirmedSince: d.sent.UnconfirmedSince, Faulted: isAnswer(err)}
		return cmp.Or(d.save(ctx, unconfirmed), fmt.Errorf("post to Slack: %w", err))
	}
}

func (d *delivery) update(ctx context.Context, m message) error {
	// If the answer is lost the message could say either, whatever the decision does next.
	updated := d.sent
	updated.Digest = ""
	if err := d.save(ctx, updated); err != nil {
		return err
	}
	if _, _, _, err := d.client.UpdateMessageContext(ctx, updated.ChannelID, updated.Timestamp, m.options...); err != nil {
		return fmt.Errorf("update a message in Slack: %w", err)
	}
	updated.Digest = m.digest
	return d.save(ctx, updated)
}

func (d *delivery) save(ctx context.Context, sent store.SlackMessage) error {
	d.sent = sent
	return d.config.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.CheckLease(ctx, d.lease); err != nil {
			return err
		}
		return tx.SaveSlackMessage(ctx, d.key, sent)
	})
}
