package slack_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	botToken  = "bot-token"
	reviewsID = "C0REVIEWS"
)

type object = map[string]any

type textObject struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type block struct {
	Type     string       `json:"type"`
	ID       string       `json:"block_id,omitempty"`
	Text     *textObject  `json:"text,omitempty"`
	Elements []textObject `json:"elements,omitempty"`
}

type posted struct {
	TS     string  `json:"ts"`
	Text   string  `json:"text"`
	Blocks []block `json:"blocks,omitempty"`
}

// texts returns the message's text objects of one type.
func (p posted) texts(kind string) []string {
	var texts []string
	for _, b := range p.Blocks {
		for _, text := range b.texts() {
			if text.Type == kind {
				texts = append(texts, text.Text)
			}
		}
	}
	return texts
}

func (b block) texts() []textObject {
	if b.Text != nil {
		return []textObject{*b.Text}
	}
	return b.Elements
}

// fault replaces the answer to one call. If applied is set, the call has its effect first.
type fault struct {
	applied bool
	answer  http.HandlerFunc
}

func errorCode(code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(refusal(code)) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", code) }
}

func cutConnection(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func refusal(code string) object { return object{"ok": false, "error": code} }

// fakeSlack is a workspace with the private channel #reviews. It keeps Slack's
// documented limits: a post a second, 50 blocks, 3,000 characters in a text;
// and only a post takes a channel's name. Its lists have one item a page.
type fakeSlack struct {
	now func() time.Time

	mu       sync.Mutex
	messages []posted
	calls    []string
	faults   map[string]fault
	// writeOnly leaves the bot no scope but chat:write.
	writeOnly bool
	lastPost  time.Time
}

func (s *fakeSlack) with(use func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use()
}

func (s *fakeSlack) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	method := strings.TrimPrefix(r.URL.Path, "/api/")
	s.calls = append(s.calls, method)
	if fault, due := s.faults[method]; due {
		delete(s.faults, method)
		if fault.applied {
			s.call(method, r)
		}
		fault.answer(w, r)
		return
	}
	if method == "chat.postMessage" && s.now().Sub(s.lastPost) < time.Second {
		w.Header().Set("Retry-After", "30")
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	_ = json.NewEncoder(w).Encode(s.call(method, r))
}

func (s *fakeSlack) call(method string, r *http.Request) object {
	channel := r.FormValue("channel")
	switch {
	case r.FormValue("token") != botToken && r.Header.Get("Authorization") != "Bearer "+botToken:
		return refusal("invalid_auth")
	case s.writeOnly && !strings.HasPrefix(method, "chat."):
		return refusal("missing_scope")
	case method == "conversations.list":
		channels := []object{{"id": "C0GENERAL", "name": "general"}}
		if r.FormValue("types") == "private_channel" {
			channels = []object{{"id": "C0OTHER", "name": "other"}, {"id": reviewsID, "name": "reviews"}}
		}
		return page(r, "channels", channels)
	case channel != reviewsID && (method != "chat.postMessage" || channel != "#reviews"):
		return refusal("channel_not_found")
	case method == "conversations.history":
		newest := slices.DeleteFunc(slices.Clone(s.messages), func(m posted) bool { return m.TS < r.FormValue("oldest") })
		slices.Reverse(newest)
		return page(r, "messages", newest)
	default:
		return s.write(method, r)
	}
}

func (s *fakeSlack) write(method string, r *http.Request) object {
	message := posted{TS: r.FormValue("ts"), Text: r.FormValue("text")}
	if json.Unmarshal([]byte(r.FormValue("blocks")), &message.Blocks) != nil || !validBlocks(message.Blocks) {
		return refusal("invalid_blocks")
	}
	if method == "chat.postMessage" {
		message.TS, s.lastPost = fmt.Sprintf("%d.%06d", s.now().Unix(), len(s.messages)), s.now()
		s.messages = append(s.messages, message)
	} else if at := slices.IndexFunc(s.messages, func(m posted) bool { return m.TS == message.TS }); at >= 0 {
		s.messages[at] = message
	} else {
		return refusal("message_not_found")
	}
	return object{"ok": true, "channel": reviewsID, "ts": message.TS}
}

func validBlocks(blocks []block) bool {
	for _, b := range blocks {
		for _, text := range b.texts() {
			if length := utf8.RuneCountInString(text.Text); length == 0 || length > 3000 || len(b.ID) > 255 {
				return false
			}
		}
	}
	return len(blocks) <= 50
}

func page[T any](r *http.Request, name string, items []T) object {
	at, _ := strconv.Atoi(r.FormValue("cursor"))
	next := ""
	if at+1 < len(items) {
		next = strconv.Itoa(at + 1)
	}
	return object{"ok": true, name: items[at:min(len(items), at+1)], "response_metadata": object{"next_cursor": next}}
}
