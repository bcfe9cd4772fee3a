package github

import (
	"context"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// OrganizationRepository holds an account's defaults for all its repositories.
const OrganizationRepository = ".github"

// Blob is one of the files that govern a repository.
type Blob struct {
	Path, OID string
	Size      int
	// Text is nil unless it was asked for and came whole. [Client.Blob] and [Client.OrgBlob] read the rest.
	Text []byte
}

// Governance is the files that govern a pull request. Nil means that there is none.
type Governance struct {
	Contract, OrgContract, Codeowners, Template *Blob
	// OrgReachable is false if the account has no .github repository, or hides it from the App.
	OrgReachable bool
}

// Rules are a repository's default branch, and the governing files that were read at its tip.
type Rules struct {
	DefaultBranch string
	DefaultTip    pr.SHA
	Governance    Governance
}

// addFile looks for a file in several places, of which the first wins.
func (q *query) addFile(repository *field, revision string, paths []string, withText bool, into **Blob) {
	selection := "... on Blob { oid byteSize }"
	if withText {
		selection = blobTextFields
	}
	for _, path := range paths {
		var node blobNode
		q.addObject(repository, revision+":"+path, selection, &node).then = func() {
			if *into == nil && node.OID != "" {
				*into = &Blob{Path: path, OID: node.OID, Size: node.ByteSize, Text: node.wholeText()}
			}
		}
	}
}

// addRules reads the default branch, and the contract and CODEOWNERS on it.
func (q *query) addRules(repository *field, withText bool, into *Rules) {
	var branch refNode
	repository.add("defaultBranchRef", refFields, &branch).then = func() { into.DefaultBranch, into.DefaultTip = branch.Name, branch.Target.OID }
	q.addFile(repository, "HEAD", policy.ContractPaths(), withText, &into.Governance.Contract)
	q.addFile(repository, "HEAD", policy.CodeownersPaths(), withText, &into.Governance.Codeowners)
}

// organizationContract is the contract in an account's .github repository.
type organizationContract struct {
	repository *field
	blob       *Blob
}

func (q *query) addOrganizationContract(owner string, withText bool) *organizationContract {
	found := &organizationContract{repository: q.addRepository(owner, OrganizationRepository, "", nil)}
	q.addFile(found.repository, "HEAD", policy.ContractPaths(), withText, &found.blob)
	return found
}

// addTo completes the governance of one of the account's repositories.
func (o *organizationContract) addTo(governance *Governance, repositoryName string) error {
	switch {
	case strings.EqualFold(repositoryName, OrganizationRepository):
		governance.OrgReachable = true
	case o.repository.answered:
		governance.OrgReachable, governance.OrgContract = true, o.blob
	case o.repository.failure == nil:
		return incomplete("the " + OrganizationRepository + " repository")
	}
	return nil
}

// RulesRead is the rules without their text, and the repository's own contract at an earlier commit.
type RulesRead struct {
	Rules

	EarlierContract *Blob
}

// ReadRules reads the rules in one query, however many pull requests are open. earlier may be empty.
func (c *Client) ReadRules(ctx context.Context, earlier pr.SHA) (RulesRead, error) {
	return attempt(ctx, c, "read the contract and CODEOWNERS", func() (read RulesRead, err error) {
		q := c.newQuery("Rules")
		q.addRules(q.repository, false, &read.Rules)
		organization := q.addOrganizationContract(q.asked.Owner, false)
		if earlier != "" {
			q.addFile(q.repository, string(earlier), policy.ContractPaths(), false, &read.EarlierContract)
		}
		if err = c.run(ctx, q); err == nil {
			err = organization.addTo(&read.Governance, q.node.Name)
		}
		return read, err
	})
}
