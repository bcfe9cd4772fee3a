// Package pr holds what GitHub says about a pull request, and the few names
// that every stage of the evaluation shares.
package pr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ShortSHA is the length at which GitHub shows a commit.
const ShortSHA = 7

// SHA is a commit's full id.
type SHA string

// Short is the form people read and type.
func (s SHA) Short() string { return string(s[:min(len(s), ShortSHA)]) }

// HasPrefix reports whether typed is the commit's id, or its first digits.
func (s SHA) HasPrefix(typed string) bool { return strings.HasPrefix(string(s), typed) }

// PullState says whether a pull request is still open.
type PullState string

// The states.
const (
	Open   PullState = "open"
	Closed PullState = "closed"
	Merged PullState = "merged"
)

// Pull is a pull request as GitHub shows it now.
type Pull struct {
	Number int
	Title  string
	Body   string
	Author Person
	State  PullState
	Draft  bool
	Head   SHA
	// Base is the branch it is judged against: in a stack, the stack's base.
	Base      string
	Assignees People
	Labels    []string
	UpdatedAt time.Time
	MergedBy  Person
}

// HasLabel ignores case, as GitHub does.
func (p Pull) HasLabel(name string) bool {
	return slices.ContainsFunc(p.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// Commit is one commit of a pull request.
type Commit struct {
	SHA     SHA   `json:"sha"`
	Parents []SHA `json:"parents,omitempty"`
	// Author is zero when the email belongs to no account.
	Author    Person `json:"author,omitzero"`
	CoAuthors People `json:"co_authors,omitempty"`
}

// Push is one move of a branch, and who made it.
type Push struct {
	Before SHA
	After  SHA
	By     Person
}

// DecisionID is a name such as DQ-2026-001. It names one thing for ever.
type DecisionID string

// NewDecisionID returns the id of a repository's nth decision in a year.
func NewDecisionID(year, number int) DecisionID {
	return DecisionID(fmt.Sprintf("DQ-%d-%03d", year, number))
}

// Parts are the id's year and number.
func (id DecisionID) Parts() (year, number int) {
	first, second, _ := strings.Cut(strings.TrimPrefix(string(id), "DQ-"), "-")
	year, _ = strconv.Atoi(first)
	number, _ = strconv.Atoi(second)
	return year, number
}
