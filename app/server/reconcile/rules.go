package reconcile

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/policy/codeowners"
)

// triesAtRules is about eight seconds of tries, after which each pull request reads the rules for itself.
const triesAtRules = 4

// checkRules wakes the pull requests that a change to a branch's contract or CODEOWNERS
// can affect, which it works out from what is stored. Greens wait until it has finished.
func (j *job) checkRules(ctx context.Context) error {
	j.green = true
	check := j.checkDefaultBranch
	if j.lease.Subject != "" {
		check = j.checkOtherBranch
	}
	err := check(ctx)
	unreadable := j.lease.Failures >= triesAtRules || errors.Is(err, github.ErrNotFound)
	if err == nil || !unreadable || isRateLimit(err) || errors.Is(err, errLagging) || errors.Is(err, github.ErrGone) {
		return err
	}
	zerolog.Ctx(ctx).Warn().Err(err).Msg("the rules cannot be read, so every pull request is read instead")
	return j.updatePulls(ctx, func(store.PullSummary) (store.Rules, error) { return store.Rules{}, nil })
}

func (j *job) checkDefaultBranch(ctx context.Context) error {
	if !j.repo.Surveyed() {
		// The first survey has to tell idle pull requests from others before any is judged.
		if err := j.surveyRepository(ctx); err != nil {
			return err
		}
	}
	rules, err := j.github.ReadRules(ctx, "")
	if err != nil {
		return err
	}
	if err := j.checkTip(ctx, rules.DefaultBranch, rules.DefaultTip); err != nil {
		return err
	}
	contracts, err := j.readContracts(ctx, rules.Governance, rules.DefaultBranch)
	if err != nil {
		return err
	}
	return j.updatePulls(ctx, func(pull store.PullSummary) (now store.Rules, err error) {
		now = pull.Rules
		now.Files = digestFiles(rules.Governance, pull.Base, rules.DefaultBranch)
		if now.Files == pull.Rules.Files {
			return now, nil
		}
		if now.Contracts = contracts.digest; now.Contracts == pull.Rules.Contracts && pull.Base == rules.DefaultBranch {
			now.Owners, err = j.ownersNow(ctx, pull, rules.Governance.Codeowners)
		}
		return now, err
	})
}

func (j *job) checkOtherBranch(ctx context.Context) error {
	branch, err := j.github.ReadBranchOwners(ctx, j.lease.Subject)
	if err != nil {
		return err
	}
	if err := j.checkTip(ctx, j.lease.Subject, branch.Tip); err != nil {
		return err
	}
	return j.updatePulls(ctx, func(pull store.PullSummary) (now store.Rules, err error) {
		if now = pull.Rules; now.OwnersTip != branch.Tip {
			now.OwnersTip = branch.Tip
			now.Owners, err = j.ownersNow(ctx, pull, branch.Codeowners)
		}
		return now, err
	})
}

// updatePulls asks for the present rules of each open pull request that the job covers.
// It stores them where they mean what the old ones did, and wakes the other pull requests.
func (j *job) updatePulls(ctx context.Context, rulesNow func(store.PullSummary) (store.Rules, error)) error {
	pulls, err := j.DB.OpenPulls(ctx, j.repo.ID, j.lease.Subject)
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
	return j.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.WakePulls(ctx, j.lease.Cause, affected); err != nil {
			return err
		}
		return tx.UpdateRules(ctx, unaffected)
	})
}

// ownersNow digests who owns a pull request's stored files under a CODEOWNERS. It is empty if they are not stored.
func (j *job) ownersNow(ctx context.Context, pull store.PullSummary, blob *github.Blob) (string, error) {
	file, err := j.readCodeowners(ctx, blob)
	if err != nil {
		return "", err
	}
	analysis, err := j.DB.Analysis(ctx, pull.PullID)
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
