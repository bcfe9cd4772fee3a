package templates

import (
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	headSHA   checks.SHA = "3f9c2ab5d41e07c86b1a9e2f4d7c0b3a58e6d912"
	baseSHA   checks.SHA = "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"
	formerSHA checks.SHA = "77e01d9c4b3a2f1e0d9c8b7a6f5e4d3c2b1a0987"
)

func sampleLinks() Links {
	return Links{Repository: "https://github.com/acme/shop", Pages: "https://gate.example.com/acme/shop"}
}

func expiryTime() time.Time { return time.Date(2026, 5, 10, 9, 0, 0, 0, time.UTC) }

func account(login string) checks.Person {
	return checks.Person{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
}

func changed(path string, findings ...policy.Finding) policy.FileRisk {
	return policy.FileRisk{
		FileChange: policy.FileChange{Path: path, Operation: policy.Modify, Additions: 12, Deletions: 3},
		Risk:       findings[0].Risk, Findings: findings,
	}
}

func waiting(number int, owner policy.Owner, files ...policy.FileRisk) checks.Decision {
	d := checks.Decision{
		ID: checks.NewDecisionID(2026, number), Pull: 12, Head: headSHA, Base: "main", MergeBase: baseSHA, ExpiresAt: expiryTime(),
		Need: checks.Need{Kind: checks.KindChange, Risk: files[0].Risk, Owners: []policy.Owner{owner}, Files: files, FileCount: len(files)},
		State: checks.State{
			Status: checks.StatusWaiting, Approvers: checks.Approvers{Tier: checks.TierOwners, Owners: []policy.Owner{owner}},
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

func authDecision() checks.Decision {
	d := waiting(1, "@acme/security", changed("src/auth/token.go", policy.Finding{Rule: policy.RuleAuth, Risk: policy.High}))
	d.Approvers.Barred = checks.People{account("author")}
	d.Files[0].Additions, d.Files[0].Deletions, d.Files[0].Shown = 1, 1, []policy.Hunk{{
		{Kind: policy.Context, Number: 11, Text: "const ("},
		{Kind: policy.Removed, Number: 12, Text: "\tlifetime = 30 * day"},
		{Kind: policy.Added, Number: 12, Text: "\tlifetime = 12 * time.Hour"},
	}}
	return d
}

func schemaDecision() checks.Decision {
	file := changed("db/migrations/042_sessions.sql", policy.Finding{
		Rule: policy.RuleSchema, Risk: policy.High, Line: 4, Detail: policy.DetailMissingWhere,
		Excerpt: "UPDATE sessions\n   SET expires_at = now();",
	})
	file.Operation, file.Deletions = policy.Create, 0
	return waiting(2, "@acme/data", file)
}

func mediumDecision() checks.Decision {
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

func askDecision() checks.Decision {
	d := mediumDecision()
	d.Kind, d.Ask = checks.KindQuestion, &checks.Ask{
		Summary: "Notifications should follow each user's time zone.", Question: "Where should the time zone be stored?",
		Options: []string{"A new column on users", "The settings JSON"}, Files: []string{"prisma/schema.prisma"},
		RollbackPlan: "Revert the migration before the release.", RelatedIssue: "#123",
	}
	return d
}

func ownersAnswer(verb checks.Verb, id checks.DecisionID, note string) checks.Answer {
	return checks.Answer{
		Key: checks.AnswerKey(id), Verb: verb, Source: checks.SourceComment, By: account("security-owner"), Decision: id, Pull: 12, Head: headSHA, Note: note,
	}
}

func with[T any](value T, change func(*T)) T {
	change(&value)
	return value
}

func approved(d checks.Decision, change func(*checks.Answer)) checks.Decision {
	d.Status = checks.StatusApproved
	d.Approvals = append(d.Approvals, with(ownersAnswer(checks.Approve, d.ID, ""), change))
	return d
}

func blocked(d checks.Decision, verb checks.Verb, status checks.Status) checks.Decision {
	d.Status, d.Block = status, new(ownersAnswer(verb, d.ID, "Twelve hours signs out the kiosks overnight."))
	return d
}

// sampleDecisions holds a decision in each state that reads differently.
func sampleDecisions() map[string]checks.Decision {
	auth := func(change func(*checks.Decision)) checks.Decision { return with(authDecision(), change) }
	return map[string]checks.Decision{
		"waiting": authDecision(),
		"ask":     askDecision(),
		"strict": auth(func(d *checks.Decision) {
			d.Rule, d.Question = "sessions", "May the session lifetime change?"
			d.Files[0].Findings[0].Rule = d.Rule
			d.Requirements.Requirement = policy.Requirement{Approvals: 2, RequireNote: true, Confirm: policy.ConfirmBrowser}
			d.Approvals = []checks.Answer{ownersAnswer(checks.Approve, d.ID, "Checked the refresh path.")}
			d.Uncounted = []checks.Uncounted{{By: account("former-owner"), Reason: checks.ReasonNoWrite}}
		}),
		"fallback-short": auth(func(d *checks.Decision) {
			d.Approvers, d.Requirements.Approvals = checks.Approvers{Tier: checks.TierFallback, Owners: []policy.Owner{"@fallback-owner"}, Short: true}, 2
		}),
		"nobody":   auth(func(d *checks.Decision) { d.Approvers.Tier, d.Approvers.Owners = checks.TierNobody, nil }),
		"expired":  auth(func(d *checks.Decision) { d.Status = checks.StatusExpired }),
		"rejected": blocked(authDecision(), checks.Reject, checks.StatusRejected),
		"smaller":  blocked(authDecision(), checks.SmallerPlan, checks.StatusSmallerPlan),
		"approved": approved(authDecision(), func(*checks.Answer) {}),
		"standing": approved(mediumDecision(), func(a *checks.Answer) {
			a.Scope = &checks.Scope{Author: account("coding-agent[bot]"), Until: expiryTime(), Patterns: []string{"src/cart/"}, Uses: 3}
		}),
		"review": with(waiting(4, "@acme/docs", changed("README.md", policy.Finding{Rule: policy.RuleDocs, Risk: policy.Low})),
			func(d *checks.Decision) {
				d.Kind, d.Cause, d.Packet = checks.KindReview, checks.CauseSample, policy.Packet{}
			}),
		"superseded": auth(func(d *checks.Decision) {
			d.Status, d.Ended, d.ReplacedBy = checks.StatusSuperseded, checks.EndedByPush, "DQ-2026-002"
		}),
	}
}

func verdictOf(outcome checks.Outcome, decisions ...checks.Decision) checks.Verdict {
	v := checks.Verdict{Check: checks.GateCheck, Pull: 12, Head: headSHA, Base: "main", Risk: policy.Low, Outcome: outcome, Decisions: decisions}
	for _, d := range decisions {
		v.Risk = v.Risk.Max(d.Risk)
		for _, file := range d.Files {
			v.Files = append(v.Files, checks.File{FileRisk: file, Owners: d.Owners})
		}
		if d.Block != nil {
			v.Blocks = append(v.Blocks, *d.Block)
		}
	}
	v.Files = append(v.Files, checks.File{FileRisk: changed("docs/sessions.md", policy.Finding{Rule: policy.RuleDocs, Risk: policy.Low})})
	return v
}

func sampleVerdicts() map[string]checks.Verdict {
	decisions := sampleDecisions()
	held := func(hold checks.Hold, preview checks.Preview, missing ...policy.Field) checks.Verdict {
		v := verdictOf(checks.NeedsApproval, with(authDecision(), func(d *checks.Decision) { d.ID, d.Status = "", checks.StatusDraft }))
		v.Hold, v.Preview, v.MissingPacket = hold, preview, missing
		return v
	}
	faulty := func(place checks.FaultPlace, problems ...policy.Problem) checks.Verdict {
		v := verdictOf(checks.InvalidContract)
		v.Fault = &checks.ContractFault{Place: place, Path: "approval.yml", Problems: problems}
		return v
	}
	awaiting := func(required ...ci.Check) checks.Verdict {
		return with(verdictOf(checks.WaitingForChecks), func(v *checks.Verdict) { v.RequiredChecks = required })
	}
	typo := policy.Problem{Line: 3, Column: 1, Message: `unknown key "risk_level"`, Suggestion: `did you mean "risk_levels"?`}
	tests := ci.Check{Name: "unit_tests_pass", State: ci.Pending, Runs: []string{"test (linux)"}, Escapable: true}
	return map[string]checks.Verdict{
		"automatic": verdictOf(checks.AutoApproved),
		"waiting":   verdictOf(checks.NeedsApproval, authDecision()),
		"several":   verdictOf(checks.NeedsApproval, decisions["strict"], schemaDecision(), mediumDecision()),
		"nobody":    verdictOf(checks.NeedsApproval, decisions["nobody"]),
		"expired":   verdictOf(checks.Expired, decisions["expired"]),
		"rejected":  verdictOf(checks.Rejected, decisions["rejected"]),
		"smaller-elsewhere": with(verdictOf(checks.SmallerPlanAsked, decisions["smaller"]), func(v *checks.Verdict) {
			v.Pull, v.Decisions = 13, nil
		}),
		"approved": with(verdictOf(checks.Approved,
			approved(authDecision(), func(a *checks.Answer) { a.Source, a.FromDecision = checks.SourceCarried, "DQ-2025-140" }),
			approved(schemaDecision(), func(a *checks.Answer) { a.Source, a.SelfApproved = checks.SourceReview, true }),
			approved(mediumDecision(), func(a *checks.Answer) { a.Source, a.FromDecision = checks.SourceStanding, "DQ-2025-139" }),
		), func(v *checks.Verdict) { v.Floor = true }),
		"break-glass": with(verdictOf(checks.BrokeGlass, with(authDecision(), func(d *checks.Decision) {
			d.Kind, d.Cause = checks.KindReview, checks.CauseBreakGlass
		})), func(v *checks.Verdict) {
			v.BreakGlass = &checks.Answer{Verb: checks.Approve, Source: checks.SourceBreakGlass, By: account("on-call"), Note: "Sign-in is down."}
		}),
		"denied": with(verdictOf(checks.Denied), func(v *checks.Verdict) {
			v.Risk, v.Files = policy.Deny, []checks.File{
				{FileRisk: changed("src/config.go", policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Line: 7, Subject: "aws-access-token"})},
				{FileRisk: changed("vendor/x.go", policy.Finding{Rule: "no-vendoring", Risk: policy.Deny})},
			}
		}),
		"packet":     held(checks.HoldPacket, "", policy.TestPlan, policy.RollbackPlan),
		"draft-pull": held(checks.HoldDraftPull, ""),
		"idle":       held(checks.HoldIdle, ""),
		"ci-pending": awaiting(tests),
		"ci-failed": awaiting(ci.Check{Name: "lint", State: ci.Failed, Runs: []string{"lint"}},
			ci.Check{Name: policy.NoProductionConfigChange, State: ci.Failed}),
		"preview":            held(checks.HoldPacket, checks.PreviewNoContract, policy.TestPlan),
		"observe":            with(awaiting(tests), func(v *checks.Verdict) { v.Outcome, v.Preview = checks.AutoApproved, checks.PreviewObserve }),
		"fault-proposed":     faulty(checks.FaultProposed, typo),
		"fault-repository":   faulty(checks.FaultRepository, typo),
		"fault-organization": faulty(checks.FaultOrganization, typo),
		"fault-unreadable":   faulty(checks.FaultUnreadable),
	}
}

func questionOf(decisions ...checks.Decision) checks.Notice {
	return checks.Notice{Marker: "m1", Question: &checks.QuestionNotice{Pull: 12, Decisions: decisions, Mentions: decisions[0].Approvers.Owners}}
}

func replyOf(verdict checks.Verdict, refusals ...checks.Refusal) checks.Notice {
	return checks.Notice{Marker: "m1", Reply: &checks.Reply{To: account("commenter"), Refusals: refusals, Verdict: &verdict}}
}

func sampleNotices() map[string]checks.Notice {
	again := questionOf(with(authDecision(), func(d *checks.Decision) { d.ID, d.AnsweredAt = "DQ-2026-002", formerSHA }))
	again.Question.Earlier = []checks.Answer{with(*sampleDecisions()["rejected"].Block, func(a *checks.Answer) { a.Head = formerSHA })}
	notices := map[string]checks.Notice{
		"question-several": questionOf(authDecision(), schemaDecision(), mediumDecision()),
		"question-again":   again,
		"draft": {Marker: "m1", Draft: &checks.DraftNotice{
			To: checks.People{account("author")}, Risk: policy.High, Missing: []policy.Field{policy.Alternatives, policy.TestPlan, policy.RollbackPlan},
		}},
		"draft-done": {Marker: "m1", Draft: &checks.DraftNotice{}},
		"bypass":     {Marker: "m1", Bypass: &checks.BypassNotice{By: account("admin"), Head: headSHA}},
		"reply": replyOf(verdictOf(checks.NeedsApproval, authDecision()),
			checks.Refusal{Verb: checks.Approve, Reason: checks.ReasonSuperseded, ID: "DQ-2025-140"}),
	}
	for name, d := range sampleDecisions() {
		notices["question-"+name] = questionOf(d)
	}
	return notices
}
