// Package reviewertest is a chat completions API on loopback. Its replies and errors
// have the shapes that OpenAI publishes, and no model is behind it.
package reviewertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/approval-gate/approval-gate/app/reviewer"
)

// What the API takes, and the tokens that each completion counts.
const (
	Model        = "reader-1"
	Key          = "loopback-reviewer-key"
	InputTokens  = 700
	OutputTokens = 30
)

// Request is a chat completion request, as far as the API reads it.
type Request struct {
	Model    string
	Stream   bool
	Messages []struct{ Role, Content string }
}

// Text is all that the model would read.
func (r Request) Text() (text string) {
	for _, message := range r.Messages {
		text += message.Content
	}
	return text
}

// API records each valid request, and answers as it was last told to.
type API struct {
	URL string

	mu       sync.Mutex
	reply    http.HandlerFunc
	requests []Request
}

// New starts an API that passes everything, and stops when the test ends.
func New(t interface{ Cleanup(func()) }) *API {
	api := &API{reply: Pass()}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", api.complete)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	api.URL = server.URL + "/v1"
	return api
}

// Config is the settings that reach the API.
func (a *API) Config() reviewer.Config { return reviewer.Config{URL: a.URL, Model: Model, Key: Key} }

// Reply sets the reply to later requests.
func (a *API) Reply(reply http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reply = reply
}

// Requests returns the valid requests so far.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

func (a *API) complete(w http.ResponseWriter, r *http.Request) {
	var request Request
	var reply http.HandlerFunc
	switch err := json.NewDecoder(r.Body).Decode(&request); {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		reply = Error(http.StatusUnauthorized, "invalid_api_key")
	case err != nil || request.Stream || len(request.Messages) == 0:
		reply = Error(http.StatusBadRequest, "invalid_value")
	case request.Model != Model:
		reply = Error(http.StatusNotFound, "model_not_found")
	default:
		a.mu.Lock()
		a.requests, reply = append(a.requests, request), a.reply
		a.mu.Unlock()
	}
	reply(w, r)
}

// Pass sees no reason to ask.
func Pass() http.HandlerFunc {
	return Content(`{"reason": "Nothing here needs a person.", "lines": [], "verdict": "pass"}`)
}

// Ask asks for a person, and points at a line.
func Ask(reason, path string, line int) http.HandlerFunc {
	return Content(fmt.Sprintf(`{"reason": %s, "lines": [{"path": %s, "line": %d}], "verdict": "ask"}`, quoted(reason), quoted(path), line))
}

// Content is a whole completion with this text.
func Content(text string) http.HandlerFunc { return Ending(text, "stop") }

// Ending is a completion with this text and finish_reason.
func Ending(text, finishReason string) http.HandlerFunc {
	return completion(quoted(text), "null", finishReason)
}

// Refusal is a completion in which the model declines.
func Refusal() http.HandlerFunc {
	return completion("null", quoted("I cannot help with that."), "stop")
}

func completion(content, refusal, finishReason string) http.HandlerFunc {
	return Body(http.StatusOK, fmt.Sprintf(`{"id": "chatcmpl-1", "object": "chat.completion", "created": 1772442000, "model": %q,
		"choices": [{"index": 0, "message": {"role": "assistant", "content": %s, "refusal": %s}, "logprobs": null, "finish_reason": %q}],
		"usage": {"prompt_tokens": %d, "completion_tokens": %d, "total_tokens": %d}}`,
		Model, content, refusal, finishReason, InputTokens, OutputTokens, InputTokens+OutputTokens))
}

// Error is an error whose message quotes the request's key, as some gateways do.
func Error(status int, code string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Body(status, fmt.Sprintf(`{"error": {"message": %s, "type": "invalid_request_error", "param": null, "code": %q}}`,
			quoted(code+" for "+r.Header.Get("Authorization")), code))(w, r)
	}
}

// Body is any reply at all.
func Body(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Hang sends nothing until the client gives up.
func Hang() http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}
