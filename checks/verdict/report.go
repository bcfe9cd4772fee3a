package verdict

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Report is the verdict as JSON for programs. Its fields are a public promise.
type Report struct {
	Risk          policy.Risk      `json:"risk"`
	Outcome       pr.Outcome       `json:"outcome"`
	Files         []ReportFile     `json:"files"`
	MissingPacket []policy.Field   `json:"missing_packet"`
	Decisions     []ReportDecision `json:"decisions"`
	Pull          int              `json:"pull_request,omitempty"`
	Commit        pr.SHA           `json:"commit,omitempty"`
	// FailedChecks are the required CI checks that failed.
	FailedChecks []policy.CheckName `json:"failed_checks,omitempty"`
	// Unjudged are the rules that cannot be judged before there is a pull request.
	Unjudged []plan.Unjudged `json:"unjudged,omitempty"`
	// Reviewer is what the language model answered, or what it waits for.
	Reviewer opinion.Status `json:"reviewer,omitzero"`
	// Truncated is set when lists of files were cut to fit a check run.
	Truncated bool `json:"truncated,omitempty"`
}

// ReportFile is one file of a Report.
type ReportFile struct {
	Path     string            `json:"path"`
	OldPath  string            `json:"old_path,omitempty"`
	Risk     policy.Risk       `json:"risk"`
	Rules    []policy.RuleName `json:"rules"`
	Owners   []policy.Owner    `json:"owners"`
	Findings []policy.Finding  `json:"findings,omitempty"`
	// Changes are the kinds that its change is of.
	Changes []policy.ChangeKind `json:"changes,omitempty"`
	// Dependencies are the first few that move in it.
	Dependencies []policy.DependencyMove `json:"dependencies,omitempty"`
	Obstacle     *policy.Obstacle        `json:"obstacle,omitempty"`
}

// ReportDecision is one decision of a Report. A draft has no id.
type ReportDecision struct {
	ID     pr.DecisionID   `json:"id,omitempty"`
	Status decision.Status `json:"status"`
	Risk   policy.Risk     `json:"risk,omitempty"`
	Files  []string        `json:"files"`
	Kind   plan.Kind       `json:"kind"`
	Rule   policy.RuleName `json:"rule,omitempty"`
	// Owners are who can answer.
	Owners []policy.Owner `json:"owners,omitempty"`
	Tier   approvers.Tier `json:"tier,omitempty"`
	// Quorums say, where a rule names approvers, how many approvals each list must give.
	Quorums []approvers.Quorum `json:"quorums,omitempty"`
	Barred  []string           `json:"barred,omitempty"`
	Answers []ReportAnswer     `json:"answers,omitempty"`
}

// ReportAnswer is an answer that counts, with the note an agent should read.
type ReportAnswer struct {
	By     string          `json:"by"`
	Verb   command.Verb    `json:"verb"`
	Source decision.Source `json:"source"`
	Note   string          `json:"note,omitempty"`
}

// Report returns the verdict for programs. Its lists are never null.
func (v Verdict) Report() Report {
	const mostMoves = 10
	report := Report{
		Risk: v.Risk, Outcome: v.Outcome, Pull: v.Pull, Commit: v.Head, Reviewer: v.Reviewer, Unjudged: v.Unjudged,
		Files:         make([]ReportFile, len(v.Files)),
		MissingPacket: append([]policy.Field{}, v.MissingPacket...),
		Decisions:     []ReportDecision{},
	}
	for i, file := range v.Files {
		report.Files[i] = ReportFile{
			Path: file.Path, OldPath: file.OldPath, Risk: file.Risk, Rules: file.Rules(),
			Owners:  append([]policy.Owner{}, file.Owners...),
			Changes: file.Edit.Kinds, Dependencies: file.Edit.Moves[:min(len(file.Edit.Moves), mostMoves)], Obstacle: file.Obstacle,
			Findings: slices.DeleteFunc(slices.Clone(file.Findings), func(f policy.Finding) bool { return f.Line == 0 }),
		}
	}
	for _, check := range v.RequiredChecks {
		if check.State == ci.Failed || check.State == ci.Unproven {
			report.FailedChecks = append(report.FailedChecks, check.Name)
		}
	}
	for _, d := range v.Decisions {
		report.Decisions = append(report.Decisions, reportOf(d))
	}
	for _, block := range v.OtherBlocks() {
		report.Decisions = append(report.Decisions, reportOf(decision.Decision{
			ID: block.Decision, Need: plan.Need{Kind: plan.KindChange, Risk: v.Risk}, State: decision.State{Status: block.Status(), Block: &block},
		}))
	}
	return report
}

func reportOf(d decision.Decision) ReportDecision {
	report := ReportDecision{
		ID: d.ID, Status: d.Status, Risk: d.Risk, Files: plan.Paths(d.Files), Kind: d.Kind, Rule: d.Rule,
		Owners: d.Approvers.Owners, Tier: d.Approvers.Tier, Quorums: d.Approvers.Quorums,
	}
	if d.Status == decision.StatusDraft {
		report.Owners = pr.DistinctOwners(d.Owners, d.Requirements.Approvers())
	}
	for _, person := range d.Approvers.Barred {
		report.Barred = append(report.Barred, person.Login)
	}
	answers := slices.Clip(d.Approvals)
	if d.Block != nil {
		answers = append(answers, *d.Block)
	}
	for _, a := range answers {
		report.Answers = append(report.Answers, ReportAnswer{By: a.By.Login, Verb: a.Verb, Source: a.Source, Note: a.Note})
	}
	return report
}
