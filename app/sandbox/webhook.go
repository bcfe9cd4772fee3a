package sandbox

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

const (
	deliveryTimeout = 10 * time.Second
	payloadLimit    = 25 << 20
)

// webhooks is where deliveries go and which are on their way.
type webhooks struct {
	url       string
	transport http.RoundTripper
	holding   bool
	raised    []*Delivery // by the action that holds the lock
	held      []*Delivery
}

// Delivery is one webhook, with its payload as it was when the event happened.
type Delivery struct {
	GUID   string
	Event  string
	Action string

	g       *GitHub
	payload object
}

// DeliverTo sends webhooks to a handler, at /api/github/hook, with no socket.
func (g *GitHub) DeliverTo(handler http.Handler) {
	defer g.lock()()
	g.hooks.url, g.hooks.transport = "http://127.0.0.1/api/github/hook", Transport(handler)
}

// DeliverToURL sends webhooks to an address. With "", as at the start, events are not reported at all.
func (g *GitHub) DeliverToURL(url string) {
	defer g.lock()()
	g.hooks.url, g.hooks.transport = url, &http.Transport{MaxIdleConnsPerHost: 100, IdleConnTimeout: time.Second}
}

// Hold keeps back every delivery from now on.
func (g *GitHub) Hold() {
	defer g.lock()()
	g.hooks.holding = true
}

// TakeHeld hands over the deliveries kept back so far, to be sent in any order, twice or never.
func (g *GitHub) TakeHeld() []*Delivery {
	defer g.lock()()
	held := g.hooks.held
	g.hooks.held = nil
	return held
}

// Release ends Hold and sends, in order, the deliveries that were not taken.
func (g *GitHub) Release() {
	defer g.act()()
	g.hooks.holding, g.hooks.raised, g.hooks.held = false, g.hooks.held, nil
}

// Send signs and sends the delivery and returns the answer's status, or 0 if there was none.
// Like GitHub, it does not try again.
func (d *Delivery) Send() int {
	d.g.mu.Lock()
	url := d.g.hooks.url
	d.g.mu.Unlock()
	return d.SendTo(url)
}

// SendTo is Send to another address, as a load balancer would choose.
func (d *Delivery) SendTo(url string) int {
	d.g.mu.Lock()
	transport, app := d.g.hooks.transport, *d.g.app
	d.g.mu.Unlock()
	defer func() { d.g.act()() }() // The receiver may have changed what somebody waits for.
	ctx, cancel := context.WithTimeout(context.Background(), deliveryTimeout)
	defer cancel()
	body := must(json.Marshal(d.payload))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil || len(body) > payloadLimit {
		return 0
	}
	signature := hmac.New(sha256.New, []byte(app.WebhookSecret))
	signature.Write(body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Github-Event", d.Event)
	request.Header.Set("X-Github-Delivery", d.GUID)
	request.Header.Set("X-Github-Hook-Installation-Target-Id", decimal(app.ID))
	request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0
	}
	_, _ = io.Copy(io.Discard, response.Body) // Only the status counts; reading on keeps the connection.
	_ = response.Body.Close()
	return response.StatusCode
}

// eventPermissions is what an App needs in order to subscribe to an event. To others it cannot.
var eventPermissions = map[string]Permission{
	"pull_request": pullsRead, string(review): pullsRead, string(reviewComment): pullsRead, string(issueComment): issuesRead,
	"check_run": checksRead, "check_suite": checksRead, "status": statusesRead,
	"push": contentsRead, "merge_group": queuesRead, "repository": metadataRead,
	"membership": membersRead, "team": membersRead, "member": membersRead, "organization": membersRead,
}

// sendsEvent reports whether the App is told of such an event on the account.
func (a *Account) sendsEvent(event string) bool {
	app, needed := a.g.app, eventPermissions[event]
	subscribed := app.events == nil || slices.Contains(app.events, event) || needed == checksRead && app.holds(checksWrite)
	return a.g.hooks.url != "" && a.installation != nil && a.installation.suspended.IsZero() && subscribed && app.holds(needed)
}

func (r *Repository) sendsEvent(event string) bool {
	return r.owner.installation.covers(r) && r.owner.sendsEvent(event)
}

func (r *Repository) raise(event, action string, sender *Account, payload object) {
	if !r.sendsEvent(event) {
		return
	}
	if payload["repository"] == nil {
		payload["repository"] = r.json()
	}
	r.owner.raise(event, action, sender, payload)
}

func (a *Account) raise(event, action string, sender *Account, payload object) {
	if !a.sendsEvent(event) {
		return
	}
	payload["installation"] = object{"id": a.installation.ID, "node_id": nodeID("I", a.installation.ID)}
	if a.kind == organizationAccount {
		payload["organization"] = a.json()
	}
	a.g.raise(event, action, sender, payload)
}

func (g *GitHub) raise(event, action string, sender *Account, payload object) {
	if g.hooks.url == "" || g.quirks.NoOwnEvents && sender == g.app.Bot {
		return
	}
	payload["sender"] = sender.json()
	if action != "" {
		payload["action"] = action
	}
	guid := fmt.Sprintf("00000000-0000-4000-8000-%012x", g.nextID())
	g.hooks.raised = append(g.hooks.raised, &Delivery{GUID: guid, Event: event, Action: action, g: g, payload: payload})
}
