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
	Base Revision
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

// Governance reads the rules from the base, so that a branch cannot change what it
// is judged by. What the base lacks comes from the working tree.
func (w *Workspace) Governance(ctx context.Context, sources Sources) (Governance, error) {
	found, err := w.findBases(ctx, sources.Base)
	if err != nil {
		return Governance{}, err
	}
	return w.governanceAt(ctx, found, sources)
}

// DraftGovernance reads the rules as they stand in the working tree.
func (w *Workspace) DraftGovernance(ctx context.Context, sources Sources) (Governance, error) {
	return w.governanceAt(ctx, bases{}, sources)
}

func (w *Workspace) governanceAt(ctx context.Context, at bases, sources Sources) (Governance, error) {
	g := Governance{Base: at.base}
	wanted := []wantedDocument{
		{&g.ContractFile, sources.Policy, at.contract, policy.ContractPaths()},
		{&g.CodeownersFile, sources.Codeowners, at.base, policy.CodeownersPaths()},
		{&g.TemplateFile, "", at.contract, policy.TemplatePaths()},
	}
	if err := w.readCommitted(ctx, wanted); err != nil {
		return g, err
	}
	for _, want := range wanted {
		if err := w.readFromDisk(ctx, want); err != nil {
			return g, err
		}
	}
	if g.ContractFile.Path != "" {
		g.Contract = plan.ReadContract(plan.FaultRepository, g.ContractFile.Path, "", g.ContractFile.Text)
	}
	if g.CodeownersFile.Path != "" {
		g.Codeowners = codeowners.Parse(g.CodeownersFile.Text)
	}
	return g, nil
}

// wantedDocument is a Document to fill from a named file, or else from the first of its usual paths.
type wantedDocument struct {
	*Document
	named    string
	revision Revision
	paths    []string
}

func (w *Workspace) readCommitted(ctx context.Context, wanted []wantedDocument) error {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(want wantedDocument) bool { return want.named != "" || want.revision.Commit == "" })
	var names []string
	for _, want := range wanted {
		for _, path := range want.paths {
			names = append(names, want.revision.Commit+":"+path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	objects, err := w.objects(ctx, codeowners.MaxBytes, names...)
	for _, want := range wanted {
		if i := slices.IndexFunc(objects[:len(want.paths)], func(o object) bool { return o.kind == "blob" }); i >= 0 {
			*want.Document = Document{want.paths[i], want.revision.Name, objects[i].content}
		}
		objects = objects[len(want.paths):]
	}
	return err
}

func (w *Workspace) readFromDisk(ctx context.Context, want wantedDocument) (err error) {
	if want.named != "" {
		want.Path = want.named
		want.Text, err = readDocument(w.absolute(want.named))
		return err
	}
	for _, path := range want.paths {
		if want.Path != "" {
			break
		}
		text, err := w.readDraft(ctx, path)
		switch {
		case err == nil:
			want.Path, want.Text = path, text
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.EISDIR):
			return err
		}
	}
	return nil
}

// readDraft reads a file of the working tree as git would store it, which for a symbolic
// link is its target's name. One that a sparse checkout leaves out comes from the index.
func (w *Workspace) readDraft(ctx context.Context, path string) ([]byte, error) {
	if target, err := os.Readlink(filepath.Join(w.Root, path)); err == nil {
		return []byte(target), nil
	}
	text, err := readDocument(filepath.Join(w.Root, path))
	if !errors.Is(err, fs.ErrNotExist) || !w.isSparse() {
		return text, err
	}
	if listed, listErr := run(w.git(ctx, "ls-files", "-t", "--", path)); listed != "S "+path {
		return nil, cmp.Or(listErr, err)
	}
	found, err := w.objects(ctx, codeowners.MaxBytes, ":"+path)
	return found[0].content, err
}

func (w *Workspace) isSparse() bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(w.index), "info", "sparse-checkout"))
	return w.IsRepository() && err == nil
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
