package decision

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// answerList holds answers so that judging one decision does not read the approvals of all the others.
type answerList struct {
	answers []Answer
	// These hold positions in answers.
	byKey      map[AnswerKey]int
	byDecision map[pr.DecisionID][]int
	broad      []int
}

func newAnswerList(answers []Answer) answerList {
	l := answerList{byKey: make(map[AnswerKey]int, len(answers)), byDecision: map[pr.DecisionID][]int{}}
	for _, a := range answers {
		l.Add(a)
	}
	return l
}

// Add keeps an answer without logging it.
func (l *answerList) Add(a Answer) {
	at := len(l.answers)
	l.answers, l.byKey[a.Key], l.byDecision[a.Decision] = append(l.answers, a), at, append(l.byDecision[a.Decision], at)
	if a.Verb != command.Approve || a.Decision == "" || a.Scope != nil {
		l.broad = append(l.broad, at)
	}
}

// Answers returns them all, in no order.
func (l *answerList) Answers() []Answer { return l.answers }

// Answer returns the answer with the key, or nil. The pointer holds until the next Add.
func (l *answerList) Answer(key AnswerKey) *Answer {
	if at, ok := l.byKey[key]; ok {
		return &l.answers[at]
	}
	return nil
}

// Origin returns what a person actually wrote for the answer to exist.
func (l *answerList) Origin(a Answer) Answer {
	if a.From == "" {
		return a
	}
	return *cmp.Or(l.Answer(a.From), &Answer{Withdrawn: true})
}

// Where returns the matching answers, oldest first.
func (l *answerList) Where(matches func(Answer) bool) []Answer {
	return oldestFirst(slices.DeleteFunc(slices.Clone(l.answers), func(a Answer) bool { return !matches(a) }))
}

// Broad is Where for the answers that can bear on more than one decision:
// blocks, approving reviews, break-glass and standing approvals.
func (l *answerList) Broad(matches func(Answer) bool) []Answer { return l.among(l.broad, matches) }

// AnswersTo returns the answers that name the id, oldest first.
func (l *answerList) AnswersTo(id pr.DecisionID) []Answer {
	return l.among(l.byDecision[id], func(Answer) bool { return true })
}

func (l *answerList) among(positions []int, matches func(Answer) bool) []Answer {
	var answers []Answer
	for _, at := range positions {
		if matches(l.answers[at]) {
			answers = append(answers, l.answers[at])
		}
	}
	return oldestFirst(answers)
}

// oldestFirst sorts in place. The store keeps no order, and one that varied would have the check written again.
func oldestFirst(answers []Answer) []Answer {
	slices.SortFunc(answers, func(a, b Answer) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Key, b.Key)) })
	return answers
}
