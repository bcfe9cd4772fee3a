package plan

import (
	"github.com/approval-gate/approval-gate/policy"
)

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
