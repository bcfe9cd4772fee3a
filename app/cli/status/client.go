// Package status reads what the App has published about a pull request, with a
// person's or an agent's token. It needs no access to the server.
package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/app/github"
)

// Config says where GitHub is, who asks, and which App to believe.
type Config struct {
	Token  string
	APIURL string
	// App is the id or slug of the App. Empty means the one that the check is pinned to.
	App string
	// Repository is OWNER/NAME. Empty means the one that Dir is a clone of.
	Repository string
	Dir        string
	// Interval is the first pause between two reads of a wait. It grows tenfold.
	Interval time.Duration
}

// FromEnvironment reads the variables of gh and of the server.
func FromEnvironment(getenv func(string) string) (Config, error) {
	hosts, err := github.HostsOf(cmp.Or(getenv("GITHUB_WEB_URL"), getenv("GH_HOST"), getenv("GITHUB_SERVER_URL"), "github.com"))
	// Only REST is called, but a GraphQL address alone also says which GitHub is meant.
	besideGraphQL := strings.TrimSuffix(strings.TrimRight(getenv("GITHUB_V4_API_URL"), "/"), "/graphql")
	if strings.HasSuffix(besideGraphQL, "/api") {
		besideGraphQL += "/v3"
	}
	return Config{
		Token:      strings.TrimSpace(cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))),
		APIURL:     cmp.Or(getenv("GITHUB_V3_API_URL"), besideGraphQL, hosts.V3URL),
		App:        cmp.Or(getenv("APPROVAL_GATE_APP"), getenv("GITHUB_APP_INTEGRATION_ID")),
		Repository: cmp.Or(getenv("GH_REPO"), getenv("GITHUB_REPOSITORY")),
		Interval:   time.Second,
	}, err
}

// Client reads verdicts. It is safe for concurrent use.
type Client struct {
	config Config
	rest   *gh.Client
}

const (
	callTimeout = 30 * time.Second
	pageSize    = 100
)

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	if config.Token == "" {
		return nil, errors.New("GH_TOKEN is not set; whoever starts approval-gate can set it with: export GH_TOKEN=$(gh auth token)")
	}
	root, err := url.Parse(strings.TrimRight(config.APIURL, "/") + "/")
	if err != nil || root.Host == "" || root.Scheme != "http" && root.Scheme != "https" {
		return nil, fmt.Errorf("GITHUB_V3_API_URL: %q is not an http or https URL", config.APIURL)
	}
	rest := gh.NewClient(&http.Client{Timeout: callTimeout, CheckRedirect: sameHostOnly}).WithAuthToken(config.Token)
	rest.BaseURL, rest.UserAgent = root, "approval-gate"
	return &Client{config: config, rest: rest}, nil
}

// sameHostOnly follows a renamed repository, but takes the token nowhere else.
func sameHostOnly(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// get decodes an answer itself, as go-github lacks stacks and fails on newer kinds of rule.
func get[T any](ctx context.Context, c *Client, path string) (answer T, nextPage int, err error) {
	request, err := c.rest.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return answer, 0, err
	}
	response, err := c.rest.Do(ctx, request, &answer)
	if hasStatus(err, http.StatusUnauthorized) {
		err = fmt.Errorf("GitHub does not accept GH_TOKEN: %w", err)
	}
	if err != nil {
		return answer, 0, err
	}
	return answer, response.NextPage, nil
}

// pages returns every page of a listing. The path ends in ? or &.
func pages[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var all []T
	for number := 1; ; {
		page, next, err := get[T](ctx, c, fmt.Sprintf("%sper_page=%d&page=%d", path, pageSize, number))
		if err != nil {
			return nil, err
		}
		if all = append(all, page); next <= number {
			return all, nil
		}
		number = next
	}
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	return ok && refusal.Response.StatusCode == status
}
