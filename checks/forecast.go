package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// Forecast is the verdict that the change alone determines, before anyone has
// answered and supposing that CI passes. It serves previews and the CLI.
func Forecast(s Snapshot) verdict.Verdict {
	s.Pull.State = pr.Open
	return s.forecast(plan.Input{Packet: s.Packet, Authors: authors.Find(s.authorsInput(), authors.Record{}).Authors})
}

func (s Snapshot) forecast(in plan.Input) verdict.Verdict {
	in.Forecast, in.CI = true, nil
	return verdict.Forecast(s.context(in), s.DefaultBranch)
}

// Expect guesses the facts that the next Evaluate will want, so that they can be
// read together with the pull request. A wrong guess only costs another read.
func Expect(h History, signals answer.Signals) pr.Wanted {
	var wanted []pr.Wanted
	var writers pr.People
	for _, s := range h.Memory.Unjudged(signals, nil) {
		if writers = writers.With(s.Author); s.Grants() && !s.Author.Bot {
			wanted = append(wanted, s.Ref.ToFetch())
		}
	}
	queue := h.queue()
	for _, d := range queue.Live() {
		people := writers
		for _, a := range queue.AnswersTo(d.ID) {
			people = people.With(a.By)
		}
		wanted = append(wanted, approvers.FactsAbout(slices.Concat(d.Owners, d.Requirements.FallbackOwners, d.Requirements.Approvers()), people))
	}
	return pr.Join(append(wanted, approvers.FactsAbout(nil, writers))...)
}

// Objects reports whether a stored signal that no evaluation has dealt with may take a green away.
func Objects(h History, signals answer.Signals) bool {
	return answer.MayObject(h.queue(), h.Memory.Head, h.Memory.answerMemory, signals)
}
