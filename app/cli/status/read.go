package status

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

// baseOf returns the branch that a pull request is judged against.
func baseOf(p github.Pull) string {
	if p.Stack != nil {
		return cmp.Or(p.Stack.Base.Ref, p.Base.Ref)
	}
	return p.Base.Ref
}

// Read returns the verdict on a pull request's latest commit.
func (c *Client) Read(ctx context.Context, target Target) (agent.Status, error) {
	return c.reader(target.Repository).read(ctx, target)
}

func (r *reader) read(ctx context.Context, target Target) (agent.Status, error) {
	p, err := r.user.Pull(ctx, named(r.repository), target.Number)
	if errors.Is(err, github.ErrNotFound) {
		return agent.Status{}, fmt.Errorf("%s does not exist, or GH_TOKEN cannot see it", target)
	}
	if err != nil {
		return agent.Status{}, fmt.Errorf("read %s: %w", target, explained(err))
	}
	return r.statusOf(ctx, p)
}

func (r *reader) statusOf(ctx context.Context, p github.Pull) (agent.Status, error) {
	status := agent.Status{Repository: r.repository, URL: p.URL, State: p.State, Report: verdict.Report{
		Outcome: pr.WaitingForChecks, Files: []verdict.ReportFile{}, MissingPacket: []policy.Field{}, Decisions: []verdict.ReportDecision{},
	}}
	if p.Merged {
		status.State = pr.Merged
	}
	latest, err := r.latestRun(ctx, p)
	if err != nil {
		return status, fmt.Errorf("read the check of %s#%d: %w", r.repository, p.Number, explained(err))
	}
	if latest != nil {
		// A check without a verdict, such as a withdrawn one, waits for a person.
		status.Outcome = pr.NeedsApproval
		if v, found := verdictIn(latest.Output.Text); found {
			if err := json.Unmarshal([]byte(v), &status.Report); err != nil {
				return status, fmt.Errorf("read the verdict in the check of #%d: %w", p.Number, err)
			}
		}
		status.Published, status.Title, status.Preview = true, latest.Output.Title, latest.Name == plan.PreviewCheck
		status.MayMerge = status.State != pr.Closed &&
			(latest.Conclusion == verdict.Success || status.Preview && status.Outcome.Passes())
	}
	if status.Pull != 0 && status.Pull != p.Number {
		// The commit is shared, and these are another pull request's.
		status.Decisions, status.MissingPacket = []verdict.ReportDecision{}, []policy.Field{}
	}
	status.Pull, status.Commit = p.Number, p.Head.SHA
	return status, nil
}

// latestRun returns our App's latest run on the commit for this base, or nil.
func (r *reader) latestRun(ctx context.Context, p github.Pull) (*github.ListedRun, error) {
	runs, err := r.user.CheckRuns(ctx, named(r.repository), p.Head.SHA)
	if err != nil {
		return nil, err
	}
	// On another branch the plain name may have been earned against a different
	// base, so its green counts only if this branch requires that name.
	plainCounts := baseOf(p) == p.Base.Repo.DefaultBranch
	if !plainCounts {
		required, err := r.requirements(ctx, baseOf(p))
		if err != nil {
			return nil, err
		}
		plainCounts = slices.ContainsFunc(required, func(check github.RequiredCheck) bool { return check.Name == plan.GateCheck })
	}
	runs = slices.DeleteFunc(runs, func(one github.ListedRun) bool {
		return one.Name != plan.PreviewCheck && one.Name != plan.BranchCheck(baseOf(p)) && (one.Name != plan.GateCheck || !plainCounts)
	})
	if runs, err = r.ours(ctx, p, runs); len(runs) == 0 {
		return nil, err
	}
	return new(slices.MaxFunc(runs, func(a, b github.ListedRun) int { return cmp.Compare(a.ID, b.ID) })), nil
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
