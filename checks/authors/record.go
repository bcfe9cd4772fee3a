package authors

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// update returns the record with the head's commits and pushes in it.
func (in Input) update(old Record) Record {
	record, head := old, in.Pull.Head
	record.Lines = map[pr.SHA]string{head: in.Lines}
	maps.Copy(record.Lines, old.Lines)
	record.Lines[head] = cmp.Or(record.Lines[head], in.Lines)
	if in.isAgent(in.Pull.Author) {
		record.Commissioners = in.commissioners(record)
	}

	record.Parts = slices.Clone(old.Parts)
	for _, part := range in.parts(record) {
		switch {
		case part.By.Login == "" || part.By.Is(in.Pull.Author):
		case slices.ContainsFunc(record.Parts, func(p Part) bool { return p.To == part.To && p.By.Is(part.By) && p.Role == part.Role }):
		case len(record.Parts) < maxParts:
			record.Parts = append(record.Parts, part)
		case part.Role == Contributor:
			record.Contributors = record.Contributors.With(part.By)
		case part.Role == CoAuthor:
			record.CoAuthors = record.CoAuthors.With(part.By)
		default:
			record.Commissioners = record.Commissioners.With(part.By)
		}
	}

	listed := map[pr.SHA]bool{head: true}
	for _, commit := range in.Commits {
		listed[commit.SHA] = true
	}
	for i := range record.Parts {
		switch part := &record.Parts[i]; {
		case listed[part.To]:
			part.ListedAt, part.InBase = head, ""
		case part.ListedAt == head:
			// The head still holds the commit, so it is unlisted because the base holds it too.
			part.InBase = in.Pull.Base
		case part.Paths == nil:
			part.Paths = in.Facts.Paths[part.Span]
		}
	}
	return record
}

// commissioners are an agent's first assignees, and the co-authors of its own commits.
func (in Input) commissioners(record Record) pr.People {
	people := record.Commissioners.With(in.Assignees...)
	if len(people) == 0 {
		// The webhook that would have named the first assignees may be lost.
		people = in.Pull.Assignees.HumansExcept(nil)
	}
	for _, commit := range in.Commits {
		if commit.Author.Is(in.Pull.Author) && !record.onlyUpdates(commit) {
			people = people.With(commit.CoAuthors...)
		}
	}
	return people
}

// parts lists everyone's part in the commits and pushes that are known now.
func (in Input) parts(record Record) []Part {
	var parts []Part
	for _, commit := range in.Commits {
		if record.onlyUpdates(commit) {
			continue
		}
		span := pr.Span{From: in.MergeBase, To: commit.SHA}
		if len(commit.Parents) > 0 {
			span.From = commit.Parents[0]
		}
		parts = append(parts, Part{Span: span, By: commit.Author, Role: Contributor})
		role := CoAuthor
		if in.isAgent(in.Pull.Author) || in.isAgent(commit.Author) {
			role = Commissioner
		}
		for _, person := range commit.CoAuthors {
			parts = append(parts, Part{Span: span, By: person, Role: role})
		}
	}
	for _, push := range in.Pushes {
		span := pr.Span{From: push.Before, To: push.After}
		if strings.Trim(string(push.Before), "0") == "" {
			span.From = in.MergeBase // the push created the branch
		}
		if !record.sameLines(push.Before, push.After) {
			parts = append(parts, Part{Span: span, By: push.By, Role: Contributor})
		}
	}
	return parts
}

// sameLines is false for a head that was never seen, so that its pusher is barred.
func (r Record) sameLines(before, after pr.SHA) bool {
	return r.Lines[before] != "" && r.Lines[before] == r.Lines[after]
}

// onlyUpdates reports whether the commit merges the base in and changes nothing else.
func (r Record) onlyUpdates(commit pr.Commit) bool {
	return len(commit.Parents) > 1 && r.sameLines(commit.Parents[0], commit.SHA)
}

func (in Input) isAgent(p pr.Person) bool { return isAgent(p, in.DependencyBots) }

func isAgent(p pr.Person, dependencyBots []string) bool { return p.Bot && !p.ListedIn(dependencyBots) }
