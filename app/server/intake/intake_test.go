package intake_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

const opened = `{"action": "opened", "installation": {"id": 1}, "repository": {"id": 2, "name": "shop", "full_name": "acme/shop"}, "pull_request": {"number": 3}}`

// post sends a body to the server, signed with the secret unless that is nil.
func post(w *gatetest.World, event, body string, secret []byte) int {
	request := httptest.NewRequest(http.MethodPost, "/api/github/hook", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Github-Event", event)
	request.Header.Set("X-Github-Delivery", "1")
	if secret != nil {
		signature := hmac.New(sha256.New, secret)
		signature.Write([]byte(body))
		request.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(signature.Sum(nil)))
	}
	answer := httptest.NewRecorder()
	w.Server.ServeHTTP(answer, request)
	return answer.Code
}

func due(t *testing.T, w *gatetest.World) int {
	t.Helper()
	backlog, err := w.DB.Backlog(t.Context(), w.Clock.Now())
	require.NoError(t, err)
	return backlog.Count
}

func TestOnlyASignedWebhookThatMattersIsStored(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{})
	secret := []byte(w.Settings.App.WebhookSecret)
	for name, test := range map[string]struct {
		event, body string
		secret      []byte
		want        int
	}{
		"unsigned":             {"pull_request", opened, nil, http.StatusUnauthorized},
		"another secret":       {"pull_request", opened, []byte("other"), http.StatusBadRequest},
		"not JSON":             {"pull_request", "{", secret, http.StatusBadRequest},
		"no event":             {"", opened, secret, http.StatusBadRequest},
		"too large":            {"pull_request", opened + strings.Repeat(" ", 25<<20), secret, http.StatusRequestEntityTooLarge},
		"ping":                 {"ping", "{}", secret, http.StatusOK},
		"an unknown event":     {"sponsorship", opened, secret, http.StatusOK},
		"of another shape":     {"sponsorship", `{"comment": "text"}`, secret, http.StatusOK},
		"unknown and not JSON": {"sponsorship", "{", secret, http.StatusBadRequest},
		"no installation":      {"pull_request", strings.Replace(opened, "installation", "other", 1), secret, http.StatusOK},
		"empty":                {"pull_request", "{}", secret, http.StatusOK},
	} {
		assert.Equal(t, test.want, post(w, test.event, test.body, test.secret), name)
		assert.Zero(t, due(t, w), name)
	}
	assert.Equal(t, http.StatusOK, post(w, "pull_request", opened, secret))
	assert.Equal(t, 1, due(t, w))
	post(w, "pull_request", `{"action": "edited", "repository": {"id": 2}, "pull_request": {"number": 4}}`, secret)
	assert.Equal(t, 2, due(t, w), "a known repository needs no installation")
}

func TestAnAppWithoutASecretTakesNoWebhook(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{})
	w.Settings.App.WebhookSecret = ""
	w.Restart()
	assert.Equal(t, http.StatusForbidden, post(w, "pull_request", opened, []byte{}))
}

func TestPayloadsAreNotKept(t *testing.T) {
	t.Parallel()
	w := gatetest.New(t, gatetest.Options{})
	pull := w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change", Body: "private words"}, sandbox.Files{"main.go": "package main\n"})
	pull.Comment(w.Author, "private words\n\n/recheck")
	require.Equal(t, 1, due(t, w))
	require.NoError(t, w.DB.Close())
	stored, err := os.ReadFile(w.Settings.Database)
	require.NoError(t, err)
	assert.Contains(t, string(stored), pull.Head())
	assert.NotContains(t, string(stored), "private words")
}

func TestGitHubsExamplePayloadsAreAccepted(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("../../../../shared/webhooks/*/*.json")
	require.NoError(t, err)
	if len(paths) == 0 {
		t.Skip("the example payloads are not here")
	}
	w := gatetest.New(t, gatetest.Options{})
	for _, path := range paths {
		body, err := os.ReadFile(path)
		require.NoError(t, err)
		event := filepath.Base(filepath.Dir(path))
		assert.Less(t, post(w, event, string(body), []byte(w.Settings.App.WebhookSecret)), http.StatusMultipleChoices, path)
	}
	assert.Positive(t, due(t, w))
}
