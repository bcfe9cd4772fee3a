package status

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

type pull struct {
	Number int
	State  checks.PullState
	Merged bool
	URL    string `json:"html_url"`
	Head   struct{ SHA checks.SHA }
	Base   struct {
		Ref  string
		Repo struct {
			DefaultBranch string `json:"default_branch"`
		}
	}
	Stack struct{ Base struct{ Ref string } }
}

// base is the branch that the pull request is judged against.
func (p pull) base() string { return cmp.Or(p.Stack.Base.Ref, p.Base.Ref) }

type run struct {
	ID         int64
	Name       checks.CheckName
	App        app
	Conclusion checks.Conclusion
	Output     struct{ Title, Text string }
}

func branchCheck(branch string) checks.CheckName {
	return checks.GateCheck + checks.CheckName(" ("+branch+")")
}

// Read returns the verdict on a pull request's latest commit.
func (c *Client) Read(ctx context.Context, target Target) (agent.Status, error) {
	return c.reader(target.Repository).read(ctx, target)
}

func (r *reader) read(ctx context.Context, target Target) (agent.Status, error) {
	p, _, err := get[pull](ctx, r.Client, fmt.Sprintf("repos/%s/pulls/%d", r.repository, target.Number))
	if hasStatus(err, http.StatusNotFound) {
		return agent.Status{}, fmt.Errorf("%s does not exist, or GH_TOKEN cannot see it", target)
	}
	if err != nil {
		return agent.Status{}, fmt.Errorf("read %s: %w", target, err)
	}
	return r.statusOf(ctx, p)
}

func (r *reader) statusOf(ctx context.Context, p pull) (agent.Status, error) {
	status := agent.Status{Repository: r.repository, URL: p.URL, State: p.State, Report: checks.Report{
		Outcome: checks.WaitingForChecks, Files: []checks.ReportFile{}, MissingPacket: []policy.Field{}, Decisions: []checks.ReportDecision{},
	}}
	if p.Merged {
		status.State = checks.Merged
	}
	latest, err := r.latestRun(ctx, p)
	if err != nil {
		return status, fmt.Errorf("read the check of %s#%d: %w", r.repository, p.Number, err)
	}
	if latest != nil {
		// A check without a verdict, such as a withdrawn one, waits for a person.
		status.Outcome = checks.NeedsApproval
		if verdict, found := verdictIn(latest.Output.Text); found {
			if err := json.Unmarshal([]byte(verdict), &status.Report); err != nil {
				return status, fmt.Errorf("read the verdict in the check of #%d: %w", p.Number, err)
			}
		}
		status.Published, status.Title, status.Preview = true, latest.Output.Title, latest.Name == checks.PreviewCheck
		status.MayMerge = status.State != checks.Closed &&
			(latest.Conclusion == checks.Success || status.Preview && status.Outcome.Passes())
	}
	if status.Pull != 0 && status.Pull != p.Number {
		// The commit is shared, and these are another pull request's.
		status.Decisions, status.MissingPacket = []checks.ReportDecision{}, []policy.Field{}
	}
	status.Pull, status.Commit = p.Number, p.Head.SHA
	return status, nil
}

// latestRun returns our App's last word on the commit for this base, or nil.
func (r *reader) latestRun(ctx context.Context, p pull) (*run, error) {
	listed, err := pages[struct {
		Runs []run `json:"check_runs"`
	}](ctx, r.Client, fmt.Sprintf("repos/%s/commits/%s/check-runs?", r.repository, p.Head.SHA))
	if err != nil {
		return nil, err
	}
	// On another branch the plain name may have been earned against a different
	// base, so its green counts only if this branch requires that name.
	plainCounts := p.base() == p.Base.Repo.DefaultBranch
	if !plainCounts {
		required, err := r.requirements(ctx, p.base())
		if err != nil {
			return nil, err
		}
		plainCounts = slices.ContainsFunc(required, func(check github.RequiredCheck) bool { return check.Name == checks.GateCheck })
	}
	var runs []run
	for _, page := range listed {
		for _, one := range page.Runs {
			if one.Name == checks.PreviewCheck || one.Name == branchCheck(p.base()) || one.Name == checks.GateCheck && plainCounts {
				runs = append(runs, one)
			}
		}
	}
	if runs, err = r.ours(ctx, p, runs); len(runs) == 0 {
		return nil, err
	}
	return new(slices.MaxFunc(runs, func(a, b run) int { return cmp.Compare(a.ID, b.ID) })), nil
}

// verdictIn returns the last fenced block of JSON.
func verdictIn(text string) (string, bool) {
	const opening = "```json"
	start := strings.LastIndex(text, opening)
	if start < 0 {
		return "", false
	}
	verdict, _, _ := strings.Cut(text[start+len(opening):], "```")
	return verdict, true
}
