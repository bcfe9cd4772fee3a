package store

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Case is a decision with its pull request, as it is shown to people.
type Case struct {
	Repository int64
	Decision   decision.Decision
	Title      string
	Author     pr.Person
	// Open and Outcome are the pull request's.
	Open    bool
	Outcome pr.Outcome
}

// Live reports whether an answer can still matter: a review outlives its pull request.
func (c Case) Live() bool { return c.Open || c.Decision.Kind == plan.KindReview }

// Pull identifies its pull request.
func (c Case) Pull() PullID { return PullID{Repository: c.Repository, Number: c.Decision.Pull} }

const selectCases = `SELECT d.repository_id, d.data, p.title, p.author, p.author_id, p.state = 'open', p.outcome
	FROM decisions d JOIN pulls p ON p.repository_id = d.repository_id AND p.number = d.pull
	JOIN repositories r ON r.id = d.repository_id `

func caseColumns(c *Case) []any {
	return []any{&c.Repository, asJSON(&c.Decision), &c.Title, &c.Author.Login, &c.Author.ID, &c.Open, &c.Outcome}
}

// idList is ids for SQL's IN, which takes no empty list.
func idList(ids []int64) string {
	texts := []string{"0"}
	for _, id := range ids {
		texts = append(texts, strconv.FormatInt(id, 10))
	}
	return "(" + strings.Join(texts, ",") + ")"
}

// Case returns one decision, or ErrNotFound.
func (q Queries) Case(ctx context.Context, repository int64, id pr.DecisionID) (Case, error) {
	return one(ctx, q, caseColumns, selectCases+`WHERE d.repository_id = $1 AND d.id = $2`, repository, id)
}

// CasesWithID returns the decision of that id in each of the repositories that has one.
func (q Queries) CasesWithID(ctx context.Context, repositories []int64, id pr.DecisionID) ([]Case, error) {
	return list(ctx, q, caseColumns, selectCases+`WHERE d.id = $1 AND d.repository_id IN `+idList(repositories)+` ORDER BY d.repository_id`, id)
}

// Cases returns a pull request's decisions that are not superseded, oldest first.
func (q Queries) Cases(ctx context.Context, pull PullID) ([]Case, error) {
	return list(ctx, q, caseColumns, selectCases+`WHERE d.repository_id = $1 AND d.pull = $2 AND d.status <> $3
		ORDER BY d.asked_at, LENGTH(d.id), d.id`, pull.Repository, pull.Number, decision.StatusSuperseded)
}

// Waiting returns the decisions that can be answered now, soonest expiry first.
func (q Queries) Waiting(ctx context.Context, repositories []int64, now time.Time) ([]Case, error) {
	// "+ 0" keeps the planner from reading every decision a repository ever had.
	return list(ctx, q, caseColumns, selectCases+`WHERE d.status = $1 AND d.expires_at > $2 AND d.repository_id + 0 IN `+idList(repositories)+`
		AND r.active AND (p.state = 'open' OR d.kind = $3)
		ORDER BY d.expires_at, d.repository_id, LENGTH(d.id), d.id`, decision.StatusWaiting, millis(now), plan.KindReview)
}

// Stopped returns the decisions of open pull requests that expired or were objected to, newest first.
func (q Queries) Stopped(ctx context.Context, repositories []int64) ([]Case, error) {
	return list(ctx, q, caseColumns, selectCases+`WHERE d.status IN ($1, $2, $3) AND d.repository_id + 0 IN `+idList(repositories)+`
		AND r.active AND p.state = 'open' ORDER BY d.asked_at DESC, d.repository_id, LENGTH(d.id), d.id`,
		decision.StatusExpired, decision.StatusRejected, decision.StatusSmallerPlan)
}

// BlockedPull is an open pull request to whose head an owner has objected.
type BlockedPull struct {
	PullID

	Title   string
	Outcome pr.Outcome
}

// BlockedPulls returns an author's. An objection needs no decision, so Stopped can lack them.
func (q Queries) BlockedPulls(ctx context.Context, repositories []int64, author pr.Person) ([]BlockedPull, error) {
	return list(ctx, q, func(p *BlockedPull) []any { return []any{&p.Repository, &p.Number, &p.Title, &p.Outcome} },
		`SELECT p.repository_id, p.number, p.title, p.outcome FROM pulls p JOIN repositories r ON r.id = p.repository_id
		WHERE p.repository_id IN `+idList(repositories)+` AND p.state = 'open' AND p.author_id = $1 AND p.outcome IN ($2, $3) AND r.active
		ORDER BY p.repository_id, p.number`, author.ID, pr.Rejected, pr.SmallerPlanAsked)
}
