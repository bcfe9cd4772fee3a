package setup

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPublishedManifestIsTheOneSetupSends(t *testing.T) {
	t.Parallel()
	const home = "https://gate.example.com"
	sent, err := json.Marshal(newManifest("approval-gate-acme", home, home, HookURL(home)))
	require.NoError(t, err)
	published, err := os.ReadFile("../../../deploy/app-manifest.json")
	require.NoError(t, err)
	assert.JSONEq(t, string(sent), string(published))
}

func TestHookURL(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "https://example.com/gate/api/github/hook", HookURL("https://example.com/gate/"))
	for _, local := range []string{"", "http://localhost:8080", "http://gate.LOCALHOST", "http://127.0.0.1", "http://[::1]:80", "http://0.0.0.0"} {
		assert.Empty(t, HookURL(local), local)
	}
}
