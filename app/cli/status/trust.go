package status

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks"
)

// app is the App behind a check run.
type app struct {
	ID   int64
	Slug string
}

func (a app) is(idOrSlug string) bool {
	return idOrSlug == strconv.FormatInt(a.ID, 10) || strings.EqualFold(idOrSlug, a.Slug)
}

// actionsSlug is the App of every workflow, which any writer can add to a branch.
const actionsSlug = "github-actions"

// createdSlug matches what the setup page calls the App that it creates.
var createdSlug = regexp.MustCompile(`^approval-gate-[a-z2-7]{6}$`)

// reader reads one repository, and remembers what its branches require.
type reader struct {
	*Client
	repository string

	mu       sync.Mutex
	required map[string][]github.RequiredCheck
}

func (c *Client) reader(repository string) *reader {
	return &reader{Client: c, repository: repository, required: map[string][]github.RequiredCheck{}}
}

// requirements returns the gate's checks among those that a branch requires.
func (r *reader) requirements(ctx context.Context, branch string) ([]github.RequiredCheck, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.required[branch]; ok {
		return known, nil
	}
	classic, _, err := get[github.Branch](ctx, r.Client, "repos/"+r.repository+"/branches/"+url.PathEscape(branch))
	if unlessHidden(err) != nil {
		return nil, fmt.Errorf("read the protection of %s: %w", branch, err)
	}
	rules, err := pages[github.BranchRules](ctx, r.Client, "repos/"+r.repository+"/rules/branches/"+url.PathEscape(branch)+"?")
	if unlessHidden(err) != nil {
		return nil, fmt.Errorf("read the rules of %s: %w", branch, err)
	}
	r.required[branch] = slices.DeleteFunc(append(slices.Concat(rules...).RequiredChecks(), classic.RequiredChecks()...),
		func(check github.RequiredCheck) bool {
			return check.Name != checks.GateCheck && check.Name != branchCheck(branch)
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

// ours keeps the runs of our App.
func (r *reader) ours(ctx context.Context, p pull, runs []run) ([]run, error) {
	if runs = slices.DeleteFunc(runs, func(one run) bool { return one.App.Slug == actionsSlug }); len(runs) == 0 {
		return nil, nil
	}
	name, err := r.trustedApp(ctx, p, runs)
	return slices.DeleteFunc(runs, func(one run) bool { return err != nil || !one.App.is(name) }), err
}

// trustedApp returns the id or slug that was given, else the App that the check is
// pinned to, else the one that bears the product's name. A writer can have a workflow
// or a CI service publish any check, but only an admin can install an App of that name.
func (r *reader) trustedApp(ctx context.Context, p pull, runs []run) (string, error) {
	if given := strings.TrimSuffix(strings.TrimSpace(r.config.App), "[bot]"); given != "" {
		return given, nil
	}
	for _, branch := range []string{p.base(), p.Base.Repo.DefaultBranch} {
		required, err := r.requirements(ctx, branch)
		if err != nil {
			return "", err
		}
		if i := slices.IndexFunc(required, func(check github.RequiredCheck) bool { return check.AppID != 0 }); i >= 0 {
			return strconv.FormatInt(required[i].AppID, 10), nil
		}
	}
	var created []string
	for _, one := range runs {
		if slug := one.App.Slug; slug == string(checks.GateCheck) {
			return slug, nil
		} else if createdSlug.MatchString(slug) && !slices.Contains(created, slug) {
			created = append(created, slug)
		}
	}
	if len(created) == 1 {
		return created[0], nil
	}
	return "", fmt.Errorf("the check on %s comes from the App %q, and no branch rule says that this App is yours; "+
		"pin the required check to your App, or name it with --app or APPROVAL_GATE_APP", r.repository, runs[0].App.Slug)
}
