package checks

import (
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
)

// SHA is a commit's full id.
type SHA string

// Short is the form people read and type.
func (s SHA) Short() string { return string(s[:min(len(s), shortSHA)]) }

// Person is a GitHub account. A bot's login ends in [bot] where REST's does.
type Person struct {
	ID    int64  `json:"id,omitempty"`
	Login string `json:"login,omitempty"`
	Bot   bool   `json:"bot,omitempty"`
}

// Is compares by id where both are known, because logins can change.
func (p Person) Is(other Person) bool {
	if p.ID != 0 && other.ID != 0 {
		return p.ID == other.ID
	}
	return p.Login != "" && strings.EqualFold(p.Login, other.Login)
}

// Handle is the person as a CODEOWNERS line would name them.
func (p Person) Handle() policy.Owner { return policy.Owner("@" + p.Login) }

// People is a set of accounts in the order they were met.
type People []Person

// Has reports whether the person is in the set.
func (ps People) Has(p Person) bool { return slices.ContainsFunc(ps, p.Is) }

// With returns the set with more people in it. Unknown accounts are left out.
func (ps People) With(more ...Person) People {
	ps = slices.Clip(ps)
	for _, p := range more {
		if p.Login != "" && !ps.Has(p) {
			ps = append(ps, p)
		}
	}
	return ps
}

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

// Diff is what a pull request's commits determine, apart from each file's risk.
type Diff struct {
	MergeBase SHA      `json:"merge_base"`
	Commits   []Commit `json:"commits"`
	// Lines is policy.ChangedLinesDigest.
	Lines string `json:"lines"`
	// Incomplete is set when GitHub cannot list every file.
	Incomplete bool `json:"incomplete,omitempty"`
	// InvalidContract is set when the change would leave a contract invalid.
	InvalidContract *ContractFault `json:"invalid_contract,omitempty"`
}

// Snapshot is everything Evaluate may know about the world.
type Snapshot struct {
	Pull          Pull
	DefaultBranch string
	Contracts     Contracts
	Codeowners    *codeowners.File
	Packet        policy.Packet
	Diff          Diff
	Pushes        []Push
	Thread        Thread
	Signals       Signals
	Facts         Facts

	// Idle is set for a pull request nobody has touched since gating began.
	Idle bool
	// Queued is set while the pull request is in the merge queue.
	Queued bool
	// MergedGreen says whether the check was green on a merged head.
	MergedGreen bool
	// Nonce and Lot are fresh randomness, for markers and for sampling (0 to 1).
	Nonce string
	Lot   float64
}
