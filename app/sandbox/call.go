package sandbox

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Call is one request to the REST or GraphQL API.
type Call struct {
	Method       string
	Route        string // as in GitHub's OpenAPI description, such as "/repos/{owner}/{repo}/pulls", or "/graphql"
	Path         string // without the API's root, and with a repository's name where the caller gave its id
	Query        url.Values
	Body         string
	Write        bool  // it changes something; minting a token does not count
	Installation int64 // whose token it carried, or 0
	Status       int   // 0 until answered, and for ever if the answer never came
	Points       int   // a GraphQL query's cost
}

// traffic is what the sandbox has seen of the API's callers and what it does to them.
type traffic struct {
	latency  time.Duration
	rules    []*Rule
	calls    []Call
	inFlight int
	peak     int
	used     map[Permission]bool
}

// Match selects calls.
type Match func(Call) bool

// Any matches every call.
func Any(Call) bool { return true }

// Writes matches the calls that change something.
func Writes(call Call) bool { return call.Write }

// Reads matches the other calls, except those that mint tokens.
func Reads(call Call) bool { return !call.Write && !strings.HasSuffix(call.Route, "/access_tokens") }

// REST matches calls with that method whose path or route contains the text.
func REST(method, text string) Match {
	return func(call Call) bool {
		return call.Method == method && (strings.Contains(call.Path, text) || strings.Contains(call.Route, text))
	}
}

// GraphQL matches GraphQL calls whose query or variables contain the text.
func GraphQL(text string) Match {
	return func(call Call) bool { return call.Route == graphQLRoute && strings.Contains(call.Body, text) }
}

// Calls returns the matching calls made since the last ResetCalls, in the order they ended.
func (g *GitHub) Calls(match Match) []Call {
	g.mu.Lock()
	calls := g.traffic.calls
	g.mu.Unlock()
	return filter(calls, match)
}

// PeakConcurrency returns the most calls that were under way at once since the last ResetCalls.
func (g *GitHub) PeakConcurrency() int {
	defer g.lock()()
	return g.traffic.peak
}

// ResetCalls empties the log of calls.
func (g *GitHub) ResetCalls() {
	defer g.lock()()
	g.traffic.calls, g.traffic.peak = nil, 0
}

// SetLatency makes every call take that long. It takes effect halfway through.
func (g *GitHub) SetLatency(latency time.Duration) {
	defer g.lock()()
	g.traffic.latency = latency
}

// Rule is a hook or fault. It applies to every matching call until it is used up or removed.
type Rule struct {
	g      *GitHub
	match  Match
	before func(Call)
	after  func(Call)
	fault  handler
	limit  int // 0 is no limit
	hits   int
}

// Before runs the hook before each matching call takes effect. The hook may act on the sandbox, or block.
func (g *GitHub) Before(match Match, hook func(Call)) *Rule {
	return g.addRule(&Rule{match: match, before: hook})
}

// After runs the hook once each matching call has taken effect, before it is answered.
func (g *GitHub) After(match Match, hook func(Call)) *Rule {
	return g.addRule(&Rule{match: match, after: hook})
}

// Fail answers each matching call with the fault. Of several faults the oldest applies.
func (g *GitHub) Fail(match Match, fault Fault) *Rule {
	applies := func(call Call) bool { return match(call) && (!fault.graphQLOnly || call.Route == graphQLRoute) }
	return g.addRule(&Rule{match: applies, fault: fault.serve})
}

// Block holds the next matching call, before it takes effect, until release is called.
// The channel closes when that call arrives.
func (g *GitHub) Block(match Match) (arrived <-chan struct{}, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	g.addRule(&Rule{match: match, limit: 1, before: func(Call) {
		close(reached)
		<-released
	}})
	return reached, sync.OnceFunc(func() { close(released) })
}

func (g *GitHub) addRule(rule *Rule) *Rule {
	defer g.lock()()
	rule.g = g
	g.traffic.rules = append(g.traffic.rules, rule)
	return rule
}

// Times limits the rule to its first n calls, where n is at least 1.
func (r *Rule) Times(n int) *Rule {
	defer r.g.lock()()
	r.limit = n
	return r
}

// Hits returns how many calls the rule has applied to.
func (r *Rule) Hits() int {
	defer r.g.lock()()
	return r.hits
}

// Remove ends the rule.
func (r *Rule) Remove() {
	defer r.g.lock()()
	r.g.traffic.rules = without(r.g.traffic.rules, r)
}

// claimRules returns a call's hooks and what answers it, counting a hit on each rule.
func (g *GitHub) claimRules(call Call) (before []func(Call), serve handler, after []func(Call)) {
	g.mu.Lock()
	rules := g.traffic.rules
	g.mu.Unlock()
	// Matchers are the caller's code, so they run without the lock.
	rules = filter(rules, func(rule *Rule) bool { return rule.match(call) })
	defer g.act()()
	for _, rule := range rules {
		switch {
		case rule.limit > 0 && rule.hits >= rule.limit || !slices.Contains(g.traffic.rules, rule):
			continue
		case rule.before != nil:
			before = append(before, rule.before)
		case rule.after != nil:
			after = append(after, rule.after)
		case serve == nil:
			serve = rule.fault
		default:
			continue
		}
		rule.hits++
	}
	return before, choose(serve == nil, (*request).execute, serve), after
}
