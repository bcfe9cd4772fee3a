package scenario_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func sign(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

// post sends a webhook by hand, and returns the answer's status.
func (w world) post(event, body string, alter func(*http.Request)) int {
	request := httptest.NewRequest(http.MethodPost, "/api/github/hook", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", event)
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", sign(w.GitHub.App().WebhookSecret, body))
	alter(request)
	answer := httptest.NewRecorder()
	w.Server.ServeHTTP(answer, request)
	w.Settle()
	return answer.Code
}

func asItIs(*http.Request) {}

func TestABadWebhookChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{})
	p := w.open(auth())
	rejection := fmt.Sprintf(`{"action": "created", "installation": {"id": %d}, "repository": {"id": %d},
		"issue": {"number": %d, "pull_request": {}}, "comment": {"id": 999999, "created_at": "2026-03-02T10:00:00Z",
		"body": "/reject DQ-2026-001", "user": {"id": %d, "login": "security-owner", "type": "User"}}}`,
		w.Installation.ID, w.Repo.ID, p.Number, w.SecurityOwner.ID)
	huge := rejection + strings.Repeat(" ", 25<<20)
	signedAs := func(signature string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set("X-Hub-Signature-256", signature) }
	}

	w.GitHub.ResetCalls()
	for name, status := range map[string]int{
		"another secret":       w.post("issue_comment", rejection, signedAs(sign("guess", rejection))),
		"another body's":       w.post("issue_comment", rejection, signedAs(sign(w.GitHub.App().WebhookSecret, "{}"))),
		"no signature":         w.post("issue_comment", rejection, signedAs("")),
		"no hexadecimal":       w.post("issue_comment", rejection, signedAs("sha256=?")),
		"no event":             w.post("", rejection, asItIs),
		"cut short":            w.post("issue_comment", rejection[:len(rejection)-1], asItIs),
		"empty":                w.post("issue_comment", "", asItIs),
		"a ping cut short":     w.post("ping", "{", asItIs),
		"a list":               w.post("pull_request", "[]", asItIs),
		"a wrong type":         w.post("pull_request", `{"pull_request": {"number": "one"}}`, asItIs),
		"too large":            w.post("issue_comment", huge, asItIs),
		"too large, in chunks": w.post("issue_comment", huge, func(r *http.Request) { r.ContentLength = -1 }),
	} {
		w.Equal(4, status/100, "%s: %d", name, status)
	}
	w.Empty(w.GitHub.Calls(sandbox.Any))
	p.do(w.Author, "/recheck")
	p.is(pr.NeedsApproval)

	w.Equal(http.StatusOK, w.post("issue_comment", rejection, asItIs))
	p.is(pr.Rejected)
}

func TestGitHubsExamplePayloadsAreAccepted(t *testing.T) {
	t.Parallel()
	outside(t, "webhooks/README.md")
	w := newWorld(t, gatetest.Options{})
	p := w.open(auth())
	paths, err := filepath.Glob(outsideData + "/webhooks/*/*.json")
	w.NoError(err)
	w.NotEmpty(paths)
	for _, path := range paths {
		event, body := filepath.Base(filepath.Dir(path)), outside(t, strings.TrimPrefix(path, outsideData))
		w.Equal(2, w.post(event, body, asItIs)/100, path)

		var payload map[string]json.RawMessage
		w.NoError(json.Unmarshal([]byte(body), &payload))
		payload["installation"] = fmt.Appendf(nil, `{"id": %d}`, w.Installation.ID)
		ours, err := json.Marshal(payload)
		w.NoError(err)
		w.Equal(2, w.post(event, string(ours), asItIs)/100, path)
	}
	w.Equal(2, w.post("ping", `{"zen": "Keep it simple."}`, asItIs)/100)
	p.neverGreen()
	p.do(w.SecurityOwner, "/approve {id}")
	p.is(pr.Approved)
}
