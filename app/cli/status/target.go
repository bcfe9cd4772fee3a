package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

var errNoRepository = errors.New("cannot tell which repository is meant; run this in a clone, or give OWNER/NAME#NUMBER or --repo")

// Target is one pull request.
type Target struct {
	Repository string // OWNER/NAME
	Number     int
}

func (t Target) String() string { return t.Repository + "#" + strconv.Itoa(t.Number) }

// Find resolves 12, #12, OWNER/NAME#12 or a pull request's URL. An empty text
// means the open pull request of the current branch.
func (c *Client) Find(ctx context.Context, text string) (Target, error) {
	if text = strings.TrimSpace(text); text == "" {
		return c.ofCurrentBranch(ctx)
	}
	parts := regexp.MustCompile(`^(?:(.+?)(?:#|/pull/)|#)?([1-9]\d{0,8})(?:[/?#].*)?$`).FindStringSubmatch(text)
	if parts == nil {
		return Target{}, fmt.Errorf("%q is not a pull request; give its number, OWNER/NAME#NUMBER or its URL", text)
	}
	number, _ := strconv.Atoi(parts[2]) // at most nine digits
	repository, err := c.repository(ctx, parts[1])
	return Target{repository, number}, err
}

// repository returns the OWNER/NAME that was given, configured, or cloned from.
func (c *Client) repository(ctx context.Context, given string) (string, error) {
	address := cmp.Or(given, c.config.Repository)
	if address == "" {
		address = cmp.Or(c.git(ctx, "remote", "get-url", "upstream"), c.git(ctx, "remote", "get-url", "origin"))
	}
	if address == "" {
		return "", errNoRepository
	}
	host, repository := splitAddress(address)
	if repository == "" {
		return "", errors.New("cannot read OWNER/NAME from the repository's address; give OWNER/NAME#NUMBER or --repo")
	}
	if isOtherGitHub(c.config.APIURL, host) {
		return "", fmt.Errorf("%s is on %s; set GH_HOST or GITHUB_V3_API_URL to reach that GitHub", repository, host)
	}
	return repository, nil
}

// isOtherGitHub reports whether the API is github.com's and the host is not. There, the same name is someone else's repository.
func isOtherGitHub(apiURL, host string) bool {
	// This also matches an SSH alias such as github.com-work. A host without a dot is an alias too.
	namesGitHubCom := regexp.MustCompile(`(^|[^a-z])github\.com([^a-z]|$)`).MatchString
	return strings.Contains(apiURL, "//api.") && namesGitHubCom(apiURL) && strings.Contains(host, ".") && !namesGitHubCom(host)
}

// splitAddress reads OWNER/NAME, a web address or a git remote.
func splitAddress(address string) (host, repository string) {
	parts := regexp.MustCompile(`^(?:(?:[\w+]+://)?(?:[^/]*@)?([^/:]+)(?::\d+)?[:/])?(\w[\w-]*/[\w.-]*\w[\w.-]*?)$`).
		FindStringSubmatch(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"))
	if parts == nil {
		return "", ""
	}
	return strings.ToLower(parts[1]), parts[2]
}

func (c *Client) ofCurrentBranch(ctx context.Context) (Target, error) {
	repository, err := c.repository(ctx, "")
	if err != nil {
		return Target{}, err
	}
	branch := c.git(ctx, "branch", "--show-current")
	if branch == "" {
		return Target{}, errors.New("not on a branch; give the pull request's number")
	}
	_, pushedTo := splitAddress(c.git(ctx, "remote", "get-url", "origin"))
	owner, _, _ := strings.Cut(cmp.Or(pushedTo, repository), "/")
	found, err := c.user.OpenPulls(ctx, named(repository), owner+":"+branch)
	switch {
	case err != nil:
		return Target{}, fmt.Errorf("list the pull requests of %s: %w", repository, explained(err))
	case len(found) != 1:
		return Target{}, fmt.Errorf("%s has %d open pull requests from the branch %q; give a number", repository, len(found), branch)
	}
	return Target{repository, found[0].Number}, nil
}

// git returns what git prints, or "" if it has no answer.
func (c *Client) git(ctx context.Context, args ...string) string {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.config.Dir
	output, _ := cmd.Output()
	return strings.TrimSpace(string(output))
}
