package model_test

import (
	"slices"
	"strings"
	"time"
)

// truth is three-valued: min is "and", and max is "or".
type truth int

const (
	no truth = iota
	maybe
	yes
)

func (t truth) String() string { return [...]string{"no", "maybe", "yes"}[t] }

func not(t truth) truth { return yes - t }

func is(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// surely is yes if the condition holds, and leaves the matter open if not.
func surely(holds bool) truth { return max(maybe, is(holds)) }

type person string

const (
	author        person = "author"
	writer        person = "writer"
	admin         person = "admin"
	securityOwner person = "security-owner"
	platformOwner person = "platform-owner"
	onCall        person = "on-call"
	// rover joins and leaves every team, and writes code too.
	rover person = "rover"
)

type team int

const (
	security team = iota
	platform
	sre
	teams
)

func (t team) slug() string { return [...]string{"security", "platform", "sre"}[t] }

// mainstay never leaves the team and never writes code.
func (t team) mainstay() person { return [...]person{securityOwner, platformOwner, onCall}[t] }

const (
	guideFile  = "docs/guide.md"
	cartFile   = "src/cart/cart.go"
	listFile   = "src/list/list.go"
	doomedFile = "src/cart/old.go" // is only ever deleted
	tokenFile  = "src/auth/token.go"
	secretFile = "src/cart/keys.go"
)

// question is what a decision is about.
type question string

const (
	low        question = "Low"
	medium     question = "Medium"
	high       question = "High"
	asked      question = "/ask"
	afterwards question = "review"
)

func (q question) owners() team {
	if q == high {
		return security
	}
	return platform
}

type commit struct {
	sha string
	// diff has the content of each file that differs from the base.
	diff    map[string]string
	writers []person
}

func (c *commit) by(who person) bool { return slices.Contains(c.writers, who) }

func (c *commit) denied() bool { return c.diff[secretFile] != "" }

const maxPulls = 3

type pullState struct {
	head *commit
	base string
	// packet is the version of the test plan, or 0 while there is none.
	packet       int
	open, merged bool
}

// frame is the world after one act.
type frame struct {
	time    time.Time
	pulls   [maxPulls]pullState
	roverIn [teams]bool
	// docsGated is set while the contract makes the docs medium risk.
	docsGated bool
	// quiet is set if the App had all it needed to catch up with this frame.
	quiet bool
}

// view is a pull request as one look may have found it.
type view struct {
	pullState

	pull      int
	docsGated bool
}

func (f frame) view(pull int) view { return view{f.pulls[pull], pull, f.docsGated} }

// files returns, sorted, the changed files at one level of risk.
func (v view) files(q question) []string {
	var paths []string
	for path := range v.head.diff {
		level := medium
		if path == tokenFile {
			level = high
		} else if path == guideFile && !v.docsGated {
			level = low
		}
		if level == q {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// questions leaves out low files that ride along.
func (v view) questions() []question {
	needed := slices.DeleteFunc([]question{high, medium}, func(q question) bool { return len(v.files(q)) == 0 })
	if len(needed) == 0 {
		return []question{low}
	}
	return needed
}

// terms are what an approval is given to.
type terms struct {
	head   *commit
	base   string
	packet int
	files  string
}

func (v view) terms(q question) terms {
	if q == asked {
		return terms{}
	}
	t := terms{v.head, v.base, v.packet, strings.Join(v.files(q), " ")}
	if q == low {
		t.packet = 0
	}
	return t
}

// carriesTo reports whether only the commit differs, and none of the files.
func (t terms) carriesTo(next terms) bool {
	return t.base == next.base && t.packet == next.packet && t.files == next.files &&
		!slices.ContainsFunc(strings.Fields(t.files), func(path string) bool { return t.head.diff[path] != next.head.diff[path] })
}

// decision is a question as the App's comment showed it.
type decision struct {
	terms

	id       string
	pull     int
	question question
	posted   int
	expires  time.Time
}

type verb int

const (
	approve verb = iota
	review
	reject
	reopen
	revoke
	breakGlass
	ask
	annotate // an edit that keeps the command
	retract  // an edit that removes the command, a deletion or a dismissal
)

// remark is something a person wrote, or did to what was written.
type remark struct {
	verb verb
	by   person
	pull int
	at   int
	// decision is nil unless the id named had been posted on this pull request.
	decision *decision
	// latest is set if no later id had been posted for the same question.
	latest bool
	commit *commit
	scope  *scope
	target *remark
	// mild is set for a request for a smaller plan.
	mild bool

	// told is set once its webhook is acknowledged, and judged at the next quiet frame.
	told   bool
	judged int
}

// scope is that of a standing approval, which is always for a week.
type scope struct {
	paths string
	uses  int
}

// features are the opt-in keys in force.
type features struct {
	carryOver, acceptReviews, standing, breakGlass, sample, strikes bool
}

// history is all that the oracle knows.
type history struct {
	features

	frames    []frame
	authors   []person
	decisions []*decision
	remarks   []*remark

	// The App has been told of, or has caught up with, these frames.
	pullKnown     [maxPulls]int
	teamKnown     [teams]int
	contractKnown int
}

func (h *history) now() int { return len(h.frames) - 1 }

func (h *history) present() *frame { return &h.frames[h.now()] }

// fallQuiet records that the App has no excuse left.
func (h *history) fallQuiet() {
	now := h.now()
	h.present().quiet, h.contractKnown = true, now
	h.pullKnown, h.teamKnown = [maxPulls]int{now, now, now}, [teams]int{now, now, now}
	for _, r := range h.remarks {
		// A sweep does not list closed pull requests.
		if r.judged == 0 && (r.told || h.present().pulls[r.pull].open) {
			r.judged = now
		}
	}
}

// over is yes if the condition holds in all of the frames, and no if in none.
func (h *history) over(from, to int, holds func(frame) bool) truth {
	frames := h.frames[from : to+1]
	if !slices.ContainsFunc(frames, holds) {
		return no
	}
	return surely(!slices.ContainsFunc(frames, func(f frame) bool { return !holds(f) }))
}

// everHad reports whether such a commit has been a pull request's head.
func (h *history) everHad(pull int, such func(*commit) bool) bool {
	return slices.ContainsFunc(h.frames, func(f frame) bool { return f.pulls[pull].open && such(f.pulls[pull].head) })
}

// end is the last frame in which the App can have judged the remark.
func (h *history) end(r *remark) int {
	if r.judged == 0 {
		return h.now()
	}
	return r.judged
}

func (h *history) age(at int) time.Duration { return h.present().time.Sub(h.frames[at].time) }

// some is the best that any remark of that kind makes of the condition.
func (h *history) some(v verb, holds func(*remark) truth) truth {
	best := no
	for _, r := range h.remarks {
		if r.verb == v {
			best = max(best, holds(r))
		}
	}
	return best
}

// latest returns the last decision posted for a question, or nil.
func (h *history) latest(pull int, q question) *decision {
	for _, d := range slices.Backward(h.decisions) {
		if d.pull == pull && d.question == q {
			return d
		}
	}
	return nil
}

// views returns each state in which the App may still believe a pull request to be.
func (h *history) views(pull int) []view {
	var views []view
	for _, f := range h.frames[h.pullKnown[pull]:] {
		for _, contract := range h.frames[h.contractKnown:] {
			if v := (view{f.pulls[pull], pull, contract.docsGated}); !slices.Contains(views, v) {
				views = append(views, v)
			}
		}
	}
	return views
}
