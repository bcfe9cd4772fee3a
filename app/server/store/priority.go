package store

import (
	"cmp"
	"time"
)

// Priority says how urgent work is. Lower goes first.
type Priority int

// The priorities.
const (
	// PriorityObjection is for a rejection or a withdrawal.
	PriorityObjection Priority = iota - 1
	// PriorityEvent is for what happened on one pull request.
	PriorityEvent
	// PriorityBulkGreen is for a change that reaches many pull requests, where it may take a green away.
	PriorityBulkGreen
	// PriorityBulk is for the rest of such a change, and for sweeps.
	PriorityBulk
)

// Queue is one of River's queues. Each has workers of its own, so none can hold up another.
type Queue struct {
	Name    string
	Workers int
}

// Checks and the work that greens wait for go first, then pull requests, and comments and records last.
var riverPriorities = map[Kind]int{KindCheck: 1, KindRepository: 1, KindOutbox: 4, KindPush: 4}

// QueueOf returns the queue for work of a kind, and River's priority within it.
// A kind that waits for a service other than GitHub gets a queue of its own here.
func QueueOf(kind Kind, priority Priority) (queue Queue, riverPriority int) {
	riverPriority = cmp.Or(riverPriorities[kind], 2)
	switch {
	case kind == KindSlack:
		return Queue{"slack", 8}, 1
	case kind == KindReviewer:
		return Queue{"reviewer", 16}, 1
	case priority == PriorityObjection && kind != KindOutbox:
		return Queue{"objections", 16}, riverPriority
	case priority <= PriorityEvent:
		return Queue{"events", 80}, riverPriority
	case priority == PriorityBulk && kind == KindPull:
		riverPriority = 3
	}
	return Queue{"bulk", 16}, riverPriority
}

// River starts jobs of one priority in the order of their times. Work that is to
// start now is dated in the past, which leaves room to space a large batch out.
const (
	backdating   = time.Hour
	batchSpacing = 100 * time.Millisecond
)

// placeInQueue returns the time for the nth job of a batch. A second batch, such
// as another installation's, then takes turns with the first and does not wait behind it.
func placeInQueue(cause Cause, n int) time.Time {
	return cause.At.Add(min(time.Duration(n)*batchSpacing-backdating, 0))
}
