package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gh "github.com/google/go-github/v62/github"
)

const (
	// callTimeout is a little over the ten seconds after which GitHub gives up.
	callTimeout  = 12 * time.Second
	maxRedirects = 3
	// A token may not see a permission granted after it was made, so one this old is replaced when it lacks one.
	oldToken = time.Minute
)

// contentKey marks the context of a call that writes a comment, reaction or label.
type contentKey struct{}

// transport carries the calls made under one identity: an installation, the App
// itself or a person. It turns every answer outside 2xx into an error.
type transport struct {
	graphQLURL string
	limits     *limits
	slots      chan struct{}
	// signIn returns a client that has no token yet, and fetches one when first used. It is nil for a fixed token.
	signIn func() (*gh.Client, error)

	mu       sync.Mutex
	session  *http.Client
	signedIn time.Time
}

// RoundTrip sends a request once, except to follow a redirect or replace a token.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	kind := callKind{budget: restBudget, content: request.Context().Value(contentKey{}) != nil}
	if request.URL.String() == t.graphQLURL {
		kind.budget = graphQLBudget
	}
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	if err := t.limits.checkPause(kind); err != nil {
		return nil, err
	}

	var rejected *http.Client
	for target, redirects := request.URL, 0; ; {
		session, err := t.currentSession(rejected)
		if err != nil {
			return nil, err
		}
		response, body, err := t.send(session, request, target)
		if err != nil {
			return nil, err
		}
		if rejected == nil && t.signIn != nil && t.needsNewToken(response, body) {
			rejected = session
			continue
		}
		// net/http would turn a redirected POST into a GET, and ghinstallation
		// would send the token to any host.
		moved, err := target.Parse(response.Header.Get("Location"))
		if isRedirect(response.StatusCode) && err == nil && sameOrigin(moved, target) && redirects < maxRedirects {
			target, redirects = moved, redirects+1
			continue
		}
		if err := t.errorIn(kind, response, body); err != nil {
			return nil, err
		}
		// go-github would keep limits of its own, by another clock and other rules.
		response.Header.Del("X-Ratelimit-Reset")
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	}
}

// needsNewToken reports whether a new token might get another answer.
func (t *transport) needsNewToken(response *http.Response, body []byte) bool {
	if response.StatusCode != http.StatusForbidden || !mentions(string(body), "not accessible") {
		return response.StatusCode == http.StatusUnauthorized
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.limits.now().Sub(t.signedIn) >= oldToken
}

// currentSession returns the signed-in client, first replacing it if it is the rejected one.
func (t *transport) currentSession(rejected *http.Client) (*http.Client, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.signIn != nil && (t.session == nil || t.session == rejected) {
		client, err := t.signIn()
		if err != nil {
			return nil, fmt.Errorf("sign in as the App: %w", err)
		}
		t.session, t.signedIn = client.Client(), t.limits.now()
	}
	return t.session, nil
}

// send makes one attempt and reads the whole answer, so that the timeout and
// the cap on concurrent calls cover the body too.
func (t *transport) send(session *http.Client, request *http.Request, target *url.URL) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(request.Context(), callTimeout)
	defer cancel()
	attempt := request.Clone(ctx)
	attempt.URL = target
	if request.GetBody != nil {
		var err error
		if attempt.Body, err = request.GetBody(); err != nil {
			return nil, nil, fmt.Errorf("prepare the request: %w", err)
		}
	}
	response, err := session.Transport.RoundTrip(attempt)
	if failure, ok := errors.AsType[*ghinstallation.HTTPError](err); ok && failure.Response != nil {
		return nil, nil, t.tokenError(failure.Response)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("reach GitHub: %w", err)
	}
	body, err := readBody(response)
	return response, body, err
}

// tokenError explains why an installation got no token. It hides the status,
// which callers would take for the answer to their own call.
func (t *transport) tokenError(response *http.Response) error {
	body, err := readBody(response)
	if err != nil {
		return err
	}
	refusal := newStatusError(response, body)
	switch {
	case isRateLimit(refusal, response.Header):
		return t.limits.startPause(callKind{budget: restBudget}, response.Header, false)
	case refusal.status == http.StatusNotFound, refusal.status == http.StatusForbidden:
		return fmt.Errorf("the installation is %w: %s", ErrGone, refusal.Error())
	case refusal.status == http.StatusUnauthorized:
		return fmt.Errorf("get an installation token: %s; %s", refusal.Error(), credentialsAdvice)
	default:
		return fmt.Errorf("get an installation token: %s", refusal.Error())
	}
}

func (t *transport) errorIn(kind callKind, response *http.Response, body []byte) error {
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := newStatusError(response, body)
		if isRateLimit(refusal, response.Header) {
			return t.limits.startPause(kind, response.Header, false)
		}
		t.limits.noteAnswer(kind, response.Header)
		return refusal
	}
	if kind.budget == graphQLBudget {
		if limited, primary := graphQLRateLimit(body); limited {
			return t.limits.startPause(kind, response.Header, primary)
		}
	}
	t.limits.noteAnswer(kind, response.Header)
	// go-github would take an empty body for an empty answer.
	if trimmed := bytes.TrimSpace(body); response.StatusCode == http.StatusOK && (len(trimmed) == 0 || string(trimmed) == "null") {
		return incomplete("a body")
	}
	return nil
}

func readBody(response *http.Response) ([]byte, error) {
	defer func() { _ = response.Body.Close() }()
	var body bytes.Buffer
	_, err := body.ReadFrom(response.Body)
	return body.Bytes(), wrap("read GitHub's answer", err)
}

func isRedirect(status int) bool {
	return status == http.StatusMovedPermanently || status == http.StatusFound ||
		status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

// pooledTransport keeps a connection alive for each call that may run at once.
func pooledTransport(concurrent int) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 2 * concurrent,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: callTimeout,
		// Without pings, a dead HTTP/2 connection would swallow every call for minutes.
		HTTP2: &http.HTTP2Config{SendPingTimeout: callTimeout},
	}
}
