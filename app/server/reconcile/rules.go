package reconcile

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/queue"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/policy/codeowners"
)

// triesAtRules is about eight seconds of tries, after which each pull request reads the rules for itself.
const triesAtRules = 4

// checkRules wakes the pull requests that a change to a branch's contract or CODEOWNERS
// can affect, which it works out from what is stored. Greens wait until it has finished.
func (r *reconciler) checkRules(ctx context.Context, j *job) (queue.Result, error) {
	j.green = true
	check := r.checkDefaultBranch
	if j.lease.Subject != "" {
		check = r.checkOtherBranch
	}
	err := check(ctx, j)
	if errors.Is(err, errLagging) {
		return queue.Result{Due: r.nextTry(j.lease.At)}, nil
	}
	_, limited := errors.AsType[*github.RateLimitError](err)
	if err == nil || limited || errors.Is(err, github.ErrGone) || (j.lease.Failures < triesAtRules && !errors.Is(err, github.ErrNotFound)) {
		return queue.Result{}, err
	}
	zerolog.Ctx(ctx).Warn().Err(err).Msg("the rules cannot be read, so every pull request is read instead")
	return queue.Result{}, r.updatePulls(ctx, j, func(store.PullSummary) (store.Rules, error) { return store.Rules{}, nil })
}

func (r *reconciler) checkDefaultBranch(ctx context.Context, j *job) error {
	if !j.repo.Surveyed() {
		// The first survey has to tell idle pull requests from others before any is judged.
		if err := r.surveyRepository(ctx, j); err != nil {
			return err
		}
	}
	rules, err := j.github.ReadRules(ctx, "")
	if err != nil {
		return err
	}
	if err := r.checkTip(ctx, j, rules.DefaultBranch, rules.DefaultTip); err != nil {
		return err
	}
	contracts, err := r.readContracts(ctx, j, rules.Governance, rules.DefaultBranch)
	if err != nil {
		return err
	}
	return r.updatePulls(ctx, j, func(pull store.PullSummary) (now store.Rules, err error) {
		now = pull.Rules
		now.Files = digestFiles(rules.Governance, pull.Base, rules.DefaultBranch)
		if now.Files == pull.Rules.Files {
			return now, nil
		}
		if now.Contracts = contracts.digest; now.Contracts == pull.Rules.Contracts && pull.Base == rules.DefaultBranch {
			now.Owners, err = r.ownersNow(ctx, j, pull, rules.Governance.Codeowners)
		}
		return now, err
	})
}

func (r *reconciler) checkOtherBranch(ctx context.Context, j *job) error {
	branch, err := j.github.ReadBranchOwners(ctx, j.lease.Subject)
	if err != nil {
		return err
	}
	if err := r.checkTip(ctx, j, j.lease.Subject, branch.Tip); err != nil {
		return err
	}
	return r.updatePulls(ctx, j, func(pull store.PullSummary) (now store.Rules, err error) {
		if now = pull.Rules; now.OwnersTip != branch.Tip {
			now.OwnersTip = branch.Tip
			now.Owners, err = r.ownersNow(ctx, j, pull, branch.Codeowners)
		}
		return now, err
	})
}

// updatePulls asks for the present rules of each open pull request that the job covers.
// It stores them where they mean what the old ones did, and wakes the other pull requests.
func (r *reconciler) updatePulls(ctx context.Context, j *job, rulesNow func(store.PullSummary) (store.Rules, error)) error {
	pulls, err := r.DB.OpenPulls(ctx, j.repo.ID, j.lease.Subject)
	if err != nil {
		return err
	}
	var affected, unaffected []store.PullSummary
	for _, pull := range pulls {
		now, err := rulesNow(pull)
		switch was := pull.Rules; {
		case err != nil:
			return err
		case now == was && was.Files != "":
		// One that is being evaluated may have read the old rules, and may have other files by now.
		case pull.Stale || was.Owners == "" || now.Owners != was.Owners || now.Contracts != was.Contracts:
			affected = append(affected, pull)
		default:
			pull.Rules = now
			unaffected = append(unaffected, pull)
		}
	}
	return r.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.WakePulls(ctx, j.lease.Cause, affected); err != nil {
			return err
		}
		return tx.UpdateRules(ctx, unaffected)
	})
}

// ownersNow digests who owns a pull request's stored files under a CODEOWNERS. It is empty if they are not stored.
func (r *reconciler) ownersNow(ctx context.Context, j *job, pull store.PullSummary, blob *github.Blob) (string, error) {
	file, err := r.readCodeowners(ctx, j, blob)
	if err != nil {
		return "", err
	}
	analysis, err := r.DB.Analysis(ctx, pull.PullID)
	if err != nil || analysis.Head != pull.Head {
		return "", err
	}
	return digestOwners(file, analysis), nil
}

// digestOwners digests who owns each file of a pull request.
func digestOwners(file *codeowners.File, analysis store.Analysis) string {
	if len(analysis.Assessments) == 0 {
		return ""
	}
	parts := []string{strconv.FormatBool(file == nil)}
	for _, changed := range analysis.Assessments[0].Files {
		for _, path := range changed.Paths() {
			parts = append(parts, fmt.Sprint(file.Owners(path)))
		}
	}
	return store.Digest(parts...)
}

// digestFiles digests the ids of the governing files that a survey can see for a pull request into base.
func digestFiles(g github.Governance, base, defaultBranch string) string {
	if base != defaultBranch {
		g.Codeowners = nil // they are that branch's, whose tip is compared instead
	}
	parts := []string{defaultBranch, strconv.FormatBool(g.OrgReachable)}
	for _, blob := range []*github.Blob{g.Contract, g.OrgContract, g.Codeowners} {
		if blob == nil {
			blob = &github.Blob{}
		}
		parts = append(parts, blob.OID)
	}
	return store.Digest(parts...)
}
