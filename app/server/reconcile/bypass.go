package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// activityAppears is how long GitHub's activity gets to list a push, before the merged pull requests alone decide.
const activityAppears = 15 * time.Second

// recordPushes writes each direct push to a gated branch into the ledger as a bypass.
func (j *job) recordPushes(ctx context.Context) error {
	if err := j.checkReserve(ctx, onGitHub(j.repo), true); err != nil {
		return err
	}
	branch := j.lease.Subject
	known, err := j.DB.GatedPushes(ctx, j.repo.ID, branch)
	if err != nil {
		return err
	}
	moves, err := j.github.BranchMoves(ctx, branch)
	if err != nil {
		return err
	}
	var merges []pr.SHA
	var mergesRead bool
	for _, push := range j.unsettledPushes(known, moves) {
		at := slices.IndexFunc(moves, func(m github.BranchMove) bool { return m.Before == push.Before && m.After == push.After })
		if appears := push.SeenAt.Add(activityAppears); at < 0 && j.Now().Before(appears) {
			j.repeatBy(j.nextTry(push.SeenAt))
			continue
		}
		direct := at < 0 || !moves[at].Merge
		// A pull request that was merged with git is listed as a push too.
		if direct && !mergesRead {
			if merges, err = j.github.MergeCommits(ctx, branch); err != nil && !j.unavailable(err) {
				return err
			}
			mergesRead = err == nil
		}
		if at < 0 && !mergesRead {
			zerolog.Ctx(ctx).Warn().Err(err).Str("commit", string(push.After)).Msg("cannot tell a direct push from a merge, so it is not recorded")
			direct = false
		}
		if err := j.settlePush(ctx, push, direct && (push.Forced || !slices.Contains(merges, push.After))); err != nil {
			return err
		}
	}
	return nil
}

// unsettledPushes returns, oldest first, the pushes that a webhook told of, and those since gating began whose webhook was lost.
func (j *job) unsettledPushes(known []store.GatedPush, moves []github.BranchMove) []store.GatedPush {
	var pushes []store.GatedPush
	for _, move := range slices.Backward(moves) {
		at := slices.IndexFunc(known, func(p store.GatedPush) bool { return p.Before == move.Before && p.After == move.After })
		switch {
		case at >= 0:
			known[at].At = move.At
		case !move.Merge && j.repo.Surveyed() && move.At.After(j.repo.WatchedSince) && j.Now().Sub(move.At) < store.PushesKept:
			pushes = append(pushes, store.GatedPush{Before: move.Before, After: move.After, At: move.At, By: move.By, Forced: move.Forced, SeenAt: j.Now()})
		}
	}
	pushes = append(pushes, slices.DeleteFunc(known, func(p store.GatedPush) bool { return !p.Pending })...)
	slices.SortStableFunc(pushes, func(a, b store.GatedPush) int { return a.At.Compare(b.At) })
	return pushes
}

// settlePush records that a push was dealt with, together with its ledger entry if it went round the gate.
func (j *job) settlePush(ctx context.Context, push store.GatedPush, direct bool) error {
	var entries []ledger.Entry
	if direct {
		contracts, gated, err := j.contractsBefore(ctx, push)
		if err != nil {
			return err
		}
		if gated {
			entries = []ledger.Entry{{
				At: push.At, RecordedAt: j.now(), RepositoryID: j.repo.ID, Repository: j.repo.FullName(), Base: j.lease.Subject,
				Before: push.Before, Forced: push.Forced, Title: push.Title, Contracts: contracts,
				Event: decision.Event{Kind: decision.EventBypassed, Head: push.After, Actor: push.By},
			}}
		}
	}
	push.Pending = false
	return j.writeLeased(ctx, func(tx *store.Tx) error {
		if err := tx.SaveGatedPush(ctx, j.repo.ID, j.lease.Subject, push); err != nil {
			return err
		}
		_, err := ledger.Append(ctx, tx.SQL, entries)
		return err
	})
}

// contractsBefore returns the blob ids of the contracts that the push found in force, and whether they gated its branch.
// The push itself may have changed or removed the repository's own.
func (j *job) contractsBefore(ctx context.Context, push store.GatedPush) (blobs []string, gated bool, err error) {
	rules, err := j.github.ReadRules(ctx, push.Before)
	if j.unavailable(err) {
		kept, err := j.DB.Contract(ctx, j.repo.ID)
		return nil, kept.Blob != "", err
	}
	if err != nil {
		return nil, false, err
	}
	contracts, err := j.readContracts(ctx, rules.Governance, rules.DefaultBranch)
	if err == nil && j.lease.Subject == rules.DefaultBranch {
		var earlier parsedContract
		earlier, err = j.parseContract(ctx, plan.FaultRepository, rules.EarlierContract, j.github.Blob)
		contracts.Own = earlier.ContractFile
	}
	inForce := contracts.InForce(nil)
	return blobsOf(inForce.Assessments), inForce.CheckName(j.lease.Subject, rules.DefaultBranch) == plan.GateCheck, err
}

func blobsOf(assessments []plan.Assessment) []string {
	var blobs []string
	for _, assessment := range assessments {
		if assessment.Blob != "" {
			blobs = append(blobs, assessment.Blob)
		}
	}
	return blobs
}

// findLostPushes wakes recordPushes if a survey shows a tip of the default branch that no webhook told of.
func (r *reconciler) findLostPushes(ctx context.Context, survey github.Survey) error {
	repository, branch := survey.Repo.ID, survey.DefaultBranch
	known, watched, err := r.DB.KnowsTip(ctx, repository, branch, survey.DefaultTip)
	if err != nil || known {
		return err
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SaveGatedPush(ctx, repository, branch, store.GatedPush{After: survey.DefaultTip, SeenAt: r.Now()}); err != nil || !watched {
			return err
		}
		return tx.Wake(ctx, store.Cause{At: r.Now(), Priority: store.PriorityBulk}, store.PushKey(repository, branch))
	})
}
