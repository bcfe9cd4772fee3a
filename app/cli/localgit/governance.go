package localgit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/packet"
)

// Sources say where the rules come from. The zero value means as on the server.
type Sources struct {
	// Base is the branch to merge into; empty for the default branch.
	Base string
	// Policy and Codeowners name files to use instead of the repository's.
	Policy     string
	Codeowners string
}

// Document is a file that governs changes. Its Path is empty if there is none.
type Document struct {
	Path string
	// Revision is where it was read; empty for a file on disk.
	Revision string
	Text     []byte
}

// String says which file this is, such as "approval.yml on origin/main".
func (d Document) String() string {
	if d.Revision == "" {
		return d.Path
	}
	return d.Path + " on " + d.Revision
}

// Governance is what a change in a workspace is judged by.
type Governance struct {
	Workspace *Workspace
	Base      Revision
	// Contract is zero if there is none, and has a Fault if it is invalid.
	Contract   plan.ContractFile
	Codeowners *codeowners.File

	ContractFile, CodeownersFile, TemplateFile Document
}

// InForce returns the contract, or the built-in default where there is no valid one.
func (g Governance) InForce() *policy.Contract {
	if g.Contract.Contract == nil {
		return contractfile.Default()
	}
	return g.Contract.Contract
}

// ReadGovernance reads the rules of a directory's workspace from the base, so that a branch
// cannot change what it is judged by. What the base lacks comes from the working tree.
func ReadGovernance(ctx context.Context, dir string, sources Sources) (Governance, error) {
	w, err := Open(ctx, dir)
	if err != nil {
		return Governance{}, err
	}
	found, err := w.findBases(ctx, sources.Base)
	if err != nil {
		return Governance{Workspace: w}, err
	}
	return w.governanceAt(ctx, found, sources)
}

// ReadDraftGovernance reads the rules as they stand in the working tree.
func ReadDraftGovernance(ctx context.Context, dir string, sources Sources) (Governance, error) {
	w, err := Open(ctx, dir)
	if err != nil {
		return Governance{}, err
	}
	return w.governanceAt(ctx, bases{}, sources)
}

func (w *Workspace) governanceAt(ctx context.Context, at bases, sources Sources) (Governance, error) {
	contracts, owners, templates := policy.ContractPaths(), policy.CodeownersPaths(), policy.TemplatePaths()
	committed, err := w.objects(ctx, codeowners.MaxBytes, slices.Concat(at.contract.names(contracts), at.base.names(owners), at.contract.names(templates))...)
	read := func(named string, revision Revision, paths []string) Document {
		for i, name := range revision.names(paths) {
			if text := committed[name].content; text != nil && named == "" {
				return Document{paths[i], revision.Name, text}
			}
		}
		document, diskErr := w.readFromDisk(ctx, named, paths)
		err = cmp.Or(err, diskErr)
		return document
	}
	g := Governance{
		Workspace: w, Base: at.base,
		ContractFile:   read(sources.Policy, at.contract, contracts),
		CodeownersFile: read(sources.Codeowners, at.base, owners),
		TemplateFile:   read("", at.contract, templates),
	}
	if g.ContractFile.Path != "" {
		g.Contract = plan.ReadContract(plan.FaultRepository, g.ContractFile.Path, "", g.ContractFile.Text)
	}
	if g.CodeownersFile.Path != "" {
		g.Codeowners = codeowners.Parse(g.CodeownersFile.Text)
	}
	return g, err
}

// readFromDisk reads the named file, or else the first of the usual paths that is a file.
func (w *Workspace) readFromDisk(ctx context.Context, named string, paths []string) (Document, error) {
	if named != "" {
		text, err := readDocument(w.absolute(named))
		return Document{Path: named, Text: text}, err
	}
	for _, path := range paths {
		text, err := w.readDraft(ctx, path)
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR) {
			return Document{Path: path, Text: text}, err
		}
	}
	return Document{}, nil
}

// readDraft reads a file of the working tree as git would store it, which for a symbolic link is its target's name.
func (w *Workspace) readDraft(ctx context.Context, path string) ([]byte, error) {
	if target, err := os.Readlink(filepath.Join(w.Root, path)); err == nil {
		return []byte(target), nil
	}
	text, err := readDocument(filepath.Join(w.Root, path))
	if errors.Is(err, fs.ErrNotExist) {
		return w.ReadLeftOut(ctx, path)
	}
	return text, err
}

// ReadLeftOut reads from the index a file that a sparse checkout leaves out. Any other does not exist.
func (w *Workspace) ReadLeftOut(ctx context.Context, path string) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(filepath.Dir(w.index), "info", "sparse-checkout")); err != nil || !w.IsRepository() {
		return nil, fs.ErrNotExist
	}
	if listed, err := run(w.git(ctx, "ls-files", "-t", "--", path)); listed != "S "+path {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	found, err := w.objects(ctx, codeowners.MaxBytes, ":"+path)
	return found[":"+path].content, err
}

// readDocument reads enough of a file for its parser to see that it is too large.
func readDocument(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, codeowners.MaxBytes+1))
}

// Snapshot puts changes and a description before these rules, ready for checks.Forecast.
func (g Governance) Snapshot(changes []policy.Change, title, body string) checks.Snapshot {
	// A pull request always has a title, which can stand as its summary.
	summary := cmp.Or(title, "Local changes")
	return checks.Snapshot{
		Pull:          pr.Pull{Title: title, Body: body, State: pr.Open, Base: g.Base.Branch()},
		DefaultBranch: g.Base.Branch(),
		Contracts:     plan.ContractFiles{Own: g.Contract}.Assess(changes),
		Codeowners:    g.Codeowners,
		Packet:        packet.Parse(summary, body, string(g.TemplateFile.Text)),
		// Git does not know whose account will push this.
		Diff: plan.Diff{Commits: []pr.Commit{{}}},
	}
}
