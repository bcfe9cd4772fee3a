package checks_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/packet"
)

// story takes one pull request through looks, as the server would.
type story struct {
	t        testing.TB
	snapshot checks.Snapshot
	history  checks.History
	now      time.Time
}

const anAsk = "summary: s\nquestion: q?\noptions: [a, b]\nfiles: [src/cart.go]\nrollback_plan: Revert the commit."

func owner() pr.Person { return pr.Person{ID: 2, Login: "security-owner"} }

func newStory(t testing.TB, contract, owners string, paths ...string) *story {
	t.Helper()
	var changes []policy.Change
	for _, path := range paths {
		changes = append(changes, policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Planned})
	}
	own := plan.ReadContract(plan.FaultRepository, "approval.yml", "blob", []byte(contract))
	require.Nil(t, own.Fault)
	return &story{t: t, now: time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC), snapshot: checks.Snapshot{
		Pull:          pr.Pull{Number: 1, Author: pr.Person{ID: 1, Login: "author"}, State: pr.Open, Head: "aaaaaaaa", Base: "main"},
		DefaultBranch: "main", Contracts: plan.ContractFiles{Own: own}.Assess(changes), Codeowners: codeowners.Parse([]byte(owners)),
		Packet: packet.Parse("A change", "## Test plan\ngo test\n## Rollback plan\nRevert the commit.\n## Alternatives\nLeave it.", ""),
		Facts:  pr.Facts{Access: map[policy.Owner]pr.Access{"@security-owner": pr.Write}, Comments: map[pr.CommentRef]*pr.Comment{}},
	}}
}

// look evaluates twice, and requires the same result from inputs left as they were.
func (s *story) look() checks.Result {
	s.t.Helper()
	s.now = s.now.Add(time.Hour)
	s.snapshot.Nonce = fmt.Sprint(s.now.Unix())
	before := s.inputs()
	result := checks.Evaluate(s.snapshot, s.history, s.now)
	checks.Forecast(s.snapshot)
	checks.Expect(s.history, s.snapshot.Signals)
	checks.Objects(s.history, s.snapshot.Signals)
	require.Equal(s.t, before, s.inputs())
	require.Equal(s.t, result, checks.Evaluate(s.snapshot, s.history, s.now))

	if result.Wanted.None() {
		s.history = result.History
	}
	for _, notice := range result.Notices {
		if _, posted := s.history.Posts[notice.Marker]; !posted {
			comment := s.write(pr.Comment{Own: true, Body: notice.Marker.HTML()})
			s.history.Posts[notice.Marker] = pr.Post{CommentID: comment.Ref.ID, At: comment.CreatedAt}
		}
	}
	return result
}

// inputs spells out all that Evaluate is given.
func (s *story) inputs() string {
	history, err := json.Marshal(s.history)
	require.NoError(s.t, err)
	return fmt.Sprintf("%s %+v %+v", history, s.snapshot, *s.snapshot.Contracts.Contract())
}

func (s *story) write(comment pr.Comment) pr.Comment {
	thread := &s.snapshot.Thread
	comment.Ref, comment.CreatedAt = pr.CommentRef{Kind: pr.IssueComment, ID: int64(len(thread.Comments) + 1)}, s.now
	thread.Comments = append(thread.Comments, comment)
	s.snapshot.Facts.Comments[comment.Ref] = &comment
	return comment
}

func (s *story) say(body string) { s.sayAs(owner(), body) }

func (s *story) sayAs(author pr.Person, body string) {
	submission, _ := command.Read(s.write(pr.Comment{Author: author, Body: body}))
	submission.Received = s.now
	s.snapshot.Signals.Submissions = append(s.snapshot.Signals.Submissions, submission)
}

func TestEvaluateLeavesItsInputsAlone(t *testing.T) {
	t.Parallel()
	const contract = "carry_over: true\nstanding_approvals: {max: 7d}\nbreak_glass: ['@security-owner']\nstrikes: {in_a_row: 3}"
	s := newStory(t, contract, "* @security-owner", "src/auth/token.go", "src/cart.go")
	require.Equal(t, pr.NeedsApproval, s.look().Verdict.Outcome)
	for _, step := range []struct {
		says   string
		pushes pr.SHA
		want   pr.Outcome
	}{
		{says: "/approve DQ-2026-001\n/approve DQ-2026-002 --for 7d\n/approve", want: pr.Approved},
		{pushes: "bbbbbbbb", want: pr.Approved},
		{says: "/revoke DQ-2026-001", want: pr.NeedsApproval},
		{says: "/reject DQ-2026-003", want: pr.Rejected},
		{says: "/reopen\n/ask\n" + anAsk, want: pr.NeedsApproval},
		{says: "/break-glass bbbbbbb outage", want: pr.BrokeGlass},
		{pushes: "cccccccc", want: pr.NeedsApproval},
	} {
		s.snapshot.Facts.Writers = &pr.Writers{}
		if step.pushes != "" {
			s.snapshot.Pull.Head = step.pushes
		}
		s.say(step.says)
		require.Equal(t, step.want, s.look().Verdict.Outcome, step)
	}
}

func TestAFactThatIsNotReadGrantsNothing(t *testing.T) {
	t.Parallel()
	s := newStory(t, "version: 1", "* @security-owner", "src/auth/token.go")
	s.look()
	s.say("/approve DQ-2026-001")
	access := s.snapshot.Facts.Access
	s.snapshot.Facts.Access = nil
	require.Equal(t, checks.Result{Wanted: pr.Wanted{Access: []policy.Owner{"@security-owner"}}}, s.look())
	s.snapshot.Facts.Access = access
	require.Equal(t, verdict.Success, s.look().Verdict.Conclusion())
}

func TestAnObjectionDoesNotWaitForReadsToCatchUp(t *testing.T) {
	t.Parallel()
	s := newStory(t, "version: 1", "* @security-owner", "src/auth/token.go", "src/cart.go")
	s.look()
	s.say("/approve DQ-2026-001\n/reject DQ-2026-002")
	unseen := &s.snapshot.Signals.Submissions[0]
	unseen.Received, s.snapshot.Facts.Comments[unseen.Ref] = s.now.Add(time.Hour), nil
	result := s.look()
	require.Equal(t, pr.Rejected, result.Verdict.Outcome)
	require.Equal(t, decision.StatusWaiting, result.Verdict.Decisions[0].Status)
}

// BenchmarkEvaluate asks as many sets of owners as there are files, and has one range approve them all.
func BenchmarkEvaluate(b *testing.B) {
	for _, files := range []int{300, 3000} {
		var paths []string
		var codeowners []byte
		for i := range files {
			paths = append(paths, fmt.Sprintf("src/%d/main.go", i))
			codeowners = fmt.Appendf(codeowners, "/src/%d/ @security-owner owner%d@example.com\n", i, i)
		}
		s := newStory(b, "version: 1", string(codeowners), paths...)
		measure := func(name string, snapshot checks.Snapshot, want pr.Outcome) {
			b.Run(fmt.Sprint(files, " ", name), func(b *testing.B) {
				for b.Loop() {
					require.Equal(b, want, checks.Evaluate(snapshot, s.history, s.now).Verdict.Outcome)
				}
			})
		}
		s.look()
		pushed := s.snapshot
		pushed.Pull.Head = "bbbbbbbb"
		measure("pushed", pushed, pr.NeedsApproval)
		s.say(fmt.Sprint("/approve DQ-2026-001..", files))
		measure("approving", s.snapshot, pr.Approved)
		s.look()
		measure("approved", s.snapshot, pr.Approved)
	}
}
