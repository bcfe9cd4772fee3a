package status

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/plan"
)

func isApp(app github.RunApp, idOrSlug string) bool {
	return idOrSlug == strconv.FormatInt(app.ID, 10) || strings.EqualFold(idOrSlug, app.Slug)
}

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
	required, err := r.user.RequiredChecks(ctx, named(r.repository), branch)
	if err != nil {
		return nil, fmt.Errorf("read the rules of %s: %w", branch, err)
	}
	r.required[branch] = slices.DeleteFunc(required, func(check github.RequiredCheck) bool {
		return check.Name != plan.GateCheck && check.Name != plan.BranchCheck(branch)
	})
	return r.required[branch], nil
}

// ours keeps the runs of our App. That is never GitHub Actions, since any writer can add a workflow.
func (r *reader) ours(ctx context.Context, p github.Pull, runs []github.ListedRun) ([]github.ListedRun, error) {
	if runs = slices.DeleteFunc(runs, func(one github.ListedRun) bool { return one.App.Slug == ci.Actions }); len(runs) == 0 {
		return nil, nil
	}
	name, err := r.trustedApp(ctx, p, runs)
	return slices.DeleteFunc(runs, func(one github.ListedRun) bool { return err != nil || !isApp(one.App, name) }), err
}

// trustedApp returns the id or slug that was given, else the App that the check is
// pinned to, else the one that bears the product's name. A writer can have a workflow
// or a CI service publish any check, but only an admin can install an App of that name.
func (r *reader) trustedApp(ctx context.Context, p github.Pull, runs []github.ListedRun) (string, error) {
	if given := strings.TrimSuffix(strings.TrimSpace(r.config.App), "[bot]"); given != "" {
		return given, nil
	}
	for _, branch := range []string{baseOf(p), p.Base.Repo.DefaultBranch} {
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
		if slug := one.App.Slug; slug == string(plan.GateCheck) {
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
