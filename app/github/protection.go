package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks"
)

// Grant is what the account that owns a repository has granted the App.
type Grant struct {
	InstallationID int64
	// SettingsURL is the page on which the account changes it.
	SettingsURL             string
	Organization, Suspended bool
	Permissions             map[Permission]Level
}

// GrantOn finds the installation that covers a repository, or returns ErrNotFound.
func (a *App) GrantOn(ctx context.Context, owner, name string) (Grant, error) {
	found, _, err := get[struct {
		ID          int64
		URL         string  `json:"html_url"`
		TargetType  string  `json:"target_type"`
		SuspendedAt *string `json:"suspended_at"`
		Permissions map[Permission]Level
	}](ctx, a.rest, "repos/"+url.PathEscape(owner)+"/"+url.PathEscape(name)+"/installation")
	if isMissing(err) {
		err = ErrNotFound
	}
	if err != nil {
		return Grant{}, fmt.Errorf("find the installation on %s/%s: %w", owner, name, err)
	}
	return Grant{
		InstallationID: found.ID, SettingsURL: found.URL, Permissions: found.Permissions,
		Organization: found.TargetType == "Organization", Suspended: found.SuspendedAt != nil,
	}, nil
}

// Repository finds one of the installation's repositories by a name it has or had.
func (c *InstallationClient) Repository(ctx context.Context, owner, name string) (Repo, error) {
	repository, _, err := c.rest.Repositories.Get(ctx, url.PathEscape(owner), url.PathEscape(name))
	if err != nil {
		return Repo{}, fmt.Errorf("read %s/%s: %w", owner, name, err)
	}
	return restRepo(repository, c.id), nil
}

// RequiredCheck is a check that must pass before a branch takes a merge.
type RequiredCheck struct {
	Name checks.CheckName
	// AppID is the only App whose word counts, or 0 if anyone's does.
	AppID int64
	// Ruleset is the id of the ruleset that requires it, or 0 for classic branch protection.
	Ruleset int64
}

// RequiredChecks lists what active rulesets and classic protection require of a
// branch. It returns ErrNotFound if there is no such branch.
func (c *Client) RequiredChecks(ctx context.Context, branch string) ([]RequiredCheck, error) {
	return attempt(ctx, c, "read the rules for "+branch, func(Repo) ([]RequiredCheck, error) {
		classic, _, err := get[Branch](ctx, c.rest, c.path("branches/%s", url.PathEscape(branch)))
		if isMissing(err) {
			return nil, ErrNotFound
		}
		if err != nil {
			return nil, err
		}
		rules, err := allPages(func(page gh.ListOptions) ([]branchRule, *gh.Response, error) {
			return get[[]branchRule](ctx, c.rest, c.path("rules/branches/%s?per_page=%d&page=%d", url.PathEscape(branch), page.PerPage, max(page.Page, 1)))
		})
		if isMissing(err) || says(err, http.StatusForbidden, "upgrade to") {
			err = nil // This server, or this plan, has no rulesets.
		}
		return append(BranchRules(rules).RequiredChecks(), classic.RequiredChecks()...), err
	})
}

// Branch is GitHub's answer about a branch. It sums up classic protection, which
// by itself needs the Administration permission.
type Branch struct {
	Protection struct {
		Required struct {
			Enforcement string `json:"enforcement_level"`
			Contexts    []checks.CheckName
			Checks      []struct {
				Context checks.CheckName
				AppID   int64 `json:"app_id"`
			}
		} `json:"required_status_checks"`
	}
}

// RequiredChecks lists what classic protection requires.
func (b Branch) RequiredChecks() []RequiredCheck {
	if b.Protection.Required.Enforcement == "off" {
		return nil
	}
	var required []RequiredCheck
	for _, check := range b.Protection.Required.Checks {
		required = append(required, RequiredCheck{Name: check.Context, AppID: max(check.AppID, 0)})
	}
	for _, name := range b.Protection.Required.Contexts {
		if !slices.ContainsFunc(required, func(check RequiredCheck) bool { return check.Name == name }) {
			required = append(required, RequiredCheck{Name: name})
		}
	}
	return required
}

// BranchRules is GitHub's answer about a branch's active rules. go-github's type fails on a kind it does not know.
type BranchRules []branchRule

type branchRule struct {
	Ruleset    int64 `json:"ruleset_id"`
	Parameters struct {
		Checks []struct {
			Context checks.CheckName
			AppID   int64 `json:"integration_id"`
		} `json:"required_status_checks"`
	}
}

// RequiredChecks lists what the rules require.
func (rules BranchRules) RequiredChecks() []RequiredCheck {
	var required []RequiredCheck
	for _, rule := range rules {
		for _, check := range rule.Parameters.Checks {
			required = append(required, RequiredCheck{Name: check.Context, AppID: max(check.AppID, 0), Ruleset: rule.Ruleset})
		}
	}
	return required
}
