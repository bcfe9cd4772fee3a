package github

import (
	"context"
	"fmt"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Rules are the files that govern pull requests into the default branch, without their text.
type Rules struct {
	DefaultBranch string
	DefaultTip    pr.SHA
	Governance    Governance
	// EarlierContract is the repository's own contract at the commit that was asked for.
	EarlierContract *Blob
}

// ReadRules reads the rules in one query, however many pull requests are open. earlier may be empty.
func (c *Client) ReadRules(ctx context.Context, earlier pr.SHA) (Rules, error) {
	return attempt(ctx, c, "read the contract and CODEOWNERS", func() (Rules, error) {
		var branch refNode
		var earlierContract fileSearch
		q := c.newQuery("Rules")
		q.repository.add("defaultBranchRef", "name target { oid }", &branch)
		search := q.addGovernanceSearch(q.repository, q.addOrganizationSearch(c.repo().Owner, false), false)
		if earlier != "" {
			earlierContract = q.addSearch(q.repository, string(earlier), policy.ContractPaths(), false)
		}
		if err := c.run(ctx, q); err != nil {
			return Rules{}, err
		}
		governance, err := search.found(q.node.Name)
		return Rules{branch.Name, pr.SHA(branch.Target.OID), governance, earlierContract.found()}, err
	})
}

// BranchOwners is a branch's tip, and its CODEOWNERS without the text; nil if it has none.
type BranchOwners struct {
	Tip        pr.SHA
	Codeowners *Blob
}

// ReadBranchOwners reads the CODEOWNERS of a branch other than the default. A missing branch is ErrNotFound.
func (c *Client) ReadBranchOwners(ctx context.Context, branch string) (BranchOwners, error) {
	return attempt(ctx, c, "read the CODEOWNERS of "+branch, func() (found BranchOwners, err error) {
		if found.Tip, err = c.branchTip(ctx, branch); isMissing(err) {
			return found, fmt.Errorf("%w: %w", ErrNotFound, err)
		}
		if err == nil {
			found.Codeowners, err = c.codeownersAt(ctx, found.Tip, false, true)
		}
		return found, err
	})
}
