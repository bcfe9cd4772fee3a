package status

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/checks"
)

// app is the App behind a check run.
type app struct {
	ID   int64
	Slug string
}

// actionsSlug is the App of every workflow, which any writer can add to a branch.
const actionsSlug = "github-actions"

// requirement is a check that a branch requires. Rulesets and classic protection
// have different names for the App that it is pinned to.
type requirement struct {
	Context checks.CheckName
	Ruled   int64 `json:"integration_id"`
	Classic int64 `json:"app_id"`
}

// reader reads one repository, and remembers what its branches require.
type reader struct {
	*Client
	repository string

	mu       sync.Mutex
	required map[string][]requirement
}

func (c *Client) reader(repository string) *reader {
	return &reader{Client: c, repository: repository, required: map[string][]requirement{}}
}

// requirements returns the gate's checks among those that a branch requires.
func (r *reader) requirements(ctx context.Context, branch string) ([]requirement, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.required[branch]; ok {
		return known, nil
	}
	classic, _, err := get[struct {
		Protection struct {
			Required struct{ Checks []requirement } `json:"required_status_checks"`
		}
	}](ctx, r.Client, "repos/"+r.repository+"/branches/"+url.PathEscape(branch))
	if unlessHidden(err) != nil {
		return nil, fmt.Errorf("read the protection of %s: %w", branch, err)
	}
	rules, err := pages[[]struct {
		Parameters struct {
			Checks []requirement `json:"required_status_checks"`
		}
	}](ctx, r.Client, "repos/"+r.repository+"/rules/branches/"+url.PathEscape(branch)+"?")
	if unlessHidden(err) != nil {
		return nil, fmt.Errorf("read the rules of %s: %w", branch, err)
	}
	found := classic.Protection.Required.Checks
	for _, rule := range slices.Concat(rules...) {
		found = append(found, rule.Parameters.Checks...)
	}
	r.required[branch] = slices.DeleteFunc(found, func(check requirement) bool {
		return check.Context != checks.GateCheck && check.Context != branchCheck(branch)
	})
	return r.required[branch], nil
}

// unlessHidden drops the error for something that this plan or token does not have.
func unlessHidden(err error) error {
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusForbidden) {
		return nil
	}
	return err
}

// ours keeps the runs of our App: the one that was named, else the one that the
// check is pinned to, else the one that bears the product's own name.
func (r *reader) ours(ctx context.Context, p pull, runs []run) ([]run, error) {
	runs = slices.DeleteFunc(runs, func(one run) bool { return one.App.Slug == actionsSlug })
	wanted := strings.TrimSuffix(strings.TrimSpace(r.config.App), "[bot]")
	for _, branch := range []string{p.base(), p.Base.Repo.DefaultBranch} {
		if wanted != "" || len(runs) == 0 {
			break
		}
		required, err := r.requirements(ctx, branch)
		if err != nil {
			return nil, err
		}
		for _, check := range required {
			if id := max(check.Ruled, check.Classic); id > 0 {
				wanted = strconv.FormatInt(id, 10)
			}
		}
	}
	name := cmp.Or(wanted, string(checks.GateCheck))
	kept := slices.DeleteFunc(slices.Clone(runs), func(one run) bool {
		if id, err := strconv.ParseInt(name, 10, 64); err == nil {
			return one.App.ID != id
		}
		return !strings.EqualFold(one.App.Slug, name)
	})
	if wanted == "" && len(kept) == 0 && len(runs) > 0 {
		return nil, fmt.Errorf("the check on %s comes from the App %q, and no branch rule says that this App is yours; "+
			"pin the required check to your App, or name it with --app or APPROVAL_GATE_APP", r.repository, runs[0].App.Slug)
	}
	return kept, nil
}
