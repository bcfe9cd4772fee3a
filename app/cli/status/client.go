// Package status reads what the App has published about a pull request, with a
// person's or an agent's token. It needs no access to the server.
package status

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
)

// Config says where GitHub is, who asks, and which App publishes the check.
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
	user   *github.User
}

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	if config.Token == "" {
		return nil, errors.New("GH_TOKEN is not set; whoever starts approval-gate can set it with: export GH_TOKEN=$(gh auth token)")
	}
	api, err := github.NewAPI(config.APIURL, nil, nil)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_V3_API_URL: %w", err)
	}
	return &Client{config: config, user: api.User(config.Token)}, nil
}

// explained adds what to do about a token that GitHub refuses.
func explained(err error) error {
	switch {
	case errors.Is(err, github.ErrBadToken):
		return fmt.Errorf("GitHub does not accept GH_TOKEN: %w", err)
	case errors.Is(err, github.ErrFineGrainedToken):
		return fmt.Errorf("%w; set GH_TOKEN to a classic token with the repo scope, or to: $(gh auth token)", err)
	default:
		return err
	}
}

// named returns the repository called OWNER/NAME.
func named(fullName string) github.Repo {
	owner, name, _ := strings.Cut(fullName, "/")
	return github.Repo{Owner: owner, Name: name}
}
