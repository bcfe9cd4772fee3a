package ledger

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// Period is a run of whole UTC days, both ends included. A zero end is open.
type Period struct{ Since, Until time.Time }

// Filter selects entries. Zero fields select all, except Repositories: it names
// what the reader may see, and an empty list shows nothing.
type Filter struct {
	Period

	Repositories []int64
	Pull         int
	// Person is the login of who acted, or of the pull request's author.
	Person string
	Risk   policy.Risk
	Kind   decision.EventKind
}

// TypedFilter is a filter as people type it, in a form or in flags.
type TypedFilter struct{ Pull, Person, Risk, Kind, Since, Until string }

// EventKinds returns the kinds of entry.
func EventKinds() []decision.EventKind {
	return []decision.EventKind{
		decision.EventAsked, decision.EventApproved, decision.EventConfirmed, decision.EventRejected, decision.EventSmallerPlan,
		decision.EventWithdrawn, decision.EventUncounted, decision.EventReopened, decision.EventRefused, decision.EventExpired,
		decision.EventSuperseded, decision.EventDenied, decision.EventAutoApproved, decision.EventMerged, decision.EventBypassed,
	}
}

// Kinds returns what a filter's Kind can be: a group of merges, or a kind of entry.
func Kinds() []decision.EventKind {
	return append([]decision.EventKind{
		audit.AllMerges, audit.NoOwnerApproved, audit.BreakGlass, audit.MergedUnattended, audit.MergedByReviewer,
	}, EventKinds()...)
}

// Risks returns what a filter's Risk can be.
func Risks() []policy.Risk { return []policy.Risk{policy.Low, policy.Medium, policy.High, policy.Deny} }

// Filter reads it, as a filter on the given repositories.
func (t TypedFilter) Filter(repositories []int64, now time.Time) (Filter, error) {
	f := Filter{Repositories: repositories, Person: strings.TrimPrefix(strings.TrimSpace(t.Person), "@")}
	var err error
	if strings.ContainsFunc(f.Person, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return f, fmt.Errorf("person %q is not a GitHub login", t.Person)
	}
	if number := strings.TrimPrefix(strings.TrimSpace(t.Pull), "#"); number != "" {
		pull, err := strconv.ParseInt(number, 10, 32)
		if err != nil || pull < 1 {
			return f, fmt.Errorf("pull %q is not a pull request's number", t.Pull)
		}
		f.Pull = int(pull)
	}
	if f.Risk, err = oneOf("risk", t.Risk, Risks()); err != nil {
		return f, err
	}
	if f.Kind, err = oneOf("kind", t.Kind, Kinds()); err != nil {
		return f, err
	}
	if f.Since, err = parseDay("since", t.Since, now); err != nil {
		return f, err
	}
	if f.Until, err = parseDay("until", t.Until, now); err != nil {
		return f, err
	}
	if !f.Until.IsZero() && f.Until.Before(f.Since) {
		return f, fmt.Errorf("since (%s) is after until (%s)", f.Since.Format(time.DateOnly), f.Until.Format(time.DateOnly))
	}
	return f, nil
}

func oneOf[T ~string](name, typed string, choices []T) (T, error) {
	choice := T(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "-", "_"))
	if choice != "" && !slices.Contains(choices, choice) {
		return "", fmt.Errorf("%s %q is not one of %v", name, typed, choices)
	}
	return choice, nil
}

// parseDay reads a date, or "7d" as the first of the last seven days.
func parseDay(name, typed string, now time.Time) (time.Time, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return time.Time{}, nil
	}
	if number, relative := strings.CutSuffix(typed, "d"); relative {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil && days > 0 {
			return daily.start(now).AddDate(0, 0, 1-int(days)), nil
		}
	}
	day, err := time.Parse("2006-1-2", typed)
	if err != nil {
		return day, fmt.Errorf("%s %q is neither a date such as 2027-01-31 nor a number of days such as 30d", name, typed)
	}
	return day, nil
}

// millis returns the period as a half-open range of Unix milliseconds.
func (p Period) millis() (from, to int64) {
	from, to = p.Since.UnixMilli(), 1<<62
	if !p.Until.IsZero() {
		to = daily.next(p.Until).UnixMilli()
	}
	return from, to
}
