package checks

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// Result is what follows from one evaluation.
type Result struct {
	// Wanted, unless it is None, names facts to read before evaluating again.
	// The rest of the Result is then zero, and never passes.
	Wanted pr.Wanted
	// Consulted names all the facts that the result rests on.
	Consulted pr.Wanted

	Verdict   verdict.Verdict
	History   History
	Events    []decision.Event
	Notices   []notice.Notice
	Reactions []pr.CommentRef
	// ReviewRequests are the people and teams newly asked, whom GitHub does not ask itself.
	ReviewRequests []policy.Owner
	// AskReviewer is a request to store, and to evaluate again with.
	AskReviewer *opinion.Request

	// NextLook is when time alone may change the verdict; zero for never.
	NextLook time.Time
	// WatchesCI and WatchesRights say which outside changes may alter it.
	WatchesCI     bool
	WatchesRights bool
	// RestsOn are the other pull requests whose standing approvals it uses.
	RestsOn []int
}

// Evaluate judges a pull request. The same inputs give the same Result.
func Evaluate(s Snapshot, h History, now time.Time) Result {
	h.Memory = h.Memory.follow(s, now)
	m, comments := &h.Memory, pr.NewComments(s.Thread, s.Facts)

	// What is there: the people behind the change, and the App's own comments.
	people := authors.Find(s.authorsInput(), m.Record)
	posted := notice.FindPosted(s.Thread, h.Posts, m.noticeMemory, now)
	queue := posted.WithPosts(h.queue())

	// What the contracts ask. Decisions that ask something else end.
	asked := h.planInput(s, people.Authors, queue, now)
	before := s.context(asked)
	queue = decision.Refresh(before, queue, posted.Restored)

	// What people have said since.
	answers := answer.Apply(answer.Input{
		Context: before, Signals: s.Signals, Comments: comments, HeadSince: m.HeadSince, Delayed: posted.Delayed(), Restored: posted.Restored,
	}, queue, m.answerMemory)

	// What is asked now, and where each decision stands.
	c := h.replan(s, before, asked, answers)
	queue = decision.OpenPlanned(c, answers.Queue)
	m.verdictMemory, queue = verdict.RecordMerge(c, queue, verdict.Merge{Green: s.MergedGreen, JudgedHead: m.Head, Random: s.Random}, m.verdictMemory)
	queue = decision.Settle(c, queue)

	// The verdict, and what to post.
	v := s.verdict(c, queue, asked)
	var outcomeEvents []decision.Event
	m.verdictMemory, outcomeEvents = verdict.Record(c, queue, v, m.verdictMemory)
	written := notice.Write(notice.Input{
		Context: c, Posted: posted, Queue: queue, Verdict: v, Replies: answers.Replies, Comments: comments, Edits: s.Signals.Edits, Nonce: s.Nonce,
	})

	// A stage takes a fact that is absent for "no", so nothing stands until all were present.
	grounds := c.Grounds(queue)
	consulted := pr.Join(people.Uses, before.Plan.Uses, c.Plan.Uses, answers.Uses, grounds.Uses, written.Uses)
	if wanted := s.Facts.Lacking(consulted); !wanted.None() {
		return Result{Wanted: wanted}
	}
	m.Record, m.CIWait, m.decisionMemory, m.answerMemory, m.noticeMemory = people.Record, c.Plan.Wait, queue.Memory, answers.Memory, written.Memory
	h.Decisions, h.Answers, h.LastNumber, h.Posts = queue.Decisions, queue.Answers(), queue.LastNumber, posted.Posts
	return Result{
		Consulted: consulted, AskReviewer: c.Plan.Reviewer.Request, Verdict: v, History: h, Events: slices.Concat(queue.Events, outcomeEvents),
		Notices: written.Notices, Reactions: answers.Reactions, ReviewRequests: written.ReviewRequests,
		NextLook:  pr.Soonest(now, c.Plan.NextLook, answers.NextLook, grounds.NextLook, written.NextLook),
		WatchesCI: c.Plan.Uses.CI, WatchesRights: grounds.WatchesRights || len(c.Plan.Uses.Memberships)+len(c.Plan.Uses.Access) > 0, RestsOn: grounds.RestsOn,
	}
}
