package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// judge stores a pull request as a webhook and the look after it would.
func judge(t *testing.T, tx *store.Tx, p store.Pull) {
	t.Helper()
	p.Judged = 1
	require.NoError(t, tx.WakePull(t.Context(), store.Cause{At: at(0)}, p.PullID))
	require.NoError(t, tx.SavePull(t.Context(), p, store.Output{}))
}

func open(number int, head pr.SHA) store.PullSummary {
	return store.PullSummary{PullID: pull(number), State: pr.Open, Head: head, Base: "main", EvaluatedAt: at(0)}
}

func numbers(keys []store.Key) []int {
	var found []int
	for _, key := range keys {
		found = append(found, key.Pull().Number)
	}
	return found
}

func TestALookAndAWebhookDoNotOverwriteEachOther(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx := t.Context()
		want := store.Pull{
			PullSummary: open(1, "a"), Judged: 1, Title: "日本語 'quoted'", Author: pr.Person{ID: 1 << 40, Login: "author"}, WatchesCI: true,
			Last: store.LastEvaluation{Memory: checks.Memory{Head: "a", Base: "main"}},
		}
		judge(t, tx, want)
		newer := store.Hint{Head: "c", UpdatedAt: at(time.Minute)}
		require.NoError(t, tx.SaveHint(ctx, pull(1), newer))
		require.NoError(t, tx.SaveHint(ctx, pull(1), store.Hint{Head: "b", UpdatedAt: at(0)}))
		require.NoError(t, tx.SetQueued(ctx, pull(1), true))
		require.NoError(t, tx.SaveIdlePull(ctx, pull(1), at(0)))
		withNUL := want
		withNUL.Title += "\x00"
		require.NoError(t, tx.SavePull(ctx, withNUL, store.Output{}))

		want.Hint, want.Webhooks, want.Queued = newer, 1, true
		assert.Equal(t, want, must(tx.Pull(ctx, pull(1))))
		assert.Equal(t, store.Pull{PullSummary: store.PullSummary{PullID: pull(2)}}, must(tx.Pull(ctx, pull(2))))
	})
}

func TestAChangeWakesThoseThatWatchItAndThoseBeingLookedAt(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, closed := t.Context(), open(4, "a")
		closed.State = pr.Closed
		judge(t, tx, store.Pull{PullSummary: open(1, "a"), WatchesCI: true})
		judge(t, tx, store.Pull{PullSummary: open(2, "a"), Rights: &store.Rights{}})
		judge(t, tx, store.Pull{PullSummary: open(3, "b"), WatchesCI: true})
		judge(t, tx, store.Pull{PullSummary: closed, WatchesCI: true, Rights: &store.Rights{}})
		require.NoError(t, tx.WakePull(ctx, store.Cause{At: at(0)}, pull(5)))
		require.NoError(t, tx.SaveHint(ctx, pull(5), store.Hint{Head: "a", Base: "release"}))

		assert.Equal(t, []int{1, 2, 5}, numbers(must(tx.OpenOnCommit(ctx, repository, "a"))))
		assert.Equal(t, []int{1, 5}, numbers(must(tx.WatchingCI(ctx, repository, "a"))))
		assert.Len(t, must(tx.AffectedBy(ctx, installation, 0, store.RightsChange{})), 2)
		assert.Empty(t, must(tx.AffectedBy(ctx, installation, repository+1, store.RightsChange{})))
		assert.Empty(t, must(tx.AffectedBy(ctx, installation+1, 0, store.RightsChange{})))
		assert.Len(t, must(tx.OpenPulls(ctx, repository, "main")), 3)
		assert.Len(t, must(tx.OpenPulls(ctx, repository, "release")), 1)
		assert.Len(t, must(tx.TrackedPulls(ctx, repository)), 4)
		assert.Equal(t, []store.Key{store.RepositoryKey(repository)}, must(tx.WithOpenPulls(ctx, installation, 0)))

		stale := map[int]bool{9: must(tx.Judged(ctx, repository, 9)).Stale}
		for _, judged := range must(tx.JudgedOnCommit(ctx, repository, "a")) {
			stale[judged.Number] = judged.Stale
		}
		assert.Equal(t, map[int]bool{1: false, 2: false, 4: false, 5: true, 9: true}, stale)
	})
}

func TestDeliveriesRepeatedOrOutOfOrderAddNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx := t.Context()
		push := pr.Push{Before: "a", After: "b", By: pr.Person{ID: 7, Login: "writer"}}
		for _, login := range []string{"first", "second"} {
			require.NoError(t, tx.AddSignal(ctx, pull(1), "assignees", answer.Signals{Assignees: pr.People{{Login: login}}}))
			require.NoError(t, tx.AddPush(ctx, pull(0), push, at(0)))
		}
		assert.Equal(t, pr.People{{Login: "first"}}, must(tx.Signals(ctx, pull(1))).Assignees)
		assert.Equal(t, []pr.Push{push}, must(tx.Pushes(ctx, pull(1), []pr.Commit{{SHA: "b"}})))
		assert.Empty(t, must(tx.Pushes(ctx, pull(1), nil)))
		assert.True(t, must(tx.PushedSince(ctx, at(-time.Second), shop(), push.Before, ".github")))
		assert.False(t, must(tx.PushedSince(ctx, at(-time.Second), shop(), "c", ".github")))

		later := store.BranchMove{Name: "main", Before: "b", After: "c", SeenAt: at(0)}
		require.NoError(t, tx.SaveBranchMove(ctx, repository, later))
		require.NoError(t, tx.SaveBranchMove(ctx, repository, store.BranchMove{Name: "main", Before: "a", After: "b", SeenAt: at(time.Second)}))
		assert.Equal(t, []store.BranchMove{later}, must(tx.BranchMoves(ctx, repository)))
		assert.True(t, must(tx.PushedSince(ctx, at(-time.Second), shop(), "c", shop().Name)))
		assert.False(t, must(tx.PushedSince(ctx, at(0), shop(), "c", shop().Name)))
		assert.False(t, must(tx.PushedSince(ctx, at(-time.Second), shop(), "c", ".github")))

		require.NoError(t, tx.DestroyGroup(ctx, store.Cause{At: at(0)}, repository, store.Group{Head: "g"}, false))
		require.NoError(t, tx.RequestGroup(ctx, store.Cause{At: at(0)}, repository, store.Group{Head: "g"}))
		assert.Empty(t, must(tx.Groups(ctx, repository)))
	})
}

func TestAMessageRevisedWhileItIsPostedStaysPending(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, post := t.Context(), pr.Post{CommentID: 1 << 40, At: at(0)}
		require.NoError(t, tx.Send(ctx, pull(1), store.Outgoing{Name: "z"}, store.Message{Comment: "asked"}))
		require.NoError(t, tx.Send(ctx, pull(1), store.Outgoing{Name: "a"}, store.Message{Label: "needs-decision"}))
		require.NoError(t, tx.Send(ctx, pull(1), store.Outgoing{Name: "z"}, store.Message{Comment: "approved"}))
		require.NoError(t, tx.MarkTried(ctx, pull(1), "z", 1, at(0)))
		require.NoError(t, tx.MarkPosted(ctx, pull(1), "z", post))
		require.NoError(t, tx.MarkPosted(ctx, pull(1), "z", pr.Post{CommentID: 5}))

		first := must(tx.Outbox(ctx, pull(1)))[0]
		assert.Equal(t, post, first.Post)
		assert.True(t, first.Pending())
		message, revision, err := tx.Message(ctx, pull(1), "z")
		require.NoError(t, err)
		assert.Equal(t, "approved", message.Comment)
		require.NoError(t, tx.MarkSent(ctx, pull(1), "z", revision))
		assert.False(t, must(tx.Outbox(ctx, pull(1)))[0].Pending())
	})
}

func TestAPullRequestSeesOnlyTheAnswersThatBearOnIt(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx, author := t.Context(), pr.Person{ID: 7, Login: "author"}
		bearing := []decision.Answer{
			{Key: "1", Pull: 1, Head: "old", Source: decision.SourceStanding, From: "2"},
			{Key: "2", Pull: 2, Head: "x", Scope: &decision.Scope{Author: author, Until: at(-day)}},
			{Key: "3", Pull: 3, Head: "a"},
			{Key: "4", Pull: 4, Head: "x", Scope: &decision.Scope{Author: author, Until: at(day)}},
		}
		for _, answer := range append(bearing,
			decision.Answer{Key: "5", Pull: 5, Head: "x", Scope: &decision.Scope{Author: author, Until: at(-day)}},
			decision.Answer{Key: "6", Pull: 6, Head: "x", Scope: &decision.Scope{Author: pr.Person{ID: 8}, Until: at(day)}},
		) {
			require.NoError(t, tx.SaveAnswer(ctx, repository, answer))
		}
		require.NoError(t, tx.SaveAnswer(ctx, repository+1, decision.Answer{Key: "7", Pull: 1, Head: "a"}))
		assert.Equal(t, bearing, must(tx.Answers(ctx, open(1, "a"), author)))
		assert.Equal(t, []int{1}, must(tx.Uses(ctx, repository, "2")))
	})
}

func TestAnIDCannotBeUsedTwice(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx := t.Context()
		decisions := []decision.Decision{{ID: "DQ-2026-999", Pull: 1}, {ID: "DQ-2026-1000", Pull: 1}}
		for _, decision := range decisions {
			require.NoError(t, tx.AddDecision(ctx, repository, decision))
		}
		assert.Equal(t, decisions, must(tx.Decisions(ctx, pull(1))))
		must(tx.SQL.Exec(`SAVEPOINT before`))
		require.Error(t, tx.AddDecision(ctx, repository, decision.Decision{ID: "DQ-2026-999", Pull: 2}))
		must(tx.SQL.Exec(`ROLLBACK TO before`))
		assert.NoError(t, tx.AddDecision(ctx, repository+1, decisions[0]), "ids are counted per repository")
	})
}

func TestPruningKeepsWhatOpenPullRequestsAndDoubtfulWritesNeed(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx := t.Context()
		judge(t, tx, store.Pull{PullSummary: open(1, "open")})
		for head, confirmed := range map[pr.SHA]time.Time{"open": at(0), "left": at(0), "in doubt": {}} {
			id := store.CheckID{Repository: repository, Head: head, Name: plan.GateCheck}
			require.NoError(t, tx.SavePublished(ctx, id, store.Published{Conclusion: verdict.Success, ConfirmedAt: confirmed}))
		}
		for number := range 2 {
			require.NoError(t, tx.SaveAnalysis(ctx, pull(number+1), store.Analysis{Program: "v1"}, at(0)))
		}
		require.NoError(t, tx.Prune(ctx, at(2*day)))
		assert.NotZero(t, must(tx.Analysis(ctx, pull(1))))
		assert.Zero(t, must(tx.Analysis(ctx, pull(2))))

		require.NoError(t, tx.Prune(ctx, at(31*day)))
		assert.Zero(t, must(tx.Analysis(ctx, pull(1))))
		for head, kept := range map[pr.SHA]verdict.Conclusion{"open": verdict.Success, "left": "", "in doubt": verdict.Success} {
			assert.Equal(t, kept, must(tx.Published(ctx, store.CheckID{Repository: repository, Head: head, Name: plan.GateCheck})).Conclusion, head)
		}
	})
}

func TestACommitStillDependsOnAPullRequestThatWasAskedAboutItAndLeft(t *testing.T) {
	onBoth(t, func(t *testing.T, tx *store.Tx) {
		ctx := t.Context()
		require.NoError(t, tx.AddDecision(ctx, repository, decision.Decision{ID: "DQ-2026-001", Pull: 1, Head: "old"}))
		for number := 1; number <= 2; number++ {
			require.NoError(t, tx.WakePull(ctx, store.Cause{At: at(0)}, pull(number)))
			require.NoError(t, tx.SavePull(ctx, store.Pull{PullSummary: store.PullSummary{PullID: pull(number), State: pr.Open, Head: "new"}}, store.Output{}))
		}
		judged := must(tx.JudgedOnCommit(ctx, repository, "old"))
		require.Len(t, judged, 1)
		assert.Equal(t, store.PullSummary{PullID: pull(1), State: pr.Open, Head: "new", Stale: true}, judged[0].PullSummary)
	})
}
