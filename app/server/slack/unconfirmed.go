package slack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/slack-go/slack"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	// clockSkew is how far Slack's clock may be behind this one.
	clockSkew = 5 * time.Minute
	pageSize  = 999
)

var channelID = regexp.MustCompile(`^[CGD][A-Z0-9]+$`)

// findUnconfirmed looks for a message that may have been posted. It returns nil if
// the message was found, or may be posted now.
func (d *delivery) findUnconfirmed(ctx context.Context, marker string) error {
	found, err := d.find(ctx, marker)
	switch {
	case err == nil && found.Timestamp != "":
		return d.save(ctx, found)
	// Where the bot may not read the channel, a fault of Slack's is taken to mean
	// that nothing was posted, and no answer that something was.
	case err == nil, isPermanent(err) && d.sent.Faulted:
		return nil
	default:
		return fmt.Errorf("look for a message that may have been posted: %w", err)
	}
}

func (d *delivery) find(ctx context.Context, marker string) (store.SlackMessage, error) {
	channel, err := d.channelID(ctx)
	if err != nil {
		return store.SlackMessage{}, err
	}
	query := &api.GetConversationHistoryParameters{
		ChannelID: channel, Limit: pageSize, Oldest: strconv.FormatInt(d.sent.UnconfirmedSince.Add(-clockSkew).Unix(), 10),
	}
	for {
		history, err := d.client.GetConversationHistoryContext(ctx, query)
		if err != nil {
			return store.SlackMessage{}, err
		}
		for _, m := range history.Messages {
			if blocks := m.Blocks.BlockSet; len(blocks) > 0 && blocks[0].ID() == marker {
				return store.SlackMessage{ChannelID: channel, Timestamp: m.Timestamp}, nil
			}
		}
		if query.Cursor = history.ResponseMetaData.NextCursor; query.Cursor == "" {
			return store.SlackMessage{}, nil
		}
	}
}

// channelID is needed because posting takes a name, and reading only an id.
func (d *delivery) channelID(ctx context.Context) (string, error) {
	if channelID.MatchString(d.key.Channel) {
		return d.key.Channel, nil
	}
	// Each type needs a scope of its own, so they are not asked for together.
	for _, kind := range []string{"public_channel", "private_channel"} {
		query := &api.GetConversationsParameters{Types: []string{kind}, Limit: pageSize, ExcludeArchived: true}
		for more := true; more; more = query.Cursor != "" {
			channels, next, err := d.client.GetConversationsContext(ctx, query)
			if err != nil {
				return "", err
			}
			for _, channel := range channels {
				if strings.EqualFold(channel.Name, strings.TrimPrefix(d.key.Channel, "#")) {
					return channel.ID, nil
				}
			}
			query.Cursor = next
		}
	}
	return "", api.SlackErrorResponse{Err: "channel_not_found"}
}

// isPermanent reports whether Slack refused in a way that trying again does not mend.
func isPermanent(err error) bool {
	if refusal, ok := errors.AsType[api.SlackErrorResponse](err); ok {
		return !slices.Contains([]string{
			"internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited", "rate_limited",
			"team_added_to_org", "org_login_required", "update_failed",
		}, refusal.Err)
	}
	status, ok := errors.AsType[api.StatusCodeError](err)
	return ok && !status.Retryable() && status.Code != http.StatusRequestTimeout
}

// hadNoEffect reports whether a call that failed surely did nothing.
func hadNoEffect(err error) bool {
	_, limited := errors.AsType[*api.RateLimitedError](err)
	network, ok := errors.AsType[*net.OpError](err)
	return limited || isPermanent(err) || ok && (network.Op == "dial" || network.Op == "proxyconnect")
}

// isAnswer reports whether the error is an answer from Slack, and not the lack of one.
func isAnswer(err error) bool {
	_, refusal := errors.AsType[api.SlackErrorResponse](err)
	_, status := errors.AsType[api.StatusCodeError](err)
	return refusal || status
}
