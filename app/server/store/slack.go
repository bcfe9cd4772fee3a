package store

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// SlackKey names a decision's message in one channel, as the contract spells it.
type SlackKey struct {
	Repository int64
	Decision   pr.DecisionID
	Channel    string
}

// SlackMessage is what is known of that message.
type SlackMessage struct {
	// ChannelID and Timestamp are Slack's name for it; empty until it is known to be posted.
	ChannelID string `json:"channel_id,omitempty"`
	Timestamp string `json:"timestamp,omitempty"`
	// Digest is of what it says.
	Digest string `json:"digest,omitempty"`
	// UnconfirmedSince is when a post was first tried that may or may not have appeared.
	UnconfirmedSince time.Time `json:"doubt_since,omitzero"`
	// Faulted is set when Slack answered the last try with a fault of its own.
	Faulted bool `json:"faulted,omitempty"`
}

// SlackMessage returns the zero message if none was ever tried.
func (q Queries) SlackMessage(ctx context.Context, key SlackKey) (SlackMessage, error) {
	return oneOrZero(ctx, q, oneDocument[SlackMessage], `SELECT data FROM slack_messages WHERE repository_id = $1 AND decision = $2 AND channel = $3`,
		key.Repository, key.Decision, key.Channel)
}

// SaveSlackMessage records what is known of a message.
func (tx *Tx) SaveSlackMessage(ctx context.Context, key SlackKey, message SlackMessage) error {
	return tx.exec(ctx, `INSERT INTO slack_messages (repository_id, decision, channel, data) VALUES ($1, $2, $3, $4)
		ON CONFLICT (repository_id, decision, channel) DO UPDATE SET data = $4`,
		key.Repository, key.Decision, key.Channel, asJSON(&message))
}
