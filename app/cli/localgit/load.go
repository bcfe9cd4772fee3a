package localgit

import (
	"context"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/unidiff"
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

// Loaded is a change, with the rules that judge it.
type Loaded struct {
	Rules    Governance
	Changes  []policy.Change
	Snapshot checks.Snapshot
}

// Load reads the rules and the changes that a request names.
func Load(ctx context.Context, request Request) (Loaded, error) {
	g, err := ReadGovernance(ctx, request.Dir, request.Sources)
	if err != nil {
		return Loaded{}, err
	}
	w := g.Workspace
	var changes []policy.Change
	var fault *plan.Fault
	switch {
	case request.Diff != nil:
		if changes, err = unidiff.Parse(*request.Diff); err != nil {
			return Loaded{}, fmt.Errorf("read the diff: %w", err)
		}
		fault, err = plan.ProposedFault(changes, func(c policy.Change) ([]byte, error) { return g.patched(ctx, c) })
	case len(request.Paths) > 0:
		changes, err = w.Planned(ctx, request.Paths)
	default:
		if changes, err = w.workingChanges(ctx, g.Base); err == nil {
			fault, err = plan.ProposedFault(changes, func(c policy.Change) ([]byte, error) { return w.readDraft(ctx, c.Path) })
		}
	}
	if err != nil {
		return Loaded{}, err
	}
	g = g.without(changes, request.Sources)
	if err := w.ReadBefore(ctx, changes, g.InForce()); err != nil {
		return Loaded{}, err
	}
	snapshot := g.Snapshot(changes, request.Title, request.Body)
	snapshot.Diff.InvalidContract = fault
	return Loaded{g, changes, snapshot}, nil
}

// without drops what the working tree supplied and the changes themselves add: a
// pull request is not judged by its own contract or CODEOWNERS, even the first.
func (g Governance) without(changes []policy.Change, sources Sources) Governance {
	added := func(d Document) bool {
		return g.Base.Commit != "" && d.Revision == "" && slices.ContainsFunc(changes, func(c policy.Change) bool {
			return c.Path == d.Path && (c.Operation == policy.Create || c.OldPath != "")
		})
	}
	if sources.Policy == "" && added(g.ContractFile) {
		g.ContractFile, g.Contract = Document{}, plan.ContractFile{}
	}
	if sources.Codeowners == "" && added(g.CodeownersFile) {
		g.CodeownersFile, g.Codeowners = Document{}, nil
	}
	return g
}

// patched returns a contract as a diff leaves it, or nothing if the text that
// the diff starts from is neither in git, nor the contract in force, nor in the diff.
func (g Governance) patched(ctx context.Context, change policy.Change) ([]byte, error) {
	if change.Operation == policy.Create {
		return []byte(unidiff.WholeText(change)), nil
	}
	inGit, err := g.Workspace.objects(ctx, contractfile.MaxBytes, change.OldBlob)
	for _, original := range [][]byte{inGit[change.OldBlob].content, g.ContractFile.Text} {
		if text, fits := unidiff.Apply(string(original), change.Hunks); fits && original != nil {
			return []byte(text), err
		}
	}
	return []byte(unidiff.WholeText(change)), err
}
