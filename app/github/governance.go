package github

import (
	"strings"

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

type blobNode struct {
	OID         string
	ByteSize    int
	IsBinary    bool
	IsTruncated bool
	Text        *string
}

const (
	blobFields     = "... on Blob { oid byteSize }"
	blobTextFields = "... on Blob { oid byteSize isBinary isTruncated text }"
)

// wholeText returns the blob's bytes, or nil if GraphQL cut or re-encoded them.
func (b blobNode) wholeText() []byte {
	if b.Text == nil || b.IsTruncated || len(*b.Text) != b.ByteSize {
		return nil
	}
	return []byte(*b.Text)
}

// fileSearch looks for a file in several places, of which the first wins.
type fileSearch struct {
	paths []string
	nodes []blobNode
}

func (q *query) addSearch(repository *field, revision string, paths []string, withText bool) fileSearch {
	selection := blobFields
	if withText {
		selection = blobTextFields
	}
	search := fileSearch{paths: paths, nodes: make([]blobNode, len(paths))}
	for i, path := range paths {
		q.addObject(repository, revision+":"+path, selection, &search.nodes[i])
	}
	return search
}

func (s fileSearch) found() *Blob {
	for i, node := range s.nodes {
		if node.OID != "" {
			return &Blob{Path: s.paths[i], OID: node.OID, Size: node.ByteSize, Text: node.wholeText()}
		}
	}
	return nil
}

// organizationSearch looks for the contract in an account's .github repository.
type organizationSearch struct {
	repository *field
	contract   fileSearch
}

func (q *query) addOrganizationSearch(owner string, withText bool) organizationSearch {
	repository := q.addRepository(owner, OrganizationRepository, "", nil)
	return organizationSearch{repository, q.addSearch(repository, "HEAD", policy.ContractPaths(), withText)}
}

// governanceSearch looks for the governing files on a repository's default branch.
type governanceSearch struct {
	organization         organizationSearch
	contract, codeowners fileSearch
}

func (q *query) addGovernanceSearch(repository *field, organization organizationSearch, withText bool) governanceSearch {
	return governanceSearch{
		organization: organization,
		contract:     q.addSearch(repository, "HEAD", policy.ContractPaths(), withText),
		codeowners:   q.addSearch(repository, "HEAD", policy.CodeownersPaths(), withText),
	}
}

func (s governanceSearch) found(repositoryName string) (Governance, error) {
	governance := Governance{Contract: s.contract.found(), Codeowners: s.codeowners.found(), OrgReachable: true}
	switch organization := s.organization.repository; {
	case strings.EqualFold(repositoryName, OrganizationRepository):
	case organization.answered:
		governance.OrgContract = s.organization.contract.found()
	case organization.failed:
		governance.OrgReachable = false
	default:
		return Governance{}, incomplete("the " + OrganizationRepository + " repository")
	}
	return governance, nil
}
