package model_test

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
)

var (
	headingPattern = regexp.MustCompile(`^(DQ-\d+-\d+) · (\w+) risk · (.*)`)
	filePattern    = regexp.MustCompile("(?m)^- `([^`]+)` · ")
	commitPattern  = regexp.MustCompile("Commit `(\\w+)` into `(\\w+)`")
	expiryPattern  = regexp.MustCompile(`Expires (\S+ \S+) UTC`)
	packetPattern  = regexp.MustCompile(`go test \./plan(\d)`)
)

// readComments learns what each new id stands for as an owner would: from the App's comment.
func (w *world) readComments() {
	for pull, request := range w.pulls {
		for _, comment := range request.AppComments() {
			if w.read[comment.ID] {
				continue
			}
			w.read[comment.ID] = true
			body := comment.Body()
			if !strings.Contains(body, "### DQ-") {
				_, text, _ := strings.Cut(body, "\n")
				w.note("    App says on #%d: %.150q", pull+1, text)
			}
			for section := range strings.SplitSeq(body, "### ") {
				if heading := headingPattern.FindStringSubmatch(section); heading != nil {
					w.note("    App posts on #%d: %s", pull+1, heading[0])
					w.learn(&decision{id: heading[1], question: question(heading[2]), pull: pull, posted: w.now()}, section, body)
				}
			}
		}
	}
}

func (w *world) learn(d *decision, section, comment string) {
	if slices.ContainsFunc(w.decisions, func(earlier *decision) bool { return earlier.id == d.id }) {
		w.violate("%s was posted twice", d.id)
	}
	w.decisions = append(w.decisions, d)
	if match := expiryPattern.FindStringSubmatch(section); match != nil {
		d.expires, _ = time.Parse("2006-01-02 15:04", match[1])
	}
	if strings.Contains(section, "asked with `/ask`") {
		d.question = asked
		return
	}
	if strings.Contains(section, "after the fact") {
		d.question = afterwards
		w.tally["a review after the fact"]++
		return
	}
	shown := commitPattern.FindStringSubmatch(section)
	at := slices.IndexFunc(w.commits, func(c *commit) bool { return shown != nil && strings.HasPrefix(c.sha, shown[1]) })
	if at < 0 {
		w.violate("%s names no commit", d.id)
		return
	}
	var files []string
	for _, match := range filePattern.FindAllStringSubmatch(section, -1) {
		files = append(files, match[1])
	}
	slices.Sort(files)
	d.head, d.base, d.files = w.commits[at], shown[2], strings.Join(files, " ")
	if match := packetPattern.FindStringSubmatch(comment); match != nil && d.question != low {
		d.packet, _ = strconv.Atoi(match[1])
	}
}

func checkName(base string) string {
	if base == "main" {
		return gatetest.Check
	}
	return gatetest.Check + " (" + base + ")"
}

// watchCheck judges a check run at the moment it is sent.
func (w *world) watchCheck(body string) {
	var run struct {
		Name       string
		Head       string `json:"head_sha"`
		Conclusion sandbox.Conclusion
		Output     struct{ Title string }
	}
	if err := json.Unmarshal([]byte(body), &run); err != nil {
		w.violate("a check run that is not JSON: %v", err)
	}
	w.note("    App sends %s on %.7s as %q: %s", run.Conclusion, run.Head, run.Name, run.Output.Title)
	if run.Conclusion == sandbox.Failure || run.Conclusion == sandbox.ActionRequired || run.Name == gatetest.Check+" preview" {
		return
	}
	w.turnedGreen = true
	w.tally["successes judged"]++
	if run.Conclusion != sandbox.Success || w.passes(run.Head, run.Name, "") == no {
		w.violate("wrong green: %s was sent on %.7s", run.Conclusion, run.Head)
	}
	w.countUses(run.Head, run.Name)
}

// passes is the oracle's verdict on a commit: some pull request stands behind it, and none against.
func (h *history) passes(sha, name string, without source) truth {
	backed, unopposed := no, yes
	for pull := range h.authors {
		best := no
		for _, v := range h.views(pull) {
			if v.open && v.head.sha == sha && checkName(v.base) == name {
				verdict := h.green(v, without)
				backed, best = max(backed, verdict), max(best, verdict)
			} else {
				best = yes
			}
		}
		unopposed = min(unopposed, best)
	}
	return min(backed, unopposed)
}

// countUses holds a standing approval to its number of uses.
func (w *world) countUses(sha, name string) {
	grant := w.grant()
	if grant == nil || grant.scope.uses == 0 {
		return
	}
	for pull := range w.pulls {
		needsIt := !slices.ContainsFunc(w.views(pull), func(v view) bool {
			return !v.open || v.head.sha != sha || checkName(v.base) != name || w.green(v, byStanding) != no
		})
		if needsIt && pull != grant.pull {
			w.standingUsers[pull] = true
		}
	}
	if len(w.standingUsers) > grant.scope.uses {
		w.violate("wrong green: a standing approval for %d pull request covered %d", grant.scope.uses, len(w.standingUsers))
	}
}

// compareChecks holds every commit's check to the oracle, in a quiet frame.
func (w *world) compareChecks() {
	for _, c := range w.commits {
		for _, base := range []string{"main", "release"} {
			behind := func(p pullState) bool { return p.head == c && p.base == base && p.open }
			name, states := checkName(base), w.present().pulls[:]
			shown, wanted := w.repo.Check(c.sha, name), w.passes(c.sha, name, "")
			green := shown.Conclusion == sandbox.Success
			switch {
			case slices.ContainsFunc(states, func(p pullState) bool { return p.merged && p.head == c }):
			case green && wanted == no:
				w.violate("wrong green: %.7s stays green as %q", c.sha, name)
			case !slices.ContainsFunc(states, behind):
			case shown.Conclusion == "", !green && wanted == yes:
				w.violate("stuck red: %.7s shows %q as %q", c.sha, shown.Title, name)
			default:
				w.tally["checks compared, oracle says "+wanted.String()]++
				w.countGrounds(w.present().view(slices.IndexFunc(states, behind)), wanted)
			}
		}
	}
}

// countGrounds notes what a verdict that the oracle is sure of rests on.
func (w *world) countGrounds(v view, verdict truth) {
	count := func(name string, holds bool) {
		if holds {
			w.tally[name]++
		}
	}
	count("red by strikes", verdict == no && v.questions()[0] == low && w.struck(v) == yes)
	count("red by the floor", verdict == no && w.floor != noFloor && v.questions()[0] == medium && w.met(v, medium, "") == no)
	count("red by a rejection", verdict == no && w.rejected(v.head) == yes)
	count("red by /ask", verdict == no && w.askAnswered(v) == no)
	if verdict != yes {
		return
	}
	count("green after /ask", w.met(v, asked, "") == yes)
	count("green by "+string(byGlass), w.glassBroken(v) == yes)
	for _, q := range v.questions() {
		for s, t := range w.grounds(v, q) {
			count("green by "+string(s), t == yes)
		}
	}
}

// compareQuestions requires that whatever waits for an owner has been put to them.
func (w *world) compareQuestions() {
	for pull := range w.pulls {
		v := w.present().view(pull)
		if !v.open || v.head.denied() || w.rejected(v.head) != no || w.glassBroken(v) != no {
			continue
		}
		if w.askAnswered(v) == no && w.latest(pull, asked) == nil {
			w.violate("stuck red: the /ask on #%d was never posted", pull+1)
		}
		for _, q := range v.questions() {
			if d := w.latest(pull, q); v.packet != 0 && w.met(v, q, "") == no && (d == nil || d.terms != v.terms(q)) {
				w.violate("stuck red: nobody was asked the %s question of #%d", q, pull+1)
			}
		}
	}
}

// compareRecords requires that sweeps come to write nothing, and that the ledger is whole.
func (w *world) compareRecords() {
	sweep := func() []sandbox.Call {
		w.gh.ResetCalls()
		w.sweep()
		w.work(time.Second)
		return w.gh.Calls(sandbox.Writes)
	}
	// A revisit can still find news, such as who else has pushed the same commit.
	writes := sweep()
	if len(writes) > 0 {
		writes = sweep()
	}
	for _, call := range writes {
		w.violate("%s %s was sent though nothing had changed", call.Method, call.Path)
	}

	reader := ledger.Reader{DB: w.db.Reader}
	verification, err := reader.Verify(context.Background())
	require.NoError(w.t, err)
	if verification.Fault != "" {
		w.violate("the ledger does not verify: %s", verification.Fault)
	}
	records, err := reader.Newest(context.Background(), ledger.Filter{Repositories: []int64{w.repo.ID}}, 0, int(verification.Entries)+1)
	require.NoError(w.t, err)
	issued := map[string]bool{}
	for _, record := range records {
		if id := string(record.Decision); record.Kind == "asked" {
			if issued[id] {
				w.violate("%s was issued twice", id)
			}
			issued[id] = true
		}
	}
	for _, d := range w.decisions {
		if !issued[d.id] {
			w.violate("%s is not in the ledger", d.id)
		}
	}
}
