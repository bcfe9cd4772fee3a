package localgit

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/approval-gate/approval-gate/app/unidiff"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

// Request says what to load. With neither Diff nor Paths, the change is the
// branch together with the working tree.
type Request struct {
	Sources
	// Dir is any directory of the workspace; empty for the current one.
	Dir string
	// Diff is a unified diff; an empty one has no changes.
	Diff *string
	// Paths are files yet to be written, absolute or relative to Dir.
	Paths       []string
	Title, Body string
}

// Load reads the rules and the changes that a request names.
func Load(ctx context.Context, request Request) (checks.Snapshot, Governance, error) {
	w, err := Open(ctx, request.Dir)
	if err != nil {
		return checks.Snapshot{}, Governance{}, err
	}
	g, err := w.Governance(ctx, request.Sources)
	if err != nil {
		return checks.Snapshot{}, g, err
	}
	var changes []policy.Change
	var fault *checks.ContractFault
	switch {
	case request.Diff != nil:
		if changes, err = unidiff.Parse(*request.Diff); err != nil {
			err = fmt.Errorf("read the diff: %w", err)
		}
		fault, _ = proposedFault(changes, createdText) // createdText cannot fail
	case len(request.Paths) > 0:
		changes, err = w.Planned(ctx, request.Paths)
	default:
		if changes, err = w.workingChanges(ctx, g.Base); err == nil {
			fault, err = proposedFault(changes, func(c policy.Change) ([]byte, error) { return readDocument(filepath.Join(w.Root, c.Path)) })
		}
	}
	if err != nil {
		return checks.Snapshot{}, g, err
	}
	snapshot := g.Snapshot(changes, request.Title, request.Body)
	snapshot.Diff.InvalidContract = fault
	return snapshot, g, nil
}

// proposedFault returns what would be wrong with a contract that the changes write.
func proposedFault(changes []policy.Change, read func(policy.Change) ([]byte, error)) (*checks.ContractFault, error) {
	for _, change := range changes {
		if change.Operation == policy.Delete || !slices.Contains(policy.ContractPaths(), change.Path) {
			continue
		}
		text, err := read(change)
		if fault := checks.ReadContract(checks.FaultProposed, change.Path, "", text).Fault; err != nil || fault != nil {
			return fault, err
		}
	}
	return nil, nil
}

// createdText is the text of a file that a diff creates. Of any other it shows only parts.
func createdText(change policy.Change) ([]byte, error) {
	var text []byte
	if change.Operation == policy.Create && len(change.Hunks) == 1 {
		for _, line := range change.Hunks[0] {
			text = append(append(text, line.Text...), '\n')
		}
	}
	return text, nil
}
