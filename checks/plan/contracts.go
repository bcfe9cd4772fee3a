package plan

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

// CheckName is the name of one of the App's check runs.
type CheckName string

// The names. A pull request into another branch gets "approval-gate (BASE)".
const (
	GateCheck    CheckName = "approval-gate"
	PreviewCheck CheckName = "approval-gate preview"
)

// Preview is why the App only says what would happen.
type Preview string

// The reasons for a preview.
const (
	PreviewNoContract Preview = "no_contract"
	PreviewObserve    Preview = "observe"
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

// Fault is a contract that cannot be used.
type Fault struct {
	Place    FaultPlace       `json:"place"`
	Path     string           `json:"path"`
	Problems []policy.Problem `json:"problems,omitempty"`
}

// ContractFile is a contract as found: absent (zero), valid, or at fault.
type ContractFile struct {
	Blob     string
	Contract *policy.Contract
	Fault    *Fault
}

// ReadContract parses the text of the contract found at a place.
func ReadContract(place FaultPlace, path, blob string, text []byte) ContractFile {
	contract, problems := contractfile.Parse(text)
	if len(problems) > 0 {
		return ContractFile{Blob: blob, Fault: &Fault{Place: place, Path: path, Problems: problems}}
	}
	return ContractFile{Blob: blob, Contract: contract}
}

// ProposedFault returns what would be wrong with a contract that the changes write.
// It calls read for a changed contract's new text.
func ProposedFault(changes []policy.Change, read func(policy.Change) ([]byte, error)) (*Fault, error) {
	for _, change := range changes {
		if change.Operation == policy.Delete || !isContractPath(change.Path) {
			continue
		}
		text, err := read(change)
		if err != nil {
			return nil, err
		}
		if fault := ReadContract(FaultProposed, change.Path, "", text).Fault; fault != nil {
			return fault, nil
		}
	}
	return nil, nil
}

// Assessment is one contract, and what it makes of the pull request's files.
type Assessment struct {
	Contract *policy.Contract `json:"-"`
	// Blob is the contract's blob id; empty for the built-in default.
	Blob  string            `json:"blob"`
	Files []policy.FileRisk `json:"files"`
}

// Contracts are those that a pull request is judged by.
type Contracts struct {
	// Assessments must all be met. There is at least one, and a floor comes last.
	Assessments []Assessment
	Floor       bool
	Preview     Preview
	Fault       *Fault
}

// ContractFiles are the two that can apply to a repository.
type ContractFiles struct {
	Own          ContractFile
	Organization ContractFile
}

// InForce picks the contracts that judge a change to these files. The Assessments
// still lack their Files: Assess supplies them, or a cache of its results.
func (c ContractFiles) InForce(files []policy.FileChange) Contracts {
	own, org := c.Own, c.Organization
	inForce := Contracts{Assessments: []Assessment{{Contract: contractfile.Default()}}, Fault: org.Fault}
	switch {
	case own.Contract != nil:
		inForce.Assessments[0] = own.assessment()
	case own.Fault != nil:
		repairsOnly := len(files) > 0 && !slices.ContainsFunc(files, func(f policy.FileChange) bool {
			return slices.ContainsFunc(f.Paths(), func(path string) bool { return !isContractPath(path) })
		})
		if !repairsOnly {
			inForce.Fault = own.Fault
		}
	case org.enforces():
		return Contracts{Assessments: []Assessment{org.assessment()}}
	case slices.ContainsFunc(files, func(f policy.FileChange) bool { return isContractPath(f.Path) }):
		// The first contract is gated under the default.
	case org.Contract != nil:
		inForce.Assessments[0] = org.assessment()
	case org.Fault == nil:
		inForce.Preview = PreviewNoContract
	}

	observes := inForce.Assessments[0].Contract.Mode == policy.Observe
	switch {
	case org.enforces() && org.Contract.Floor && observes:
		inForce.Assessments, inForce.Floor = []Assessment{org.assessment()}, true
	case org.enforces() && org.Contract.Floor:
		inForce.Assessments, inForce.Floor = append(inForce.Assessments, org.assessment()), true
	case observes && inForce.Fault == nil:
		inForce.Preview = PreviewObserve
	}
	return inForce
}

// Assess picks the contracts for the changes and classifies them under them.
func (c ContractFiles) Assess(changes []policy.Change) Contracts {
	files := make([]policy.FileChange, len(changes))
	for i, change := range changes {
		files[i] = change.FileChange
	}
	inForce := c.InForce(files)
	for i, assessment := range inForce.Assessments {
		inForce.Assessments[i].Files = risk.Assess(assessment.Contract, changes)
	}
	return inForce
}

// Contract is the one that sets the language, labels and Slack channel.
func (c Contracts) Contract() *policy.Contract { return c.Assessments[0].Contract }

// AcceptReviews reports whether any of them lets a review answer a decision.
func (c Contracts) AcceptReviews() bool {
	return slices.ContainsFunc(c.Assessments, func(a Assessment) bool { return a.Contract.AcceptReviews })
}

// CheckName is the name under which a pull request into base is judged, so
// that green earned against one base is worth nothing on another.
func (c Contracts) CheckName(base, defaultBranch string) CheckName {
	var branches []string
	for _, assessment := range c.Assessments {
		branches = append(branches, assessment.Contract.Branches...)
	}
	switch {
	case c.Preview != "":
		return PreviewCheck
	case base == defaultBranch || slices.ContainsFunc(branches, func(p string) bool { return policy.MatchBranch(p, base) }):
		return GateCheck
	default:
		return BranchCheck(base)
	}
}

// BranchCheck is the check's name on a branch that is not the default and that no contract lists.
func BranchCheck(branch string) CheckName { return GateCheck + CheckName(" ("+branch+")") }

// IsBranchCheck reports whether the name is the BranchCheck of some branch.
func (n CheckName) IsBranchCheck() bool { return strings.HasPrefix(string(n), string(GateCheck)+" (") }

func (f ContractFile) assessment() Assessment { return Assessment{Contract: f.Contract, Blob: f.Blob} }

func (f ContractFile) enforces() bool { return f.Contract != nil && f.Contract.Mode != policy.Observe }

func isContractPath(path string) bool { return slices.Contains(policy.ContractPaths(), path) }
