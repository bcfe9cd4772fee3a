package github

import (
	"context"
	"net/http"
	"slices"

	"github.com/approval-gate/approval-gate/checks/plan"
)

// RequiredCheck is a check that must pass before a branch takes a merge.
type RequiredCheck struct {
	Name plan.CheckName
	// AppID is the only App that can satisfy it, or 0 if anyone can.
	AppID int64
	// Ruleset is the id of the ruleset that requires it, or 0 for classic branch protection.
	Ruleset int64
}

// RequiredChecks lists what active rulesets and classic protection require of a
// branch. It returns ErrNotFound if there is no such branch.
func (c *Client) RequiredChecks(ctx context.Context, branch string) ([]RequiredCheck, error) {
	return attempt(ctx, c, "read the rules for "+branch, func() ([]RequiredCheck, error) {
		classic, err := classicChecks(ctx, c.rest, branch)
		if isMissing(err) {
			return nil, ErrNotFound
		}
		if err != nil {
			return nil, err
		}
		ruled, err := rulesetChecks(ctx, c.rest, branch)
		if isMissing(err) || says(err, http.StatusForbidden, "upgrade to") {
			err = nil // This server, or this plan, has no rulesets.
		}
		return append(ruled, classic...), err
	})
}

// classicChecks reads the branch, which sums up its classic protection. The protection's own endpoint needs the Administration permission.
func classicChecks(ctx context.Context, repository caller, branch string) ([]RequiredCheck, error) {
	found, err := get[struct {
		Protection struct {
			Required struct {
				Enforcement string `json:"enforcement_level"`
				Contexts    []plan.CheckName
				Checks      []struct {
					Context plan.CheckName
					AppID   int64 `json:"app_id"`
				}
			} `json:"required_status_checks"`
		}
	}](ctx, repository, pathOf("branches/%s", branch))
	if err != nil || found.Protection.Required.Enforcement == "off" {
		return nil, err
	}
	var required []RequiredCheck
	for _, check := range found.Protection.Required.Checks {
		required = append(required, RequiredCheck{Name: check.Context, AppID: max(check.AppID, 0)})
	}
	for _, name := range found.Protection.Required.Contexts {
		if !slices.ContainsFunc(required, func(check RequiredCheck) bool { return check.Name == name }) {
			required = append(required, RequiredCheck{Name: name})
		}
	}
	return required, nil
}

func rulesetChecks(ctx context.Context, repository caller, branch string) ([]RequiredCheck, error) {
	rules, err := list[struct {
		Ruleset    int64 `json:"ruleset_id"`
		Parameters struct {
			Checks []struct {
				Context plan.CheckName
				AppID   int64 `json:"integration_id"`
			} `json:"required_status_checks"`
		}
	}](ctx, repository, pathOf("rules/branches/%s", branch))
	var required []RequiredCheck
	for _, rule := range rules {
		for _, check := range rule.Parameters.Checks {
			required = append(required, RequiredCheck{Name: check.Context, AppID: max(check.AppID, 0), Ruleset: rule.Ruleset})
		}
	}
	return required, err
}
