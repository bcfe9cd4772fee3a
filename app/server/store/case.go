package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks"
)

// Case is a decision with its pull request, as it is shown to people.
type Case struct {
	Repository int64
	Decision   checks.Decision
	Title      string
	Author     checks.Person
	// Open is whether the pull request is.
	Open bool
}

// Live reports whether an answer can still matter: a review outlives its pull request.
func (c Case) Live() bool { return c.Open || c.Decision.Kind == checks.KindReview }

const casesFrom = `d.data, p.title, p.author, p.author_id, p.state = 'open'
	FROM decisions d JOIN pulls p ON p.repository_id = d.repository_id AND p.number = d.pull `

// Case returns one decision, or ErrNotFound.
func (q Queries) Case(ctx context.Context, repository int64, id checks.DecisionID) (Case, error) {
	c := Case{Repository: repository}
	err := q.sql.QueryRowContext(ctx, `SELECT `+casesFrom+
		`WHERE d.repository_id = $1 AND d.id = $2`, repository, id,
	).Scan(asJSON(&c.Decision), &c.Title, &c.Author.Login, &c.Author.ID, &c.Open)
	return c, err
}

// Waiting is a Case that is decoded only as far as telling whom it waits for.
type Waiting struct {
	Repository int64
	Author     checks.Person
	State      checks.State

	title string
	open  bool
	data  []byte
}

// Case decodes the rest.
func (w Waiting) Case() (Case, error) {
	c := Case{Repository: w.Repository, Title: w.title, Author: w.Author, Open: w.open}
	err := json.Unmarshal(w.data, &c.Decision)
	return c, err
}

// Waiting returns the decisions that can be answered now, soonest expiry first.
func (q Queries) Waiting(ctx context.Context, repositories []int64, now time.Time) ([]Waiting, error) {
	if len(repositories) == 0 {
		return nil, nil
	}
	ids := make([]string, len(repositories))
	for i, id := range repositories {
		ids[i] = strconv.FormatInt(id, 10)
	}
	// "+ 0" keeps the planner from reading every decision a repository ever had.
	waiting, err := list(ctx, q, func(w *Waiting) []any {
		return []any{&w.Repository, &w.data, &w.title, &w.Author.Login, &w.Author.ID, &w.open}
	}, `SELECT d.repository_id, `+casesFrom+
		`JOIN repositories r ON r.id = p.repository_id
		WHERE d.status = $1 AND d.expires_at > $2 AND d.repository_id + 0 IN (`+strings.Join(ids, ",")+`)
			AND r.active AND (p.state = 'open' OR d.kind = $3)
		ORDER BY d.expires_at, d.repository_id, d.id`, checks.StatusWaiting, millis(now), checks.KindReview)
	for i := 0; i < len(waiting) && err == nil; i++ {
		err = json.Unmarshal(waiting[i].data, &waiting[i].State)
	}
	return waiting, err
}

// UnconfirmedApprovals returns a person's approvals of a decision that await their confirmation.
func (q Queries) UnconfirmedApprovals(ctx context.Context, c Case, by checks.Person) ([]checks.Answer, error) {
	answers, err := list(ctx, q, oneDocument[checks.Answer], `SELECT data FROM answers WHERE repository_id = $1 AND pull = $2 ORDER BY name`,
		c.Repository, c.Decision.Pull)
	return slices.DeleteFunc(answers, func(a checks.Answer) bool {
		return a.Decision != c.Decision.ID || a.By.ID != by.ID || a.Verb != checks.Approve || !a.Unconfirmed || a.Withdrawn
	}), err
}

// HasSignal reports whether a signal of that name is stored.
func (q Queries) HasSignal(ctx context.Context, pull PullID, name string) (bool, error) {
	var has bool
	err := q.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM signals WHERE repository_id = $1 AND pull = $2 AND name = $3)`,
		pull.Repository, pull.Number, name).Scan(&has)
	return has, err
}

// RepositoriesNamed returns those last seen as owner/name. One that was deleted
// and made again is two.
func (q Queries) RepositoriesNamed(ctx context.Context, fullName string) ([]int64, error) {
	ids, err := list(ctx, q, oneColumn[int64], `SELECT id FROM repositories WHERE LOWER(owner || '/' || name) = LOWER($1)`, fullName)
	if err == nil && len(ids) == 0 {
		err = fmt.Errorf("the database knows no repository %q: give its present OWNER/NAME", fullName)
	}
	return ids, err
}
