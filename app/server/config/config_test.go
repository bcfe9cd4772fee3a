package config_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/config"
)

type environment map[string]string

func privateKey() string { return sandbox.New(sandbox.Options{Key: gatetest.Key()}).App().PrivateKey() }

// load lays the changes over the three variables that are enough to run.
func load(changes environment) (config.Config, error) {
	all := environment{"GITHUB_APP_INTEGRATION_ID": "7", "GITHUB_APP_PRIVATE_KEY": privateKey(), "GITHUB_APP_WEBHOOK_SECRET": "hush"}
	maps.Copy(all, changes)
	return config.Load(func(name string) string { return all[name] })
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "value")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestThreeVariablesAreEnough(t *testing.T) {
	t.Parallel()
	settings, err := load(nil)
	require.NoError(t, err)
	assert.Equal(t, ":8080", settings.Addr)
	assert.Empty(t, settings.MetricsAddr)
	assert.Equal(t, "approval-gate.db", settings.Database)
	assert.Equal(t, 5*time.Minute, settings.Sweep())
	assert.EqualValues(t, 7, settings.GitHub().AppID)
}

func TestWithNoAppThereIsNoErrorAndSweepsAreFrequent(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	settings, err := config.Load(func(name string) string {
		return environment{"APPROVAL_GATE_DATABASE": filepath.Join(folder, "gate.db")}[name]
	})
	require.NoError(t, err)
	assert.Zero(t, settings.App.AppID)
	assert.Equal(t, 15*time.Second, settings.Sweep())
	assert.Equal(t, folder, filepath.Dir(settings.CredentialsFile))
}

func TestEachBadSettingIsNamed(t *testing.T) {
	t.Parallel()
	for name, values := range map[string][]string{
		"GITHUB_APP_INTEGRATION_ID":      {"", "Iv1.abc", "-1"},
		"GITHUB_APP_PRIVATE_KEY":         {"", "/etc/app.pem"},
		"GITHUB_APP_WEBHOOK_SECRET":      {"", " "},
		"GITHUB_OAUTH_CLIENT_ID":         {"Iv1.abc"},
		"GITHUB_WEB_URL":                 {"github.example.com"},
		"GITHUB_V3_API_URL":              {"ftp://github.example.com"},
		"GITHUB_V4_API_URL":              {"https://"},
		"APPROVAL_GATE_ADDR":             {"localhost", ":80800", "http://localhost"},
		"APPROVAL_GATE_METRICS_ADDR":     {"on"},
		"APPROVAL_GATE_PUBLIC_URL":       {"gate.example.com", "https://gate.example.com/api/github/hook"},
		"APPROVAL_GATE_DATABASE":         {"mysql://db/gate", "host=db dbname=gate", "sqlite:gate.db", ":memory:"},
		"APPROVAL_GATE_DATABASE_FILE":    {fileWith(t, "\n"), filepath.Join(t.TempDir(), "missing")},
		"APPROVAL_GATE_SWEEP_INTERVAL":   {"5", "0s", "-1m"},
		"APPROVAL_GATE_LOG_LEVEL":        {"loud"},
		"APPROVAL_GATE_SLACK_API_URL":    {"slack"},
		"GITHUB_APP_WEBHOOK_SECRET_FILE": {fileWith(t, "both")},
	} {
		for _, value := range values {
			_, err := load(environment{name: value})
			assert.ErrorContains(t, err, name, "with %q", value)
		}
	}
}

func TestAllProblemsAreToldAtOnceAndNoSecretIs(t *testing.T) {
	t.Parallel()
	_, err := load(environment{"GITHUB_APP_PRIVATE_KEY": "hush", "APPROVAL_GATE_DATABASE": "mysql://gate:hush@db/gate"})
	require.ErrorContains(t, err, "GITHUB_APP_PRIVATE_KEY")
	require.ErrorContains(t, err, "APPROVAL_GATE_DATABASE")
	assert.NotContains(t, err.Error(), "hush")
}

func TestDamagedCredentialsAreNotTakenForNone(t *testing.T) {
	t.Parallel()
	saved := environment{"APPROVAL_GATE_CREDENTIALS_FILE": fileWith(t, "{")}
	_, err := config.Load(func(name string) string { return saved[name] })
	assert.ErrorContains(t, err, "APPROVAL_GATE_CREDENTIALS_FILE")
}

func TestSettingsWorkAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	settings, err := load(environment{
		"GITHUB_APP_PRIVATE_KEY":    strings.ReplaceAll(privateKey(), "\n", `\n`),
		"GITHUB_APP_WEBHOOK_SECRET": "", "GITHUB_APP_WEBHOOK_SECRET_FILE": fileWith(t, "hush\r\n"),
		"APPROVAL_GATE_ADDR": "3000", "APPROVAL_GATE_PUBLIC_URL": " https://gate.example.com/ ",
		"APPROVAL_GATE_SWEEP_INTERVAL": "90s", "APPROVAL_GATE_LOG_LEVEL": "DEBUG",
	})
	require.NoError(t, err)
	assert.Equal(t, privateKey(), settings.App.PrivateKey)
	assert.Equal(t, "hush", settings.App.WebhookSecret)
	assert.Equal(t, ":3000", settings.Addr)
	assert.Equal(t, "https://gate.example.com", settings.PublicURL)
	assert.Equal(t, 90*time.Second, settings.Sweep())
}

func TestOneEnterpriseAddressImpliesTheOthers(t *testing.T) {
	t.Parallel()
	for web, changes := range map[string][]environment{
		"https://github.com": {nil, {"GITHUB_V3_API_URL": "https://api.github.com/"}},
		"https://git.example.com": {
			{"GITHUB_WEB_URL": "https://git.example.com/"},
			{"GITHUB_V3_API_URL": "https://git.example.com/api/v3/"},
			{"GITHUB_V4_API_URL": "https://git.example.com/api/graphql"},
		},
		"https://acme.ghe.com": {{"GITHUB_V3_API_URL": "https://api.acme.ghe.com/"}},
	} {
		want, err := github.HostsOf(web)
		require.NoError(t, err)
		for _, change := range changes {
			settings, err := load(change)
			require.NoError(t, err)
			assert.Equal(t, want, settings.App.Hosts, change)
		}
	}
}
