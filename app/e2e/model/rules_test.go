package model_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
)

// This file models a contract's approvers, its rules about the pull request and its timers.
// The App catches up after every act, so this oracle never has to say maybe.

const (
	rulesContract = `version: 1
rules:
  - {name: pricing, risk: %s, paths: [src/cart/], approvers: ["@acme/finance"], approvals: %d}
  - {name: promises, risk: high, removes: promise, approvals: 2}
  - {name: large, risk: high, authors: [agents, "@acme/finance"], min_lines: 3}
  - {name: on-hold, risk: deny, labels: [hold]}
  - {name: hotfix, risk: high, bases: ["rel*"], title: '^Hotfix'}
detectors:
  auth: {approvers: ["@acme/finance"]}
auto_approve: [{risk: medium, authors: [agents, "@acme/finance"]}]
fallback_owners: ["@writer"]
remind_after: 1d
escalate_after: 3d
expires_after: 90d
approval_valid_for: 90d
`
	firstGuide = "A promise.\n"

	agent       person = "coding-agent[bot]"
	secondOwner person = "second-owner"
	accountant  person = "accountant"
)

// demand is what one decision is about, and takes.
type demand struct {
	head, base, files string
	owners, finance   int
}

// standingDemand is a demand that has been put to people.
type standingDemand struct {
	demand

	asked    time.Time
	answered []person
	reminded bool
}

// rulesOracle knows one pull request. Every file is @acme/platform's.
type rulesOracle struct {
	pricingRisk      string
	pricingApprovals int

	opener       person
	head, base   string
	diff         map[string]string
	hotfix, held bool
	inFinance    map[person]bool

	now       time.Time
	standing  map[string]*standingDemand
	reminders int
}

// highRules returns the high-risk rules that match a changed file.
func (o *rulesOracle) highRules(path string) []string {
	breaksPromise := o.diff[guideFile] != "" && !strings.HasPrefix(o.diff[guideFile], firstGuide)
	lines := len(o.diff)
	if breaksPromise {
		lines++
	}
	matches := map[string]bool{
		"pricing": path == cartFile && o.pricingRisk == "high", "auth": path == tokenFile, "promises": path == guideFile && breaksPromise,
		"large": o.listed() && lines >= 3, "hotfix": o.hotfix && o.base == "release",
	}
	maps.DeleteFunc(matches, func(_ string, holds bool) bool { return !holds })
	return slices.Collect(maps.Keys(matches))
}

func (o *rulesOracle) listed() bool { return o.opener == agent || o.inFinance[o.opener] }

// demands are by high-risk rule, and under "" for the medium files.
func (o *rulesOracle) demands() map[string]demand {
	demands := map[string]demand{}
	for _, path := range slices.Sorted(maps.Keys(o.diff)) {
		rules := o.highRules(path)
		if len(rules) == 0 && (path == cartFile || path == listFile && !o.listed()) {
			rules = []string{""}
		}
		for _, rule := range rules {
			d := demands[rule]
			d.head, d.base, d.files, d.owners = o.head, o.base, d.files+path, 1
			switch {
			case rule == "promises":
				d.owners = 2
			case rule == "auth":
				d.finance = 1
			case path == cartFile && (rule == "pricing" || o.pricingRisk == "medium"):
				d.finance = o.pricingApprovals
			}
			demands[rule] = d
		}
	}
	return demands
}

// catchUp ends what no longer stands, asks what is new, and reminds. A hold asks nothing, and ends only what was about another commit or base.
func (o *rulesOracle) catchUp() {
	demands := o.demands()
	maps.DeleteFunc(o.standing, func(rule string, d *standingDemand) bool {
		return d.head != o.head || d.base != o.base || !o.held && d.demand != demands[rule]
	})
	if o.held {
		return
	}
	late := false
	for rule, d := range demands {
		if o.standing[rule] == nil {
			o.standing[rule] = &standingDemand{demand: d, asked: o.now}
		}
		if s := o.standing[rule]; !s.reminded && !o.met(s) && o.now.Sub(s.asked) >= day {
			s.reminded, late = true, true
		}
	}
	if late {
		o.reminders++
	}
}

func (o *rulesOracle) answersAsOwner(who person, d *standingDemand) bool {
	return who == platformOwner || who == secondOwner || who == writer && o.now.Sub(d.asked) >= 3*day
}

func (o *rulesOracle) approve(who person) {
	for _, d := range o.standing {
		eligible := who != o.opener && (o.answersAsOwner(who, d) || d.finance > 0 && o.inFinance[who])
		if eligible && !slices.Contains(d.answered, who) {
			d.answered = append(d.answered, who)
		}
	}
}

func (o *rulesOracle) met(d *standingDemand) bool {
	owners, finance := 0, 0
	for _, who := range d.answered {
		if o.answersAsOwner(who, d) {
			owners++
		}
		if o.inFinance[who] {
			finance++
		}
	}
	return owners >= d.owners && finance >= d.finance
}

func (o *rulesOracle) green() bool {
	return !o.held && !slices.ContainsFunc(slices.Collect(maps.Values(o.standing)), func(d *standingDemand) bool { return !o.met(d) })
}

// rulesWorld is one run.
type rulesWorld struct {
	*gatetest.World
	rulesOracle

	random  *rand.Rand
	finance *sandbox.Team
	pull    *sandbox.PullRequest
	story   []string
}

func newRulesWorld(t *testing.T, seed uint64) *rulesWorld {
	t.Helper()
	w := &rulesWorld{random: rand.New(rand.NewPCG(seed, 0))}
	w.rulesOracle = rulesOracle{
		pricingRisk: choose(w.pick(), "medium", "high"), pricingApprovals: choose(w.pick(), 1, 2), opener: choose(w.pick(), author, author, agent),
		base: "main", diff: map[string]string{}, standing: map[string]*standingDemand{}, inFinance: map[person]bool{accountant: true, secondOwner: true},
	}
	binding := fmt.Sprintf(rulesContract, w.pricingRisk, w.pricingApprovals)
	own, underFloor := binding, seed%3 == 0
	if underFloor {
		own = "auto_approve: [{risk: medium}]\ndetectors: {auth: false}\n"
	}
	w.World = gatetest.New(t, gatetest.Options{Files: sandbox.Files{"approval.yml": own, ".github/CODEOWNERS": "* @acme/platform\n", guideFile: firstGuide}})
	if underFloor {
		w.Acme.CreateRepository(".github", sandbox.Files{"approval.yml": binding + "floor: true\n"})
	}
	w.Platform.Add(w.account(secondOwner))
	w.finance = w.Acme.CreateTeam("finance", w.account(accountant), w.account(secondOwner))
	w.Repo.GrantTeam(w.finance, sandbox.Write)
	w.Repo.SetBranch(w.Admin, "release", "main")
	w.Sweep()
	w.pull = w.Repo.Open(w.account(w.opener), sandbox.Proposal{Title: "A change", Body: gatetest.Packet}, w.edit())
	w.story = []string{fmt.Sprintf("%s\nunder a floor: %t; %s opens with %v", binding, underFloor, w.opener, w.diff)}
	return w
}

func (w *rulesWorld) pick() int { return w.random.IntN(720) }

func (w *rulesWorld) account(who person) *sandbox.Account {
	if who == agent {
		return w.GitHub.Bot(string(who))
	}
	return w.GitHub.User(string(who))
}

func (w *rulesWorld) edit() sandbox.Files {
	path, content := choose(w.pick(), cartFile, cartFile, listFile, tokenFile, guideFile, guideFile), fmt.Sprintf("// Version %d.\n", len(w.story))
	if path == guideFile && w.pick()%2 == 0 {
		content = firstGuide + content
	}
	w.diff[path] = content
	return sandbox.Files{path: content}
}

// act does one thing, and reports whether a sweep can make up for its webhook.
func (w *rulesWorld) act() (told string, losable bool) {
	opener := w.account(w.opener)
	switch roll := w.pick() % 20; {
	case roll < 7:
		some := slices.DeleteFunc([]person{platformOwner, secondOwner, accountant, writer, author}, func(person) bool { return w.pick()%5 < 3 })
		for _, who := range some {
			w.pull.Comment(w.account(who), "/approve DQ-2026-001..099 "+w.pull.Head())
			w.approve(who)
		}
		return fmt.Sprint(some, " approve"), true
	case roll < 10:
		w.pull.Push(opener, w.edit())
		return fmt.Sprint("push: ", w.diff), true
	case roll < 12 || roll < 14 && w.held:
		w.held = !w.held
		w.pull.SetLabel(w.Writer, "hold", w.held)
		return fmt.Sprint("held: ", w.held), true
	case roll < 13:
		w.base = map[string]string{"main": "release", "release": "main"}[w.base]
		w.pull.Retarget(opener, w.base)
		return "into " + w.base, true
	case roll < 15:
		w.hotfix = !w.hotfix
		w.pull.EditTitle(opener, map[bool]string{true: "Hotfix", false: "A change"}[w.hotfix])
		return fmt.Sprint("hotfix: ", w.hotfix), true
	case roll < 17:
		who := choose(w.pick(), secondOwner, author)
		if w.inFinance[who] = !w.inFinance[who]; w.inFinance[who] {
			w.finance.Add(w.account(who))
		} else {
			w.finance.Remove(w.account(who))
		}
		return fmt.Sprint("in finance: ", w.inFinance), false
	default:
		w.Clock.Advance(time.Duration(choose(w.pick(), 2, 4)) * day)
		return "days pass", false
	}
}

// play takes a step, and holds every check that it brings to the oracle.
func (w *rulesWorld) play() {
	before := len(w.Repo.CheckRuns(w.pull.Head()))
	w.GitHub.Hold()
	told, losable := w.act()
	lost := losable && w.pick()%4 == 0
	if lost {
		w.GitHub.TakeHeld()
	}
	w.GitHub.Release()
	if w.story = append(w.story, fmt.Sprintf("%s (lost: %t)", told, lost)); lost {
		w.Sweep()
	}
	if w.pull.Head() != w.head {
		before = 0
	}
	w.compare(before)
}

func (w *rulesWorld) compare(checksBefore int) {
	w.Settle()
	w.head, w.now = w.pull.Head(), w.Clock.Now()
	w.catchUp()
	w.Wait(5 * time.Minute) // comments wait their turn
	story := strings.Join(w.story, "\n")
	for _, run := range w.Repo.CheckRuns(w.head)[checksBefore:] {
		require.False(w.T, run.Conclusion == sandbox.Success && !w.green(), "wrong green\n%s", story)
	}
	shown := w.Repo.Check(w.head, checkName(w.base))
	require.Equal(w.T, w.green(), shown.Conclusion == sandbox.Success, "%s\n%s", story, shown.Summary)
	reminders := slices.DeleteFunc(w.pull.AppComments(), func(c *sandbox.Comment) bool { return !strings.Contains(c.Body(), "Reminder") })
	require.Len(w.T, reminders, w.reminders, story)
}

// count notes what the verdict rests on.
func (w *rulesWorld) count(reached tally) {
	for rule, d := range w.standing {
		reached["asked under "+rule]++
		for name, holds := range map[string]bool{
			"green with finance": w.green() && d.finance > 0, "green with a fallback owner": w.green() && slices.Contains(d.answered, writer),
			"red though answered": !w.met(d) && len(d.answered) > 0, "held though approved": w.held && w.met(d), "reminded": d.reminded,
		} {
			reached[name] += int(is(holds) / yes)
		}
	}
}

func TestRulesFollowTheOracle(t *testing.T) {
	t.Parallel()
	const runs, steps = 10, 15
	reached := tally{}
	for seed := range uint64(runs) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newRulesWorld(t, seed)
			w.compare(0)
			for range steps {
				w.play()
				w.count(reached)
			}
		})
	}
	t.Log(reached)
	assert.Len(t, reached, 11, "five rules, the medium files, and five states")
	for name, times := range reached {
		assert.Positive(t, times, name)
	}
}
