package web_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// samplePull makes up the entries of one pull request.
func samplePull(random *rand.Rand, repo *sandbox.Repository, number int, opened time.Time) []ledger.Entry {
	base := ledger.Entry{
		RepositoryID: repo.ID, Repository: repo.FullName(), Pull: number, Base: "main",
		Title:     pick(random, "Explain refunds in the guide", "Retry failed webhooks", "Test the cart's rounding", "Cache product search"),
		Author:    pr.Person{Login: pick(random, "coding-agent[bot]", "coding-agent[bot]", "author")},
		Contracts: []string{"5d1c7a90e3b2f4486a0d9c17be52f3a8c6e04b71"},
		Event: decision.Event{
			Head: pr.SHA(fmt.Sprintf("%016x%016x%08x", random.Uint64(), random.Uint64(), random.Uint32())), Risk: policy.Low,
			Files: []string{"docs/guide.md", "src/cart/cart_test.go"},
		},
	}
	var entries []ledger.Entry
	add := func(kind decision.EventKind, after time.Duration, actor string) {
		e := base
		e.Kind, e.At, e.Actor.Login = kind, opened.Add(after), actor
		entries = append(entries, e)
	}
	draw := random.IntN(100)
	if draw < 62 {
		add(decision.EventAutoApproved, 0, "")
		base.Outcome = pr.AutoApproved
		if draw < 15 {
			base.Risk, base.Reviewer = policy.Medium, decision.Reviewer{Model: "local-model", Prompt: "6b1f0c2e9d47"}
		}
		add(decision.EventMerged, time.Minute, "author")
		if draw%10 == 0 {
			base.Reviewer, base.Outcome = decision.Reviewer{}, ""
			base.About, base.Cause, base.Decision = plan.KindReview, plan.CauseSample, pr.NewDecisionID(2026, number)
			add(decision.EventAsked, time.Minute, "")
			add(decision.EventApproved, time.Hour, "security-owner")
		}
		return entries
	}
	base.Rule = pick(random, "", "", "", policy.RuleAuth, policy.RuleAuth, policy.RuleSchema, policy.RulePayments, policy.RuleDeploy, policy.RuleCI)
	base.Risk, base.About, base.Decision, base.AskedAt = policy.High, plan.KindChange, pr.NewDecisionID(2026, number), opened
	waited := time.Duration(math.Exp(7.8+1.7*random.NormFloat64())) * time.Second
	if base.Rule == "" {
		base.Risk = policy.Medium
	}
	add(decision.EventAsked, 0, "")
	switch {
	case draw < 93:
		base.Source = pick(random, decision.SourceComment, decision.SourceComment, decision.SourceComment, decision.SourceReview, decision.SourceCarried)
		add(decision.EventApproved, waited, "security-owner")
		base.Source, base.Outcome = "", pr.Approved
		add(decision.EventMerged, waited+time.Minute, "author")
	case draw < 97:
		base.Source, base.Note = decision.SourceComment, "Split the migration from the code that uses it."
		add(pick(random, decision.EventRejected, decision.EventSmallerPlan), waited, "security-owner")
	case draw < 99:
		add(decision.EventExpired, time.Hour, "")
	default:
		add(decision.EventBypassed, time.Hour, "admin")
	}
	return entries
}
