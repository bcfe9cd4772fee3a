package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/plan"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

// examineContracts returns the contracts under which an ordinary pull request would be judged.
func (e *examination) examineContracts(ctx context.Context, survey github.Survey) (plan.Contracts, error) {
	own, err := e.readContract(ctx, e.client.Blob, plan.FaultRepository, "", survey.Governance.Contract)
	if err != nil {
		return plan.Contracts{}, err
	}
	organization, err := e.readContract(ctx, e.client.OrgBlob, plan.FaultOrganization, survey.Repo.Owner+"/.github/", survey.Governance.OrgContract)
	if err != nil {
		return plan.Contracts{}, err
	}

	inForce := plan.ContractFiles{Own: own.ContractFile, Organization: organization.ContractFile}.InForce(nil)
	switch {
	case inForce.Fault != nil:
	case inForce.Preview == plan.PreviewNoContract:
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.ContractMissing, Subject: survey.DefaultBranch})
	case inForce.Preview != "":
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.ContractObserving, Subject: cmp.Or(own.path, organization.path)})
	default:
		var paths []string
		for _, assessment := range inForce.Assessments {
			if assessment.Contract == own.Contract {
				paths = append(paths, own.path)
			} else {
				paths = append(paths, organization.path)
			}
		}
		e.addNamed(findings.Fine, findings.ContractEnforced, paths)
	}
	return inForce, nil
}

// contract is a contract file, and its path as the report shows it.
type contract struct {
	plan.ContractFile

	path string
}

type blobReader func(ctx context.Context, oid string) ([]byte, error)

func (e *examination) readContract(ctx context.Context, read blobReader, place plan.FaultPlace, prefix string, blob *github.Blob) (contract, error) {
	if blob == nil {
		return contract{}, nil
	}
	text, err := read(ctx, blob.OID)
	if err != nil {
		return contract{}, err
	}
	found := contract{plan.ReadContract(place, blob.Path, blob.OID, text), prefix + blob.Path}
	if found.Fault != nil {
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.ContractInvalid, Subject: found.path, Problems: found.Fault.Problems})
	}
	return found, nil
}

// examineLabels says nothing if the labels cannot be read, since no verdict depends on them.
func (e *examination) examineLabels(ctx context.Context) {
	if present, err := e.client.Labels(ctx); err == nil {
		e.addNamed(findings.Warning, findings.LabelsMissing, slices.DeleteFunc([]string{github.LabelWaiting, github.LabelApproved}, func(wanted string) bool {
			return slices.ContainsFunc(present, func(name string) bool { return strings.EqualFold(name, wanted) })
		}))
	}
}
