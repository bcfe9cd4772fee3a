package github

import (
	"net/http"
	"strconv"
	"sync"
	"time"
)

// scope is the calls that a limit covers. GitHub names the two hourly budgets.
type scope string

const (
	restBudget    scope = "core"
	graphQLBudget scope = "graphql"
	allCalls      scope = "all"
	contentCalls  scope = "content"
)

const (
	// firstPause is GitHub's advice for a limit that names no time. It doubles
	// with each such limit in a row, up to maxDoublings times.
	firstPause   = time.Minute
	maxDoublings = 4
	// A budget is scarce below one part in scarceShare.
	scarceShare = 20
	// clockPrecision is the least difference between clocks that an answer's date can prove.
	clockPrecision = 2 * time.Second
)

// callKind is what decides which limits apply to a call.
type callKind struct {
	budget scope
	// content is set for comments, reactions and labels, which GitHub limits
	// more tightly than anything else.
	content bool
}

type budget struct {
	limit, remaining int
	reset            time.Time
}

// limits remembers what GitHub has said about one installation's rate limits.
type limits struct {
	now      func() time.Time
	onBudget func(resource string, remaining int)

	mu      sync.Mutex
	budgets map[scope]budget
	paused  map[scope]time.Time
	inARow  map[callKind]int
	// ahead is how far GitHub's clock is ahead of ours.
	ahead time.Duration
}

func newLimits(now func() time.Time) *limits {
	return &limits{now: now, budgets: map[scope]budget{}, paused: map[scope]time.Time{}, inARow: map[callKind]int{}}
}

// checkPause returns a RateLimitError while calls of this kind are paused.
func (l *limits) checkPause(kind callKind) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := l.pausedUntil(kind); until.After(l.now()) {
		return &RateLimitError{Until: until}
	}
	return nil
}

func (l *limits) pausedUntil(kind callKind) time.Time {
	until := later(l.paused[allCalls], l.paused[kind.budget])
	if kind.content {
		return later(until, l.paused[contentCalls])
	}
	return until
}

// noteAnswer records an answer that was not a refusal over a limit.
func (l *limits) noteAnswer(kind callKind, header http.Header) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.inARow, kind)
	if left, ok := l.record(kind, header); ok && left.remaining == 0 {
		l.paused[kind.budget] = left.reset
	}
}

// startPause starts the pause that a refusal asks for. It is primary if the
// headers show an empty budget, or the caller knows it to be.
func (l *limits) startPause(kind callKind, header http.Header, primary bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	left, known := l.record(kind, header)
	spent := known && left.remaining == 0

	var until time.Time
	switch seconds, err := strconv.Atoi(header.Get("Retry-After")); {
	case err == nil:
		until = now.Add(time.Duration(seconds) * time.Second)
	case spent && !left.reset.IsZero():
		until = left.reset
	case l.pausedUntil(kind).After(now):
		// Calls that were already under way do not lengthen the pause.
		return &RateLimitError{Until: l.pausedUntil(kind)}
	default:
		until = now.Add(firstPause << min(l.inARow[kind], maxDoublings))
		l.inARow[kind]++
	}
	until = later(until, now.Add(time.Second))

	// A primary limit pauses one budget. A secondary limit pauses everything,
	// unless content caused it: checks matter more than comments.
	covered := allCalls
	if primary || spent {
		covered = kind.budget
	} else if kind.content {
		covered = contentCalls
	}
	l.paused[covered] = later(l.paused[covered], until)
	return &RateLimitError{Until: l.pausedUntil(kind)}
}

// record keeps the budget that the headers show. A server with limits off shows none.
func (l *limits) record(kind callKind, header http.Header) (budget, bool) {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		l.ahead = date.Sub(l.now()).Truncate(clockPrecision)
	}
	remaining, err := strconv.Atoi(header.Get("X-Ratelimit-Remaining"))
	if err != nil {
		return budget{}, false
	}
	left := budget{remaining: remaining}
	left.limit, _ = strconv.Atoi(header.Get("X-Ratelimit-Limit"))
	if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil {
		// Budgets are hourly, so a later reset is cut to an hour.
		left.reset = time.Unix(min(reset-int64(l.ahead/time.Second), l.now().Add(time.Hour).Unix()+1), 0)
	}
	l.budgets[kind.budget] = left
	if l.onBudget != nil {
		l.onBudget(string(kind.budget), remaining)
	}
	return left, true
}

// ClockAhead returns how far GitHub's clock is ahead of ours, to within two seconds.
func (c *Client) ClockAhead() time.Duration {
	l := c.installation.limits
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ahead
}

// ScarceFor returns how long less than a twentieth of an hourly budget will be left; zero if more is.
func (c *Client) ScarceFor() time.Duration {
	return c.installation.limits.untilReset(func(left budget) bool { return left.remaining*scarceShare < left.limit })
}

// ShortFor returns how long an hourly budget will have less than a reserve left; zero if none has.
// A reserve counts only up to half of a budget.
func (c *Client) ShortFor(reserve int) time.Duration {
	return c.installation.limits.untilReset(func(left budget) bool { return left.remaining < min(reserve, left.limit/2) })
}

func (l *limits) untilReset(isLow func(budget) bool) (longest time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, left := range l.budgets {
		if isLow(left) {
			longest = max(longest, left.reset.Sub(l.now()))
		}
	}
	return longest
}

// isRateLimit tells a refusal over a limit from one over permissions or content.
func isRateLimit(refusal statusError, header http.Header) bool {
	switch refusal.status {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		return header.Get("Retry-After") != "" || header.Get("X-Ratelimit-Remaining") == "0" ||
			mentions(refusal.message, "rate limit", "abuse")
	case http.StatusUnprocessableEntity:
		return mentions(refusal.message, "submitted too quickly")
	default:
		return false
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
