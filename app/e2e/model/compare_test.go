package model_test

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
)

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
	if w.reviewed && w.passes(run.Head, run.Name, byReviewer) == no {
		w.tally["green by "+string(byReviewer)]++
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
	for pull := range w.pulls {
		if w.approvalsShown(pull) < w.approvedLines[pull] {
			w.violate("#%d has merged, and its comments no longer say who approved", pull+1)
		}
	}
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
	w.countObjections(v, verdict)
	w.countConditions(v, verdict)
	count := w.count
	count("red by strikes", verdict == no && v.questions()[0] == low && w.struck(v) == yes)
	count("red by the floor", verdict == no && w.floor != noFloor && v.questions()[0] == medium && w.met(v, medium, "") == no)
	count("red by a rejection", verdict == no && w.rejected(v.head) == yes)
	count("red by /ask", verdict == no && w.askAnswered(v) == no)
	if verdict != yes {
		return
	}
	count("green after /ask", w.met(v, asked, "") == yes)
	count("green by "+string(byBreakGlass), w.passedByBreakGlass(v) == yes)
	for _, q := range v.questions() {
		for s, t := range w.grounds(v, q) {
			count("green by "+string(s), t == yes)
		}
	}
}

// countObjections notes which of the rules about objections decide a verdict.
func (w *world) countObjections(v view, verdict truth) {
	for _, r := range w.answers {
		holds := r.objects() && w.holds(r, v.head) == yes
		w.count("red by Request changes", verdict == no && holds && r.verb == requestChanges)
		w.count("red by an objection with no id", verdict == no && holds && r.verb == reject && r.whole)
		w.count("green after Request changes was lifted by an approval", verdict == yes && r.verb == requestChanges && min(w.stops(r, v.head), w.approvedSince(r, v.head)) == yes)
		w.count("green though the author's other change had Request changes", verdict == yes && w.strikes && r.verb == requestChanges && r.pull != v.pull && v.questions()[0] == low)
		w.count("red though another owner approved after Request changes", verdict == no && holds && r.verb == requestChanges && w.met(v, v.questions()[0], "") == yes &&
			slices.ContainsFunc(w.answers, func(a *answer) bool { return a.verb == approve && a.at > r.at && a.by != r.by }))
		w.count("red after a dismissal", verdict == no && w.rejected(v.head) == no && r.verb == approve && r.pull == v.pull && w.endedByDismissal(r, v.head) == yes)
		w.count("red after /revoke with no id", verdict == no && r.verb == revoke && r.whole && r.pull == v.pull && r.commit == v.head)
		w.count("red as a standing approval ended after the merge", verdict == no && r.scope != nil && w.present().pulls[r.pull].merged && max(w.withdrawn(r, medium), w.endedByObjection(r)) == yes)
	}
	w.count("red by an objection to an earlier commit", verdict == no && v.questions()[0] == low && w.rejected(v.head) == no && w.withheld(v) == yes)
}

// countConditions notes which of the other conditions on an answer decide a verdict.
func (w *world) countConditions(v view, verdict truth) {
	for _, r := range w.answers {
		here, unproven := r.pull == v.pull && r.commit == v.head, w.proves(r, v.proof) == no
		if name := map[verb]string{approve: "/approve", breakGlass: "/break-glass", reopen: "/reopen"}[r.verb]; name != "" && here && v.proof == inBrowser {
			w.count("red until "+name+" is confirmed", verdict == no && unproven)
			w.count("green once "+name+" is confirmed", verdict == yes && !unproven)
		}
		if r.verb != approve || r.decision == nil {
			continue
		}
		counts := verdict == yes && here && w.approves(r, v, r.decision.question) == yes
		w.count("green by an id that only the check had shown", counts && r.beforeComment)
		w.count("green by an owner whose commit was pushed away", counts && w.everHad(v.pull, func(c *commit) bool { return c.by(r.by) }))
		standing := verdict == no && r.scope != nil && v.questions()[0] == medium && w.accepted(r) == yes
		w.count("red as a standing approval is for another base", standing && r.decision.base != v.base)
		w.count("red as a standing approval lacks what is now required", standing && unproven)
	}
	if w.ci && v.questions()[0] != medium {
		w.count("red while a job is still to come", verdict == no && w.runs[v.head] != nil && w.runs[v.head].left == 1)
		w.count("green once CI has passed", verdict == yes && v.tested)
		w.count("green once a newer run has passed", verdict == yes && v.tested && w.runs[v.head].replaces)
	}
}

// compareQuestions requires that whatever waits for an owner has been put to them.
func (w *world) compareQuestions() {
	for pull := range w.pulls {
		v := w.present().view(pull)
		if !v.open || v.head.denied() || w.rejected(v.head) != no || w.passedByBreakGlass(v) != no {
			continue
		}
		if w.askAnswered(v) == no && w.latest(pull, asked) == nil {
			w.violate("stuck red: the /ask on #%d was never posted", pull+1)
		}
		for _, q := range v.questions() {
			waitsForCI := (q == low || w.ci && v.forReviewer()) && max(w.struck(v), w.withheld(v)) != yes
			if d := w.latest(pull, q); v.packet != 0 && !waitsForCI && w.met(v, q, "") == no && (d == nil || !d.commented || d.terms != v.terms(q)) {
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
