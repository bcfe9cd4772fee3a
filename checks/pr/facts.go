package pr

import (
	"maps"
	"slices"
	"time"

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

// Span is the commits after From, up to To.
type Span struct {
	From SHA `json:"from"`
	To   SHA `json:"to"`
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
	// Paths are the files that each span changes. Nil: GitHub cannot list them all.
	Paths map[Span][]string
}

// Wanted names some Facts. Owners are in Key form.
type Wanted struct {
	Access      []policy.Owner
	Teams       []policy.Owner
	Memberships []Membership
	Writers     bool
	Comments    []CommentRef
	CI          bool
	Paths       []Span
}

// None reports whether nothing is wanted.
func (w Wanted) None() bool {
	return len(w.Access)+len(w.Teams)+len(w.Memberships)+len(w.Comments)+len(w.Paths) == 0 && !w.Writers && !w.CI
}

// Add takes in facts from a later read.
func (f *Facts) Add(more Facts) {
	f.Access = merged(f.Access, more.Access)
	f.Teams = merged(f.Teams, more.Teams)
	f.Memberships = merged(f.Memberships, more.Memberships)
	f.Comments = merged(f.Comments, more.Comments)
	f.Paths = merged(f.Paths, more.Paths)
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

// Join returns all that the lists name, each once.
func Join(lists ...Wanted) Wanted {
	var all Wanted
	for _, w := range lists {
		all.Access, all.Teams = append(all.Access, w.Access...), append(all.Teams, w.Teams...)
		all.Memberships, all.Comments = append(all.Memberships, w.Memberships...), append(all.Comments, w.Comments...)
		all.Paths, all.Writers, all.CI = append(all.Paths, w.Paths...), all.Writers || w.Writers, all.CI || w.CI
	}
	all.Access, all.Teams, all.Memberships = Distinct(all.Access), Distinct(all.Teams), Distinct(all.Memberships)
	all.Comments, all.Paths = Distinct(all.Comments), Distinct(all.Paths)
	return all
}

// Lacking returns those of the wanted facts that have not been read.
func (f Facts) Lacking(w Wanted) Wanted {
	return Wanted{
		Access: absent(w.Access, f.Access), Teams: absent(w.Teams, f.Teams), Memberships: absent(w.Memberships, f.Memberships),
		Comments: absent(w.Comments, f.Comments), Paths: absent(w.Paths, f.Paths),
		Writers: w.Writers && f.Writers == nil, CI: w.CI && f.CI == nil,
	}
}

func absent[K comparable, V any](keys []K, from map[K]V) []K {
	var missing []K
	for _, key := range keys {
		if _, ok := from[key]; !ok {
			missing = append(missing, key)
		}
	}
	return missing
}

// Distinct joins the lists, and keeps the first of equal items.
func Distinct[T comparable](lists ...[]T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// Soonest returns the earliest of the times that are after now; zero if none is.
func Soonest(now time.Time, times ...time.Time) time.Time {
	var soonest time.Time
	for _, at := range times {
		if at.After(now) && (soonest.IsZero() || at.Before(soonest)) {
			soonest = at
		}
	}
	return soonest
}
