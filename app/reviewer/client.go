// Package reviewer asks a language model about a diff, through an OpenAI-compatible API.
package reviewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/secrets"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

// The defaults of Config.
const (
	DefaultMaxBytes   = 128 << 10
	DefaultDailyLimit = 500
)

const maxReplyBytes = 1 << 20

// replySchema has the reason first, so that the model gives it before it decides.
const replySchema = `{"type": "object", "additionalProperties": false, "required": ["reason", "lines", "verdict"], "properties": {
	"reason": {"type": "string"},
	"lines": {"type": "array", "items": {"type": "object", "additionalProperties": false, "required": ["path", "line"],
		"properties": {"path": {"type": "string"}, "line": {"type": "integer"}}}},
	"verdict": {"type": "string", "enum": ["pass", "ask"]}}}`

// Config is the operator's settings. With no URL there is no reviewer.
type Config struct {
	URL, Model, Key string
	// MaxBytes bounds a prompt, and DailyLimit a server's requests in a day. Zero is the default.
	MaxBytes, DailyLimit int
	// Timeout may be shorter than opinion.TimeLimit, which is the default.
	Timeout time.Duration
}

// Client asks one model. It never repeats a request.
type Client struct {
	Config

	api *openai.Client
}

// New returns nil if no URL is set.
func New(config Config) *Client {
	if config.URL == "" {
		return nil
	}
	config.MaxBytes, config.DailyLimit = cmp.Or(config.MaxBytes, DefaultMaxBytes), cmp.Or(config.DailyLimit, DefaultDailyLimit)
	config.Timeout = cmp.Or(config.Timeout, opinion.TimeLimit)
	api := openai.DefaultConfig(config.Key)
	api.BaseURL = config.URL
	api.HTTPClient = &http.Client{
		Transport: boundedReplies{},
		// A redirect would send the code to an address that the operator did not set.
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("a redirect is not followed") },
	}
	return &Client{config, openai.NewClientWithConfig(api)}
}

type boundedReplies struct{}

func (boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}

// Reply is an answer, and what it cost.
type Reply struct {
	opinion.Answer

	InputTokens, OutputTokens int
	Took                      time.Duration
	// Problem tells an operator why there is no verdict. It does not hold the key.
	Problem string
}

// Ask sends one request. Every failure is a Result too.
func (c *Client) Ask(ctx context.Context, p prompt.Prompt) Reply {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	began := time.Now()
	// Neither a temperature nor a length is set: some models refuse each.
	completion, err := c.api.CreateChatCompletion(ctx, openai.ChatCompletionRequest{
		Model: c.Model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: p.Instructions}, {Role: openai.ChatMessageRoleUser, Content: p.Diff},
		},
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "review", Strict: true, Schema: json.RawMessage(replySchema)},
		},
	})
	reply := Reply{InputTokens: max(completion.Usage.PromptTokens, 0), OutputTokens: max(completion.Usage.CompletionTokens, 0), Took: time.Since(began)}
	if err == nil {
		reply.Answer = answerIn(completion, p)
	} else if reply.Answer = failure(ctx, err); reply.Result != opinion.Unauthorized { // that message may quote part of the key
		reply.Problem = c.safe(err.Error())
	}
	reply.Reason, reply.Model, reply.Prompt = c.safe(reply.Reason), c.Model, p.Digest()
	return reply
}

// safe returns the API's text without secrets, and short enough to store.
func (c *Client) safe(text string) string {
	// Local servers take a placeholder such as "x" for a key, and masking that would garble the text.
	const mostCharacters, shortestKey = 1000, 6
	if len(c.Key) >= shortestKey {
		text = strings.ReplaceAll(text, c.Key, secrets.Mask)
	}
	return fmt.Sprintf("%.*s", mostCharacters, policy.Redact(text))
}

func failure(ctx context.Context, err error) opinion.Answer {
	status, tooLong := 0, false
	if refusal, ok := errors.AsType[*openai.RequestError](err); ok {
		status = refusal.HTTPStatusCode
	} else if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		status, tooLong = refusal.HTTPStatusCode, refusal.Code == "context_length_exceeded"
	}
	_, unreachable := errors.AsType[*url.Error](err)
	answer := opinion.Answer{Result: opinion.Malformed, HTTPStatus: status}
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		answer.Result = opinion.Unauthorized
	case status == http.StatusTooManyRequests:
		answer.Result = opinion.RateLimited
	case status == http.StatusRequestEntityTooLarge || tooLong:
		answer.Result = opinion.TooLarge
	case status != 0:
		answer.Result = opinion.APIError
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		answer.Result = opinion.Late
	case ctx.Err() != nil:
		answer.Result = opinion.Interrupted
	case unreachable:
		answer.Result = opinion.Unreachable
	}
	return answer
}
