package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// ErrConflict is returned when two branches changed the same lines.
var ErrConflict = errors.New("the branches conflict")

// FileChange is one entry of a diff, as GitHub lists it.
type FileChange struct {
	Path         string
	PreviousPath string // set for a rename
	Status       string
	Additions    int
	Deletions    int
	Patch        string // hunks only; empty where GitHub leaves it out

	before, after entry
}

// Content returns the file as it is after the change.
func (c *FileChange) Content() string { return c.after.content }

// Compare returns the three-dot diff of two branches or commits, if both exist.
func (r *Repository) Compare(base, head string) (changes []FileChange, found bool) {
	defer r.g.lock()()
	from, to := r.resolve(base), r.resolve(head)
	if from == nil || to == nil {
		return nil, false
	}
	return slices.Clone(r.diff(from, to)), true
}

// changedFiles lists the paths at which two trees differ, skipping what they share.
func changedFiles(prefix string, before, after entry) []FileChange {
	if before.same(after) {
		return nil
	}
	var changes []FileChange
	file := func(e entry) entry { return choose(e.isTree(), entry{}, e) }
	if !file(before).same(file(after)) {
		changes = append(changes, FileChange{Path: strings.TrimSuffix(prefix, "/"), before: file(before), after: file(after)})
	}
	for name, child := range after.children {
		if old := before.children[name]; !old.same(child) {
			changes = append(changes, changedFiles(prefix+name+"/", old, child)...)
		}
	}
	for name, child := range before.children {
		if !after.children[name].exists() {
			changes = append(changes, changedFiles(prefix+name+"/", child, entry{})...)
		}
	}
	return changes
}

// diff returns the three-dot diff: from the merge base to head.
func (r *Repository) diff(base, head *commit) []FileChange {
	mergeBase, _ := divergence(base, head)
	key := [2]string{mergeBase.tree.oid, head.tree.oid}
	if changes, known := r.objects.diffs[key]; known {
		return changes
	}
	quirks := r.g.quirks
	found := changedFiles("", mergeBase.tree, head.tree)
	slices.SortFunc(found, func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) })
	var changes []FileChange
	for _, change := range pairRenames(found) {
		if quirks.TypeChangeIsTwo && change.status() == "changed" {
			changes = append(changes, FileChange{Path: change.Path, before: change.before})
			change.before = entry{}
		}
		changes = append(changes, change)
	}
	for i := range changes {
		changes[i].Status = changes[i].status()
		if quirks.PatchesPerDiffLimit == 0 || i < quirks.PatchesPerDiffLimit {
			changes[i].writePatch(quirks.PatchLineLimit)
		}
	}
	r.objects.diffs[key] = changes
	return changes
}

func (c *FileChange) status() string {
	switch {
	case c.PreviousPath != "":
		return "renamed"
	case !c.before.exists():
		return "added"
	case !c.after.exists():
		return "removed"
	case c.before.mode[:2] != c.after.mode[:2]:
		return "changed"
	default:
		return "modified"
	}
}

func (c *FileChange) writePatch(lineLimit int) {
	if c.before.oid == c.after.oid || c.before.binary() || c.after.binary() {
		return
	}
	const byteLimit = 500_000
	patch := unidiff.Between([]byte(c.before.content), []byte(c.after.content))
	c.Additions, c.Deletions = strings.Count(patch, "\n+"), strings.Count(patch, "\n-")
	if c.Additions+c.Deletions <= lineLimit && len(patch) <= byteLimit {
		c.Patch = patch
	}
}

// pairRenames joins a removal and an addition of the same content. Like git it also
// joins similar content, unless there are too many pairs to try.
func pairRenames(changes []FileChange) []FileChange {
	const pairLimit = 10_000
	removed := filter(changes, func(c FileChange) bool { return !c.after.exists() && c.before.content != "" })
	moved := map[string]bool{}
	pair := func(alike func(before, after entry) bool) {
		for i := range changes {
			for j := 0; j < len(removed) && !changes[i].before.exists(); j++ {
				if source := &removed[j]; alike(source.before, changes[i].after) && !moved[source.Path] {
					changes[i].PreviousPath, changes[i].before, moved[source.Path] = source.Path, source.before, true
				}
			}
		}
	}
	pair(func(before, after entry) bool { return before.oid == after.oid })
	if len(removed)*len(changes) <= pairLimit {
		pair(isSimilar)
	}
	return filter(changes, func(c FileChange) bool { return !moved[c.Path] })
}

func isSimilar(before, after entry) bool {
	unmatched, shared := map[string]int{}, 0
	for line := range strings.Lines(before.content) {
		unmatched[line]++
	}
	for line := range strings.Lines(after.content) {
		if unmatched[line]--; unmatched[line] >= 0 {
			shared += len(line)
		}
	}
	return 2*shared >= max(len(before.content), len(after.content))
}

// combine returns the edit that brings what theirs changed since the merge base into ours.
func (r *Repository) combine(ours, theirs *commit) (Edit, error) {
	mergeBase, _ := divergence(ours, theirs)
	files := map[string]entry{}
	for _, change := range changedFiles("", mergeBase.tree, theirs.tree) {
		files[change.Path] = change.after
		mine := ours.tree.at(change.Path)
		if mine.same(change.before) || mine.same(change.after) {
			continue
		}
		merged, clean := unidiff.Apply(mine.content, withOneLineOfContext(must(unidiff.HunksBetween(change.before.content, change.after.content))))
		if !clean || !change.before.exists() || mine.mode != change.after.mode {
			return nil, fmt.Errorf("%w in %s", ErrConflict, change.Path)
		}
		files[change.Path] = r.objects.blob(mine.mode, merged)
	}
	return editFunc(func(d *draft) { d.files = files }), nil
}

// withOneLineOfContext makes hunks conflict as in git: only with a change to their own or the next lines.
func withOneLineOfContext(hunks []policy.Hunk) []policy.Hunk {
	for i, hunk := range hunks {
		for hunk[0].Kind == policy.Context && hunk[1].Kind == policy.Context {
			hunk = hunk[1:]
		}
		for hunk[len(hunk)-1].Kind == policy.Context && hunk[len(hunk)-2].Kind == policy.Context {
			hunk = hunk[:len(hunk)-1]
		}
		hunks[i] = hunk
	}
	return hunks
}

func (r *Repository) mergeCommit(who *Account, ours, theirs *commit, message string, extra ...Edit) (*commit, error) {
	combined, err := r.combine(ours, theirs)
	if err != nil {
		return nil, err
	}
	return r.commit(who, []*commit{ours, theirs}, append([]Edit{combined, Message(message)}, extra...)), nil
}
