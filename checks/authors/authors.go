// Package authors works out who had a part in what a pull request changes now.
package authors

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	// maxParts bounds the record. People met after it is full count for good.
	maxParts = 500
	// maxReads bounds the comparisons spent on one person's rewritten commits.
	maxReads = 20
)

// Role is how someone had a part in a commit.
type Role string

// The roles.
const (
	Contributor  Role = "contributor" // wrote or pushed it
	CoAuthor     Role = "co_author"
	Commissioner Role = "commissioner" // co-author of an agent's commit
)

// Part is one person's commit or push.
type Part struct {
	pr.Span

	By   pr.Person `json:"by"`
	Role Role      `json:"role"`
	// ListedAt is the last head among whose commits it was.
	ListedAt pr.SHA `json:"listed_at,omitempty"`
	// InBase is the base branch that turned out to hold it already.
	InBase string `json:"in_base,omitempty"`
	// Paths are the files it changed, read once the pull request no longer lists it.
	Paths []string `json:"paths,omitempty"`
}

// Record is this stage's stored state: what a later evaluation could no longer see.
type Record struct {
	// Lines is the digest of the changed lines at every head seen.
	Lines map[pr.SHA]string `json:"lines,omitempty"`
	Parts []Part            `json:"parts,omitempty"`
	// These count for the whole life of the pull request.
	Commissioners pr.People `json:"commissioners,omitempty"`
	Contributors  pr.People `json:"contributors,omitempty"`
	CoAuthors     pr.People `json:"co_authors,omitempty"`
}

// Input is the pull request as it is now.
type Input struct {
	Pull      pr.Pull
	MergeBase pr.SHA
	Commits   []pr.Commit
	Pushes    []pr.Push
	Lines     string
	// Paths are those of the changed files, old and new; nil if GitHub cannot list them all.
	Paths map[string]bool
	// Assignees are those that webhooks showed, in order.
	Assignees      pr.People
	DependencyBots []string
	Facts          pr.Facts
}

// Authors are the people behind a pull request.
type Authors struct {
	Author pr.Person
	// ByAgent is set when the author is a bot other than a dependency bot.
	ByAgent       bool
	Commissioners pr.People
	Contributors  pr.People
	CoAuthors     pr.People
	// Unknown is set when a commit's author has no account.
	Unknown bool

	dependencyBots []string
}

// Result is who they are, the record to store, and the facts that were used.
type Result struct {
	Authors Authors
	Record  Record
	Uses    pr.Wanted
}

// Find brings the record up to date, and returns who counts now.
func Find(in Input, record Record) Result {
	if in.Pull.State == pr.Open {
		record = in.update(record)
	}
	result := Result{Record: record, Authors: Authors{
		Author: in.Pull.Author, ByAgent: in.isAgent(in.Pull.Author), dependencyBots: in.DependencyBots,
		Commissioners: record.Commissioners, Contributors: record.Contributors, CoAuthors: record.CoAuthors,
		Unknown: slices.ContainsFunc(in.Commits, func(c pr.Commit) bool { return c.Author.Login == "" && !record.onlyUpdates(c) }),
	}}
	found := &result.Authors
	lists := map[Role]*pr.People{Contributor: &found.Contributors, CoAuthor: &found.CoAuthors, Commissioner: &found.Commissioners}
	listed := func(part Part) bool { return part.ListedAt == in.Pull.Head && part.InBase != in.Pull.Base }
	for _, part := range record.Parts {
		if listed(part) || in.Pull.State != pr.Open {
			*lists[part.Role] = lists[part.Role].With(part.By)
		}
	}

	// A squash or a rebase hides a commit and keeps its changes, so its files decide.
	reads := map[pr.Person]int{}
	for _, part := range record.Parts {
		people := lists[part.Role]
		if people.Has(part.By) || part.InBase == in.Pull.Base {
			continue
		}
		if part.Paths == nil {
			if reads[part.By]++; reads[part.By] <= maxReads {
				result.Uses.Paths = append(result.Uses.Paths, part.Span)
				if _, read := in.Facts.Paths[part.Span]; !read {
					continue // the result is void until it is read
				}
			}
		}
		if part.Paths == nil || in.Paths == nil || slices.ContainsFunc(part.Paths, func(path string) bool { return in.Paths[path] }) {
			*people = people.With(part.By)
		}
	}
	return result
}

// AllAre reports whether the pull request, each commit and each push of changes
// is the work of someone allowed.
func (a Authors) AllAre(allowed func(pr.Person) bool) bool {
	return allowed(a.Author) && !a.Unknown && !slices.ContainsFunc(a.Contributors, func(p pr.Person) bool { return !allowed(p) })
}

// ActsAsAuthor reports whether the person opened the pull request, or had an agent do so.
func (a Authors) ActsAsAuthor(p pr.Person) bool { return p.Is(a.Author) || a.Commissioners.Has(p) }

// Barred returns the people who may not approve although they own the files.
func (a Authors) Barred(barred policy.Barred) pr.People {
	var people pr.People
	if barred != policy.BarNobody {
		people = people.With(a.Author).With(a.Commissioners...)
	}
	if barred == policy.BarContributors {
		people = people.With(a.Contributors...).With(a.CoAuthors...)
	}
	return people.HumansExcept(nil)
}
