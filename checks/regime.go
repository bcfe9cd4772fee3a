package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

// FaultPlace is which contract is at fault.
type FaultPlace string

// The places, each with its own way out.
const (
	FaultProposed     FaultPlace = "proposed"     // as this pull request would leave it
	FaultRepository   FaultPlace = "repository"   // on the default branch
	FaultOrganization FaultPlace = "organization" // in the .github repository
	FaultUnreadable   FaultPlace = "unreadable"   // the organization's floor is out of reach
)

// ContractFault is a contract that cannot be used.
type ContractFault struct {
	Place    FaultPlace       `json:"place"`
	Path     string           `json:"path"`
	Problems []policy.Problem `json:"problems,omitempty"`
}

// ContractFile is a contract as found: absent (zero), valid, or at fault.
type ContractFile struct {
	Blob     string
	Contract *policy.Contract
	Fault    *ContractFault
}

// ReadContract parses the text of the contract found at a place.
func ReadContract(place FaultPlace, path, blob string, text []byte) ContractFile {
	contract, problems := contractfile.Parse(text)
	if len(problems) > 0 {
		return ContractFile{Blob: blob, Fault: &ContractFault{Place: place, Path: path, Problems: problems}}
	}
	return ContractFile{Blob: blob, Contract: contract}
}

// Assessment are one contract, and what it makes of the pull request's files.
type Assessment struct {
	Contract *policy.Contract `json:"-"`
	// Blob is the contract's blob id; empty for the built-in default.
	Blob  string            `json:"blob"`
	Files []policy.FileRisk `json:"files"`
}

// Contracts is what a pull request is judged by.
type Contracts struct {
	// Assessment must all be met. There is at least one, and a floor comes last.
	Assessments []Assessment
	Floor       bool
	Preview     Preview
	Fault       *ContractFault
}

// ContractFiles are the two that can bear on a repository.
type ContractFiles struct {
	Own          ContractFile
	Organization ContractFile
}

// InForce picks the contracts that judge a change to these files. The Assessment
// still lack their Files: Assess supplies them, or a cache of its results.
func (c ContractFiles) InForce(files []policy.FileChange) Contracts {
	own, org := c.Own, c.Organization
	inForce := Contracts{Assessments: []Assessment{{Contract: contractfile.Default()}}, Fault: org.Fault}
	switch {
	case own.Contract != nil:
		inForce.Assessments[0] = own.terms()
	case own.Fault != nil:
		repairsOnly := len(files) > 0 && !slices.ContainsFunc(files, func(f policy.FileChange) bool {
			return slices.ContainsFunc(f.Paths(), func(path string) bool { return !isContractPath(path) })
		})
		if !repairsOnly {
			inForce.Fault = own.Fault
		}
	case org.enforces():
		return Contracts{Assessments: []Assessment{org.terms()}}
	case slices.ContainsFunc(files, func(f policy.FileChange) bool { return isContractPath(f.Path) }):
		// The first contract is gated under the default.
	case org.Contract != nil:
		inForce.Assessments[0] = org.terms()
	case org.Fault == nil:
		inForce.Preview = PreviewNoContract
	}

	observes := inForce.Assessments[0].Contract.Mode == policy.Observe
	switch {
	case org.enforces() && org.Contract.Floor && observes:
		inForce.Assessments, inForce.Floor = []Assessment{org.terms()}, true
	case org.enforces() && org.Contract.Floor:
		inForce.Assessments, inForce.Floor = append(inForce.Assessments, org.terms()), true
	case observes && inForce.Fault == nil:
		inForce.Preview = PreviewObserve
	}
	return inForce
}

// Assess picks the inForce for the changes and classifies them under it.
func (c ContractFiles) Assess(changes []policy.Change) Contracts {
	files := make([]policy.FileChange, len(changes))
	for i, change := range changes {
		files[i] = change.FileChange
	}
	inForce := c.InForce(files)
	for i, terms := range inForce.Assessments {
		inForce.Assessments[i].Files = risk.Assess(terms.Contract, changes)
	}
	return inForce
}

// Contract is the one that sets the language, labels and Slack channel.
func (r Contracts) Contract() *policy.Contract { return r.Assessments[0].Contract }

func (r Contracts) acceptsReviews() bool {
	return slices.ContainsFunc(r.Assessments, func(t Assessment) bool { return t.Contract.AcceptReviews })
}

// CheckName is the name under which a pull request into base is judged, so
// that green earned against one base is worth nothing on another.
func (r Contracts) CheckName(base, defaultBranch string) CheckName {
	var branches []string
	for _, terms := range r.Assessments {
		branches = append(branches, terms.Contract.Branches...)
	}
	switch {
	case r.Preview != "":
		return PreviewCheck
	case base == defaultBranch || slices.ContainsFunc(branches, func(p string) bool { return policy.MatchBranch(p, base) }):
		return GateCheck
	default:
		return GateCheck + CheckName(" ("+base+")")
	}
}

func (f ContractFile) terms() Assessment { return Assessment{Contract: f.Contract, Blob: f.Blob} }

func (f ContractFile) enforces() bool { return f.Contract != nil && f.Contract.Mode != policy.Observe }

func isContractPath(path string) bool { return slices.Contains(policy.ContractPaths(), path) }
