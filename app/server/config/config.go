// Package config reads the server's settings from the environment.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/server/setup"
	"github.com/approval-gate/approval-gate/app/server/store"
)

// DefaultDatabase is the SQLite file used when none is named.
const DefaultDatabase = "approval-gate.db"

const (
	sweepWithWebhook    = 5 * time.Minute
	sweepWithoutWebhook = 15 * time.Second
)

// otherLocation matches URLs and connection strings, which SQLite would take for a new file's name.
var otherLocation = regexp.MustCompile(`://|^(sqlite3?|file):|^:memory:$|(^|\s)(host|dbname|user)=`)

// Config is everything `serve` can be told.
type Config struct {
	Addr        string
	MetricsAddr string
	// PublicURL has no trailing slash, and is empty if it is not set.
	PublicURL string
	Database  string
	// SweepInterval is zero for the default.
	SweepInterval time.Duration
	LogLevel      zerolog.Level
	SlackToken    string
	SlackAPIURL   string
	Reviewer      reviewer.Config

	// App has only its Hosts until there is an App: its AppID is then zero.
	App setup.Credentials
	// CredentialsFile is where the setup page saves the App that it creates.
	CredentialsFile string
}

// Sweep is the time between sweeps.
func (c Config) Sweep() time.Duration {
	if c.App.WebhookSecret == "" {
		return cmp.Or(c.SweepInterval, sweepWithoutWebhook)
	}
	return cmp.Or(c.SweepInterval, sweepWithWebhook)
}

// PagesURL is where people sign in, or empty if they cannot.
func (c Config) PagesURL() string {
	if c.App.ClientID == "" {
		return ""
	}
	return cmp.Or(c.PublicURL, c.App.Home)
}

// GitHub is the configuration of the App's client.
func (c Config) GitHub() github.Config {
	return github.Config{
		AppID: c.App.AppID, PrivateKey: []byte(c.App.PrivateKey), WebURL: c.App.WebURL, V3URL: c.App.V3URL, V4URL: c.App.V4URL,
	}
}

// Load reads the settings, and names every variable that is wrong. The App's
// credentials come from the environment, or else from what setup saved.
func Load(getenv func(string) string) (Config, error) {
	r := &reader{getenv: getenv}
	c := Config{
		Addr:          r.address("APPROVAL_GATE_ADDR", ":8080"),
		MetricsAddr:   r.address("APPROVAL_GATE_METRICS_ADDR", ""),
		PublicURL:     r.url("APPROVAL_GATE_PUBLIC_URL"),
		Database:      r.database(),
		SweepInterval: r.interval("APPROVAL_GATE_SWEEP_INTERVAL"),
		LogLevel:      r.level("APPROVAL_GATE_LOG_LEVEL"),
		SlackToken:    r.secret("APPROVAL_GATE_SLACK_TOKEN"),
		SlackAPIURL:   r.url("APPROVAL_GATE_SLACK_API_URL"),
		Reviewer:      r.reviewer(),
		App:           setup.Credentials{Hosts: r.hosts()},
	}
	if public, _ := url.Parse(c.PublicURL); public.RawQuery != "" || strings.HasSuffix(public.Path, githubapp.DefaultWebhookRoute) {
		r.fail("APPROVAL_GATE_PUBLIC_URL", "give the server's own address, such as https://gate.example.com")
	}
	folder := "."
	if !store.IsPostgres(c.Database) {
		folder = filepath.Dir(c.Database)
	}
	c.CredentialsFile = cmp.Or(r.text("APPROVAL_GATE_CREDENTIALS_FILE"), filepath.Join(folder, "approval-gate-credentials.json"))

	if registration, given := r.registration(); given {
		c.App.Registration = registration
	} else if saved, err := setup.Load(c.CredentialsFile); err == nil {
		c.App = saved
	} else if !errors.Is(err, fs.ErrNotExist) {
		r.fail("APPROVAL_GATE_CREDENTIALS_FILE", "%v", err)
	}
	return c, errors.Join(r.problems...)
}

// Database returns where the database is, for commands that need nothing else.
func Database(getenv func(string) string) (string, error) {
	r := &reader{getenv: getenv}
	return r.database(), errors.Join(r.problems...)
}

type reader struct {
	getenv   func(string) string
	problems []error
}

func (r *reader) fail(name, format string, args ...any) {
	r.problems = append(r.problems, fmt.Errorf(name+": "+format, args...))
}

func (r *reader) text(name string) string { return strings.TrimSpace(r.getenv(name)) }

// secret reads the variable, or the file that NAME_FILE names.
func (r *reader) secret(name string) string {
	path := r.text(name + "_FILE")
	if path == "" {
		return r.text(name)
	}
	if r.text(name) != "" {
		r.fail(name, "set it or %s_FILE, not both", name)
	}
	content, err := os.ReadFile(path)
	value := strings.TrimSpace(string(content))
	if err != nil {
		r.fail(name+"_FILE", "%v", err)
	} else if value == "" {
		r.fail(name+"_FILE", "%s is empty", path)
	}
	return value
}

func (r *reader) database() string {
	const name = "APPROVAL_GATE_DATABASE"
	location := cmp.Or(r.secret(name), DefaultDatabase)
	if otherLocation.MatchString(location) && !store.IsPostgres(location) {
		r.fail(name, "give a file path for SQLite, or a postgres:// URL")
	}
	return location
}

func (r *reader) address(name, otherwise string) string {
	value := cmp.Or(r.text(name), otherwise)
	if _, err := strconv.ParseUint(value, 10, 16); err == nil {
		return ":" + value
	}
	_, port, _ := net.SplitHostPort(value)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && value != "" {
		r.fail(name, "%q is not an address such as :8080 or 127.0.0.1:8080", value)
	}
	return value
}

func (r *reader) url(name string) string {
	value := r.text(name)
	if parsed, err := url.Parse(value); value != "" && (err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https")) {
		r.fail(name, "%q is not a URL that starts with https:// or http://", value)
		return ""
	}
	return strings.TrimRight(value, "/")
}

func (r *reader) interval(name string) time.Duration {
	value := r.text(name)
	interval, err := time.ParseDuration(value)
	if value != "" && (err != nil || interval <= 0) {
		r.fail(name, "%q is not a duration such as 30s or 5m", value)
	}
	return interval
}

func (r *reader) level(name string) zerolog.Level {
	level, err := zerolog.ParseLevel(cmp.Or(r.text(name), "info"))
	if err != nil {
		r.fail(name, "%q is not debug, info, warn or error", r.text(name))
	}
	return level
}

// hosts derives what is not given from what is, so that naming one Enterprise
// address never sends the other calls to github.com.
func (r *reader) hosts() github.Hosts {
	web, v3, v4 := r.url("GITHUB_WEB_URL"), r.url("GITHUB_V3_API_URL"), r.url("GITHUB_V4_API_URL")
	derived, err := github.HostsOf(cmp.Or(web, strings.Replace(cmp.Or(v3, v4), "://api.", "://", 1), "https://github.com"))
	if err != nil {
		r.fail("GITHUB_WEB_URL", "%v", err)
	}
	if v3 != "" {
		derived.V4URL = strings.TrimSuffix(v3, "/v3") + "/graphql"
	}
	return github.Hosts{WebURL: cmp.Or(web, derived.WebURL), V3URL: cmp.Or(v3, derived.V3URL), V4URL: cmp.Or(v4, derived.V4URL)}
}

// registration reports false if none of the App's three variables is set.
func (r *reader) registration() (github.Registration, bool) {
	const idName, keyName, secretName = "GITHUB_APP_INTEGRATION_ID", "GITHUB_APP_PRIVATE_KEY", "GITHUB_APP_WEBHOOK_SECRET"
	id := r.text(idName)
	app := github.Registration{
		// An environment file cannot hold line breaks, so keys are often written with \n.
		PrivateKey:    strings.ReplaceAll(r.secret(keyName), `\n`, "\n"),
		WebhookSecret: r.secret(secretName),
		ClientID:      r.text("GITHUB_OAUTH_CLIENT_ID"),
		ClientSecret:  r.secret("GITHUB_OAUTH_CLIENT_SECRET"),
	}
	if id == "" && app.PrivateKey == "" && app.WebhookSecret == "" {
		return app, false
	}
	var err error
	if app.AppID, err = strconv.ParseInt(id, 10, 64); err != nil || app.AppID <= 0 {
		r.fail(idName, "set it to the number shown as \"App ID\" on the App's settings page, not %q", id)
	}
	if _, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(app.PrivateKey)); err != nil {
		r.fail(keyName, "set it to the text of the App's .pem file, or %s_FILE to that file's path", keyName)
	}
	if app.WebhookSecret == "" {
		r.fail(secretName, "set it to the App's webhook secret: without one, anyone could send webhooks")
	}
	if (app.ClientID == "") != (app.ClientSecret == "") {
		r.fail("GITHUB_OAUTH_CLIENT_ID", "set it together with GITHUB_OAUTH_CLIENT_SECRET, or set neither")
	}
	return app, true
}

// Reviewer returns the reviewer's settings, for commands that need nothing else.
func Reviewer(getenv func(string) string) (reviewer.Config, error) {
	r := &reader{getenv: getenv}
	return r.reviewer(), errors.Join(r.problems...)
}

func (r *reader) reviewer() reviewer.Config {
	const urlName, modelName = "APPROVAL_GATE_REVIEWER_URL", "APPROVAL_GATE_REVIEWER_MODEL"
	c := reviewer.Config{
		// Providers' manuals often show the whole endpoint.
		URL:        strings.TrimSuffix(r.url(urlName), "/chat/completions"),
		Model:      r.text(modelName),
		Key:        r.secret("APPROVAL_GATE_REVIEWER_KEY"),
		MaxBytes:   r.count("APPROVAL_GATE_REVIEWER_MAX_BYTES"),
		DailyLimit: r.count("APPROVAL_GATE_REVIEWER_DAILY_LIMIT"),
	}
	if root, _ := url.Parse(c.URL); root.User != nil || root.RawQuery != "" {
		r.fail(urlName, "give the API's root alone, such as http://localhost:11434/v1, and a key in APPROVAL_GATE_REVIEWER_KEY")
	}
	if c.URL != "" && c.Model == "" {
		r.fail(modelName, "set it to the model's name, or unset %s", urlName)
	}
	return c
}

// count is zero if the variable is not set.
func (r *reader) count(name string) int {
	value := r.text(name)
	number, err := strconv.ParseInt(value, 10, 32)
	if value != "" && (err != nil || number < 1) {
		r.fail(name, "%q is not a whole number from 1 up", value)
	}
	return int(number)
}
