package templates

import (
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	headSHA   pr.SHA = "3f9c2ab5d41e07c86b1a9e2f4d7c0b3a58e6d912"
	baseSHA   pr.SHA = "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"
	formerSHA pr.SHA = "77e01d9c4b3a2f1e0d9c8b7a6f5e4d3c2b1a0987"
)

func sampleLinks() Links {
	return Links{Repository: "https://github.com/acme/shop", Pages: "https://gate.example.com/acme/shop"}
}

func expiryTime() time.Time { return time.Date(2026, 5, 10, 9, 0, 0, 0, time.UTC) }

func account(login string) pr.Person {
	return pr.Person{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
}

func changed(path string, findings ...policy.Finding) policy.FileRisk {
	return policy.FileRisk{
		FileChange: policy.FileChange{Path: path, Operation: policy.Modify, Additions: 12, Deletions: 3},
		Risk:       findings[0].Risk, Findings: findings,
	}
}

func waiting(number int, owner policy.Owner, files ...policy.FileRisk) decision.Decision {
	d := decision.Decision{
		ID: pr.NewDecisionID(2026, number), Pull: 12, Head: headSHA, Base: "main", MergeBase: baseSHA, ExpiresAt: expiryTime(),
		Need: plan.Need{Kind: plan.KindChange, Risk: files[0].Risk, Owners: []policy.Owner{owner}, Files: files, FileCount: len(files)},
		State: decision.State{
			Status: decision.StatusWaiting, Approvers: approvers.Approvers{Tier: approvers.TierOwners, Owners: []policy.Owner{owner}},
		},
		Packet: policy.Packet{Fields: map[policy.Field]string{
			policy.Summary:      "Shorten session tokens from 30 days to 12 hours, and refresh them silently.",
			policy.TestPlan:     "```sh\ngo test ./src/auth/...\n```\n- Signed in on staging\n- Waited for a refresh",
			policy.RollbackPlan: "Revert this commit. Tokens already issued stay valid.",
			policy.Alternatives: "A denylist, as in #7, which needs a lookup on every request.",
		}},
	}
	if d.Risk == policy.High {
		d.Rule = files[0].Findings[0].Rule
	}
	return d
}

func authDecision() decision.Decision {
	d := waiting(1, "@acme/security", changed("src/auth/token.go", policy.Finding{Rule: policy.RuleAuth, Risk: policy.High}))
	d.Approvers.Barred = pr.People{account("author")}
	d.Files[0].Additions, d.Files[0].Deletions, d.Files[0].Shown = 1, 1, []policy.Hunk{{
		{Kind: policy.Context, Number: 11, Text: "const ("},
		{Kind: policy.Removed, Number: 12, Text: "\tlifetime = 30 * day"},
		{Kind: policy.Added, Number: 12, Text: "\tlifetime = 12 * time.Hour"},
	}}
	return d
}

func schemaDecision() decision.Decision {
	file := changed("db/migrations/042_sessions.sql", policy.Finding{
		Rule: policy.RuleSchema, Risk: policy.High, Line: 4, Detail: policy.DetailMissingWhere,
		Excerpt: "UPDATE sessions\n   SET expires_at = now();",
	})
	file.Operation, file.Deletions = policy.Create, 0
	return waiting(2, "@acme/data", file)
}

func mediumDecision() decision.Decision {
	other := policy.Finding{Rule: policy.RuleOther, Risk: policy.Medium}
	files := []policy.FileRisk{
		changed("go.mod", policy.Finding{Rule: policy.RuleDependencies, Risk: policy.Medium}),
		changed("src/cart/old.go", policy.Finding{Rule: policy.RuleDeletion, Risk: policy.Medium}),
	}
	for _, name := range []string{"cart", "item", "list", "view", "sum"} {
		files = append(files, changed("src/cart/"+name+".go", other))
	}
	files[1].Operation, files[1].Additions, files[2].OldPath = policy.Delete, 0, "src/basket.go"
	return waiting(3, "@acme/security", files...)
}

func askDecision() decision.Decision {
	d := mediumDecision()
	d.Kind, d.Ask = plan.KindQuestion, &command.Ask{
		Summary: "Notifications should follow each user's time zone.", Question: "Where should the time zone be stored?",
		Options: []string{"A new column on users", "The settings JSON"}, Files: []string{"prisma/schema.prisma"},
		RollbackPlan: "Revert the migration before the release.", RelatedIssue: "#123",
	}
	return d
}

func ownersAnswer(verb command.Verb, id pr.DecisionID, note string) decision.Answer {
	return decision.Answer{
		Key: decision.AnswerKey(id), Verb: verb, Source: decision.SourceComment, By: account("security-owner"), Decision: id, Pull: 12, Head: headSHA, Note: note,
	}
}

func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func approved(d decision.Decision, change func(*decision.Answer)) decision.Decision {
	d.Status = decision.StatusApproved
	d.Approvals = append(d.Approvals, with(ownersAnswer(command.Approve, d.ID, ""), change))
	return d
}

func blocked(d decision.Decision, verb command.Verb, status decision.Status) decision.Decision {
	d.Status, d.Block = status, new(ownersAnswer(verb, d.ID, "Twelve hours signs out the kiosks overnight."))
	return d
}

// sampleDecisions holds a decision in each state that reads differently.
func sampleDecisions() map[string]decision.Decision {
	auth := func(change func(*decision.Decision)) decision.Decision { return with(authDecision(), change) }
	return map[string]decision.Decision{
		"waiting": authDecision(),
		"ask":     askDecision(),
		"strict": auth(func(d *decision.Decision) {
			d.Rule, d.Question = "sessions", "May the session lifetime change?"
			d.Files[0].Findings[0].Rule = d.Rule
			d.Requirements.Requirement = policy.Requirement{Approvals: 2, RequireNote: true, Confirm: policy.ConfirmBrowser}
			d.Approvals = []decision.Answer{ownersAnswer(command.Approve, d.ID, "Checked the refresh path.")}
			d.Uncounted = []decision.Uncounted{{By: account("former-owner"), Reason: command.ReasonNoWrite}}
		}),
		"fallback-short": auth(func(d *decision.Decision) {
			d.Approvers, d.Requirements.Approvals = approvers.Approvers{Tier: approvers.TierFallback, Owners: []policy.Owner{"@fallback-owner"}, Short: true}, 2
		}),
		"nobody":   auth(func(d *decision.Decision) { d.Approvers.Tier, d.Approvers.Owners = approvers.TierNobody, nil }),
		"expired":  auth(func(d *decision.Decision) { d.Status = decision.StatusExpired }),
		"rejected": blocked(authDecision(), command.Reject, decision.StatusRejected),
		"smaller":  blocked(authDecision(), command.SmallerPlan, decision.StatusSmallerPlan),
		"approved": approved(authDecision(), func(*decision.Answer) {}),
		"standing": approved(mediumDecision(), func(a *decision.Answer) {
			a.Scope = &decision.Scope{Author: account("coding-agent[bot]"), Until: expiryTime(), Patterns: []string{"src/cart/"}, Uses: 3}
		}),
		"review": with(waiting(4, "@acme/docs", changed("README.md", policy.Finding{Rule: policy.RuleDocs, Risk: policy.Low})),
			func(d *decision.Decision) {
				d.Kind, d.Cause, d.Packet = plan.KindReview, plan.CauseSample, policy.Packet{}
			}),
		"superseded": auth(func(d *decision.Decision) {
			d.Status, d.Ended, d.ReplacedBy = decision.StatusSuperseded, decision.EndedByPush, "DQ-2026-002"
		}),
	}
}

func verdictOf(outcome pr.Outcome, decisions ...decision.Decision) verdict.Verdict {
	v := verdict.Verdict{Check: plan.GateCheck, Pull: 12, Head: headSHA, Base: "main", Risk: policy.Low, Outcome: outcome, Decisions: decisions}
	for _, d := range decisions {
		v.Risk = v.Risk.Max(d.Risk)
		for _, file := range d.Files {
			v.Files = append(v.Files, plan.File{FileRisk: file, Owners: d.Owners})
		}
		if d.Block != nil {
			v.Blocks = append(v.Blocks, *d.Block)
		}
	}
	v.Files = append(v.Files, plan.File{FileRisk: changed("docs/sessions.md", policy.Finding{Rule: policy.RuleDocs, Risk: policy.Low})})
	return v
}

func sampleVerdicts() map[string]verdict.Verdict {
	decisions := sampleDecisions()
	held := func(hold decision.Hold, preview plan.Preview, missing ...policy.Field) verdict.Verdict {
		v := verdictOf(pr.NeedsApproval, with(authDecision(), func(d *decision.Decision) { d.ID, d.Status = "", decision.StatusDraft }))
		v.Hold, v.Preview, v.MissingPacket = hold, preview, missing
		return v
	}
	faulty := func(place plan.FaultPlace, problems ...policy.Problem) verdict.Verdict {
		v := verdictOf(pr.InvalidContract)
		v.Fault = &plan.Fault{Place: place, Path: "approval.yml", Problems: problems}
		return v
	}
	awaiting := func(required ...ci.Check) verdict.Verdict {
		return with(verdictOf(pr.WaitingForChecks), func(v *verdict.Verdict) { v.RequiredChecks = required })
	}
	typo := policy.Problem{Line: 3, Column: 1, Message: `unknown key "risk_level"`, Suggestion: `did you mean "risk_levels"?`}
	tests := ci.Check{Name: "unit_tests_pass", State: ci.Pending, Runs: []string{"test (linux)"}, Escapable: true}
	return map[string]verdict.Verdict{
		"automatic": verdictOf(pr.AutoApproved),
		"waiting":   verdictOf(pr.NeedsApproval, authDecision()),
		"several":   verdictOf(pr.NeedsApproval, decisions["strict"], schemaDecision(), mediumDecision()),
		"nobody":    verdictOf(pr.NeedsApproval, decisions["nobody"]),
		"expired":   verdictOf(pr.Expired, decisions["expired"]),
		"rejected":  verdictOf(pr.Rejected, decisions["rejected"]),
		"smaller-elsewhere": with(verdictOf(pr.SmallerPlanAsked, decisions["smaller"]), func(v *verdict.Verdict) {
			v.Pull, v.Decisions = 13, nil
		}),
		"approved": with(verdictOf(pr.Approved,
			approved(authDecision(), func(a *decision.Answer) { a.Source, a.FromDecision = decision.SourceCarried, "DQ-2025-140" }),
			approved(schemaDecision(), func(a *decision.Answer) { a.Source, a.SelfApproved = decision.SourceReview, true }),
			approved(mediumDecision(), func(a *decision.Answer) { a.Source, a.FromDecision = decision.SourceStanding, "DQ-2025-139" }),
		), func(v *verdict.Verdict) { v.Floor = true }),
		"break-glass": with(verdictOf(pr.BrokeGlass, with(authDecision(), func(d *decision.Decision) {
			d.Kind, d.Cause = plan.KindReview, plan.CauseBreakGlass
		})), func(v *verdict.Verdict) {
			v.BreakGlass = &decision.Answer{Verb: command.Approve, Source: decision.SourceBreakGlass, By: account("on-call"), Note: "Sign-in is down."}
		}),
		"denied": with(verdictOf(pr.Denied), func(v *verdict.Verdict) {
			v.Risk, v.Files = policy.Deny, []plan.File{
				{FileRisk: changed("src/config.go", policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Line: 7, Subject: "aws-access-token"})},
				{FileRisk: changed("vendor/x.go", policy.Finding{Rule: "no-vendoring", Risk: policy.Deny})},
			}
		}),
		"packet":     held(decision.HoldPacket, "", policy.TestPlan, policy.RollbackPlan),
		"draft-pull": held(decision.HoldDraftPull, ""),
		"idle":       held(decision.HoldIdle, ""),
		"ci-pending": awaiting(tests),
		"ci-failed": awaiting(ci.Check{Name: "lint", State: ci.Failed, Runs: []string{"lint"}},
			ci.Check{Name: policy.NoProductionConfigChange, State: ci.Failed}),
		"preview":            held(decision.HoldPacket, plan.PreviewNoContract, policy.TestPlan),
		"observe":            with(awaiting(tests), func(v *verdict.Verdict) { v.Outcome, v.Preview = pr.AutoApproved, plan.PreviewObserve }),
		"fault-proposed":     faulty(plan.FaultProposed, typo),
		"fault-repository":   faulty(plan.FaultRepository, typo),
		"fault-organization": faulty(plan.FaultOrganization, typo),
		"fault-unreadable":   faulty(plan.FaultUnreadable),
	}
}

func questionOf(decisions ...decision.Decision) notice.Notice {
	return notice.Notice{Marker: "m1", Question: &notice.Question{Pull: 12, Decisions: decisions, Mentions: decisions[0].Approvers.Owners}}
}

func replyOf(verdict verdict.Verdict, refusals ...command.Refusal) notice.Notice {
	return notice.Notice{Marker: "m1", Reply: &notice.Reply{To: account("commenter"), Refusals: refusals, Verdict: &verdict}}
}

func sampleNotices() map[string]notice.Notice {
	again := questionOf(with(authDecision(), func(d *decision.Decision) { d.ID, d.AnsweredAt = "DQ-2026-002", formerSHA }))
	again.Question.Earlier = []decision.Answer{with(*sampleDecisions()["rejected"].Block, func(a *decision.Answer) { a.Head = formerSHA })}
	notices := map[string]notice.Notice{
		"question-several": questionOf(authDecision(), schemaDecision(), mediumDecision()),
		"question-again":   again,
		"draft": {Marker: "m1", Draft: &notice.Draft{
			To: pr.People{account("author")}, Risk: policy.High, Missing: []policy.Field{policy.Alternatives, policy.TestPlan, policy.RollbackPlan},
		}},
		"draft-done": {Marker: "m1", Draft: &notice.Draft{}},
		"bypass":     {Marker: "m1", Bypass: &notice.Bypass{By: account("admin"), Head: headSHA}},
		"reply": replyOf(verdictOf(pr.NeedsApproval, authDecision()),
			command.Refusal{Verb: command.Approve, Reason: command.ReasonSuperseded, ID: "DQ-2025-140"}),
	}
	for name, d := range sampleDecisions() {
		notices["question-"+name] = questionOf(d)
	}
	return notices
}
