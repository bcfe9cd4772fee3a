package checks

import (
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/policy"
)

// Access is what an account may do in the repository.
type Access int

// The levels. Maintain counts as Write and triage as Read.
const (
	NoAccess Access = iota
	Read
	Write
	Admin
)

// Team is a team as the repository sees it.
type Team struct {
	// CanOwn is set for a team that exists, is visible and itself holds write.
	CanOwn bool
	// Members are its first hundred, those of child teams included.
	Members People
	// More is set when it has members beyond those.
	More bool
}

// Membership asks whether one user is in one team. Both are in Key form.
type Membership struct {
	Team policy.Owner
	User policy.Owner
}

// Writers are the accounts with write access: the first hundred of each kind.
type Writers struct {
	All    People
	Admins People
}

// Facts are the reads that only some verdicts depend on. They are read afresh
// for each look, and every key that was asked for is present, whatever the answer.
type Facts struct {
	Access      map[policy.Owner]Access // by @login in Key form
	Teams       map[policy.Owner]Team   // by @org/slug in Key form
	Memberships map[Membership]bool     // active members only
	Writers     *Writers
	// Comments were read one by one, which alone shows ViaApp. Nil: it is gone.
	Comments map[CommentRef]*Comment
	CI       *ci.Results
}

// Wanted names the Facts that are still to be read. Owners are in Key form.
type Wanted struct {
	Access      []policy.Owner
	Teams       []policy.Owner
	Memberships []Membership
	Writers     bool
	Comments    []CommentRef
	CI          bool
}

// None reports whether nothing is wanted.
func (w Wanted) None() bool {
	return len(w.Access)+len(w.Teams)+len(w.Memberships)+len(w.Comments) == 0 && !w.Writers && !w.CI
}

// Add takes in facts from a later read.
func (f *Facts) Add(more Facts) {
	f.Access = merged(f.Access, more.Access)
	f.Teams = merged(f.Teams, more.Teams)
	f.Memberships = merged(f.Memberships, more.Memberships)
	f.Comments = merged(f.Comments, more.Comments)
	if more.Writers != nil {
		f.Writers = more.Writers
	}
	if more.CI != nil {
		f.CI = more.CI
	}
}

func merged[K comparable, V any](into, from map[K]V) map[K]V {
	if into == nil {
		return from
	}
	maps.Copy(into, from)
	return into
}

// ask returns a fact, or notes the key as wanted and returns the zero value,
// which never grants anything.
func ask[K comparable, V any](known map[K]V, wanted *[]K, key K) V {
	value, ok := known[key]
	if !ok && !slices.Contains(*wanted, key) {
		*wanted = append(*wanted, key)
	}
	return value
}
