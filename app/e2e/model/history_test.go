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
	// mover joins and leaves every team, and writes code too.
	mover person = "mover"
)

type team int

const (
	security team = iota
	platform
	sre
	teams
)

func (t team) slug() string { return [...]string{"security", "platform", "sre"}[t] }

// fixedMember never leaves the team and never writes code.
func (t team) fixedMember() person { return [...]person{securityOwner, platformOwner, onCall}[t] }

const (
	guideFile   = "docs/guide.md"
	cartFile    = "src/cart/cart.go"
	listFile    = "src/list/list.go"
	deletedFile = "src/cart/old.go" // is only ever deleted
	tokenFile   = "src/auth/token.go"
	secretFile  = "src/cart/keys.go"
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
	diff  map[string]string
	parts []part
}

// part is one person's edit of one file.
type part struct {
	by   person
	path string
}

func (c *commit) by(who person) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool { return p.by == who })
}

func (c *commit) ownedBy(t team) bool {
	for path := range c.diff {
		if t == security && path == tokenFile || t == platform && path != tokenFile {
			return true
		}
	}
	return false
}

func (c *commit) denied() bool { return c.diff[secretFile] != "" }

const maxPulls = 3

type pullState struct {
	head *commit
	base string
	// packet is the version of the test plan, or 0 while there is none.
	packet       int
	open, merged bool
}

// proof is what the contract requires of an approval besides the command.
type proof string

const (
	noProof   proof = ""
	aNote     proof = "require_note: true"
	inBrowser proof = "confirm: browser"
)

// frame is the world after one act.
type frame struct {
	time    time.Time
	pulls   [maxPulls]pullState
	moverIn [teams]bool
	// docsGated is set while the contract makes the docs medium risk.
	docsGated bool
	proof     proof
	// tested are the commits whose last workflow run has passed all its jobs.
	tested []*commit
	// reviewed is set if the contract has an entry for the reviewer.
	reviewed bool
	// quiet is set if the App had all it needed to catch up with this frame.
	quiet bool
}

// view is a pull request as one look may have found it.
type view struct {
	pullState

	pull      int
	docsGated bool
	proof     proof
	tested    bool
	reviewed  bool
}

func (f frame) view(pull int) view {
	return view{f.pulls[pull], pull, f.docsGated, f.proof, slices.Contains(f.tested, f.pulls[pull].head), f.reviewed}
}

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
	proof  proof
}

func (v view) terms(q question) terms {
	if q == asked {
		return terms{}
	}
	t := terms{v.head, v.base, v.packet, strings.Join(v.files(q), " "), v.proof}
	if q == low {
		t.packet = 0
	}
	return t.underReviewer(v.reviewed, q)
}

// carriesTo reports whether only the commit differs, and none of the files.
func (t terms) carriesTo(next terms) bool {
	return t.base == next.base && t.packet == next.packet && t.files == next.files && t.proof == next.proof &&
		!slices.ContainsFunc(strings.Fields(t.files), func(path string) bool { return t.head.diff[path] != next.head.diff[path] })
}

// decision is a question as the App's check or comment showed it.
type decision struct {
	terms

	id       string
	pull     int
	question question
	// posted is the frame in which its id was first shown, and shownAt the time.
	posted    int
	shownAt   time.Time
	commented bool
	expires   time.Time
}

type verb int

const (
	approve verb = iota
	review
	reject
	requestChanges
	confirm
	reopen
	revoke
	breakGlass
	ask
	annotate // an edit that keeps the command
	retract  // an edit that removes the command, a deletion or a dismissal
)

// answer is something a person wrote, or did to what was written.
type answer struct {
	verb verb
	by   person
	pull int
	at   int
	// decision is nil unless the id named had been shown on this pull request.
	decision *decision
	// whole is set if it names no id, or none of this pull request's, and so is about the head.
	whole bool
	// beforeComment is set if only the check had shown its id, and hasty if that was within the same second.
	beforeComment, hasty bool
	noted                bool
	// latest is set if no later id had been posted for the same question.
	latest bool
	commit *commit
	scope  *scope
	target *answer
	// smallerPlan is set for a request for a smaller plan.
	smallerPlan bool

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
	carryOver, acceptReviews, standing, breakGlass, sample, strikes, ci bool
}

// history is all that the oracle knows.
type history struct {
	features

	frames    []frame
	authors   []person
	decisions []*decision
	answers   []*answer
	// passedDiffs are those that the reviewer passed.
	passedDiffs []map[string]string

	// The App has been told of, or has caught up with, these frames.
	pullKnown     [maxPulls]int
	teamKnown     [teams]int
	contractKnown int
	ciKnown       int
}

func (h *history) now() int { return len(h.frames) - 1 }

func (h *history) present() *frame { return &h.frames[h.now()] }

// markQuiet records that the App has no excuse left.
func (h *history) markQuiet() {
	now := h.now()
	h.present().quiet, h.contractKnown, h.ciKnown = true, now, now
	h.pullKnown, h.teamKnown = [maxPulls]int{now, now, now}, [teams]int{now, now, now}
	for _, r := range h.answers {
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

func (h *history) shareACommit(pull, other int) bool {
	return h.everHad(pull, func(c *commit) bool { return h.everHad(other, func(theirs *commit) bool { return theirs == c }) })
}

func (h *history) sameSecond(a, b *answer) bool {
	return h.frames[a.at].time.Sub(h.frames[b.at].time).Abs() < time.Second
}

// end is the last frame in which the App can have judged the answer.
func (h *history) end(r *answer) int {
	if r.judged == 0 {
		return h.now()
	}
	return r.judged
}

// done is the last frame in which the answer, or its confirmation, can have taken effect.
func (h *history) done(r *answer) int {
	last := h.end(r)
	for _, c := range h.answers {
		if c.verb == confirm && c.target == r {
			last = max(last, h.end(c))
		}
	}
	return last
}

// judgedBefore reports whether the App had surely dealt with one answer when another was given.
func judgedBefore(first, second *answer) bool { return first.judged != 0 && first.judged < second.at }

func (h *history) age(at int) time.Duration { return h.present().time.Sub(h.frames[at].time) }

// some is the best that any answer of that kind makes of the condition.
func (h *history) some(v verb, holds func(*answer) truth) truth {
	best := no
	for _, r := range h.answers {
		if r.verb == v {
			best = max(best, holds(r))
		}
	}
	return best
}

func (h *history) find(id string) *decision {
	if at := slices.IndexFunc(h.decisions, func(d *decision) bool { return d.id == id }); at >= 0 {
		return h.decisions[at]
	}
	return nil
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
			for _, ci := range h.frames[h.ciKnown:] {
				f.docsGated, f.proof, f.tested = contract.docsGated, contract.proof, ci.tested
				if v := f.view(pull); !slices.Contains(views, v) {
					views = append(views, v)
				}
			}
		}
	}
	return views
}
