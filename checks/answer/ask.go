package answer

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
)

// maxQuestions bounds the /ask decisions of one pull request.
const maxQuestions = 100

// ask puts an /ask to the owners of the files it names.
func (r *run) ask(s command.Submission, c command.Command) command.Refusal {
	faults := slices.Concat(c.AskFaults, c.Ask.Faults(s.At))
	if len(r.Queue.Asks) >= maxQuestions {
		faults = append(faults, command.AskFault{Kind: command.AskTooLong})
	}
	if reason := cmp.Or(r.whyUninvolved(s.Author), r.whyClosed()); reason != "" {
		return command.Refusal{Reason: reason}
	}
	if len(faults) > 0 {
		return command.Refusal{Reason: command.ReasonBadAsk, Faults: faults}
	}
	for _, need := range r.Plan.Question(c.Ask) {
		r.Queue.Open(r.Context, need)
	}
	return command.Refusal{}
}
