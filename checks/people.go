package checks

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// remember takes note of what a later look could no longer see.
func (e *evaluation) remember() {
	m := &e.Memory
	if m.Base != "" && m.Base != e.Pull.Base {
		m.ReviewsAfter = e.now
	}
	if e.byAgent() {
		// Assignees can be changed, so only the first ones count.
		m.Commissioners = m.Commissioners.With(e.Signals.Assignees...)
		if len(m.Commissioners) == 0 {
			// The webhook that would have named them may be lost.
			m.Commissioners = free(e.Pull.Assignees, nil)
		}
	}
	if e.Queued && m.Head == e.Pull.Head {
		e.Packet = m.Packet
	}
	if m.Head != e.Pull.Head || m.Base != e.Pull.Base {
		m.Head, m.Base, m.HeadSince = e.Pull.Head, e.Pull.Base, e.now
		m.Outcome, m.ChecksSince, m.ChecksAsked = "", e.now, ""
	}
	m.Packet = e.Packet
	if m.Lines[e.Pull.Head] == "" {
		m.Lines[e.Pull.Head] = e.Diff.Lines
	}

	for _, commit := range e.Diff.Commits {
		if e.onlyUpdates(commit) {
			continue
		}
		m.Contributors, m.CoAuthors = m.Contributors.With(commit.Author), m.CoAuthors.With(commit.CoAuthors...)
		if e.byAgent() || (commit.Author.Bot && !e.isDependencyBot(commit.Author)) {
			m.Commissioners = m.Commissioners.With(commit.CoAuthors...)
		}
	}
	for _, push := range e.Pushes {
		if !e.sameLines(push.Before, push.After) {
			m.Contributors = m.Contributors.With(push.By)
		}
	}
}

// sameLines is false for a head that was never seen: in doubt, a pusher is barred.
func (e *evaluation) sameLines(before, after SHA) bool {
	return e.Memory.Lines[before] != "" && e.Memory.Lines[before] == e.Memory.Lines[after]
}

func (e *evaluation) onlyUpdates(commit Commit) bool {
	return len(commit.Parents) > 1 && e.sameLines(commit.Parents[0], commit.SHA)
}

func (e *evaluation) byAgent() bool { return e.Pull.Author.Bot && !e.isDependencyBot(e.Pull.Author) }

func (e *evaluation) isDependencyBot(p Person) bool {
	return p.Bot && listed(e.Contracts.Assessments[len(e.Contracts.Assessments)-1].Contract.DependencyBots, p)
}

func listed(logins []string, p Person) bool {
	return slices.ContainsFunc(logins, func(login string) bool {
		return p.Login != "" && strings.EqualFold(strings.TrimPrefix(login, "@"), p.Login)
	})
}

// writtenOnlyBy reports whether the pull request, each commit and each push of
// changes is the work of someone allowed.
func (e *evaluation) writtenOnlyBy(allowed func(Person) bool) bool {
	// One bot can go by several logins, so the author is matched by id as well.
	other := func(p Person) bool { return !allowed(p) && !p.Is(e.Pull.Author) }
	return allowed(e.Pull.Author) && !slices.ContainsFunc(e.Memory.Contributors, other) &&
		!slices.ContainsFunc(e.Diff.Commits, func(c Commit) bool { return other(c.Author) && !e.onlyUpdates(c) })
}

// barred returns who may not approve although they own the files.
func (e *evaluation) barred(need Need) People {
	var people People
	if need.Requirements.Barred != policy.BarNobody {
		people = people.With(e.Pull.Author).With(e.Memory.Commissioners...)
	}
	if need.Requirements.Barred == policy.BarContributors {
		people = people.With(e.Memory.Contributors...).With(e.Memory.CoAuthors...)
	}
	for _, answer := range e.Answers {
		if need.Cause == CauseBreakGlass && answer.Source == SourceBreakGlass {
			people = people.With(answer.By)
		}
	}
	return slices.DeleteFunc(people, func(p Person) bool { return p.Bot })
}
