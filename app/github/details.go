package github

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Details is a finished diff, and the facts that were read along with it.
type Details struct {
	// Changes are sorted by path.
	Changes []policy.Change
	// Incomplete is set when no read could list every file.
	Incomplete bool
	// Facts lack wanted reviews if the comparison named no pull request.
	Facts pr.Facts
}

// Details finishes a comparison: blob ids, modes and hunks for every file. It
// takes at most one round, and more only where GitHub left out a patch.
func (c *Client) Details(ctx context.Context, comparison *Comparison, wanted pr.Wanted) (Details, error) {
	details, err := attempt(ctx, c, "read the diff of "+comparison.query.Head.Short(), func() (Details, error) {
		both, facts, err := c.readSides(ctx, comparison, wanted)
		if err != nil {
			return Details{}, err
		}
		listed, err := c.listedFiles(ctx, comparison, both)
		if err != nil {
			return Details{}, err
		}
		files := pairFiles(both, listed)
		if err := c.fillContent(ctx, files); err != nil {
			return Details{}, err
		}
		changes := convert(files, func(file *changedFile) policy.Change { return file.Change })
		return Details{Changes: changes, Incomplete: comparison.incomplete || both.incomplete, Facts: facts}, nil
	})
	return details, staleIfMissing(err)
}

// readSides reads both versions of each changed file, with the facts in the same round.
func (c *Client) readSides(ctx context.Context, comparison *Comparison, wanted pr.Wanted) (both sides, facts pr.Facts, err error) {
	subject, walk := Subject{Pull: comparison.query.Pull, Head: comparison.query.Head}, c.newTreeWalk(comparison)
	if comparison.listedAll && !walk.needsNoCall() {
		listings := newDirectories(comparison)
		facts, err = c.readFacts(ctx, subject, wanted, listings.queries(c)...)
		if err != nil || listings.fillSides() {
			return listings.both, facts, err
		}
		both, err = walk.run(ctx)
		return both, facts, err
	}
	group, ctx := NewGroup(ctx)
	if comparison.MergeBase != "" {
		readInto(group, &both, func() (sides, error) { return walk.run(ctx) })
	}
	readInto(group, &facts, func() (pr.Facts, error) { return c.readFacts(ctx, subject, wanted) })
	err = group.Wait()
	return both, facts, err
}

// listedFiles returns what GitHub's lists say of each path: renames, counts and patches.
func (c *Client) listedFiles(ctx context.Context, comparison *Comparison, both sides) (map[string]restFile, error) {
	pages := comparison.pullPages
	if len(comparison.files) >= maxComparedFiles {
		var err error
		if pages, err = c.morePullPages(ctx, comparison.query.Pull, pages, mostFiles(both, pages)); err != nil {
			return nil, err
		}
	}
	listed := make(map[string]restFile, len(both.after))
	for _, file := range slices.Concat(slices.Concat(pages...), comparison.files) {
		blob := file.change().NewBlob
		if after, changed := both.after[file.Path]; changed && blob != "" && blob != after.blob {
			return nil, fmt.Errorf("%w: the list of files is of another commit", ErrStale)
		}
		listed[file.Path] = file
	}
	return listed, nil
}

// mostFiles is the longest the pull request's list can be.
func mostFiles(both sides, pages [][]restFile) int {
	if len(pages) > 0 && len(pages[len(pages)-1]) < pageSize {
		return 0 // Its end is in hand.
	}
	return len(both.after) + len(onlyIn(both.before, both.after))
}

// changedFile is a change in the making.
type changedFile struct {
	policy.Change
	before, after entry
}

// pairFiles turns two sides into changes, sorted by path, with hunks wherever
// GitHub's patch can be trusted. The sides decide; the list only adds to them.
func pairFiles(both sides, listed map[string]restFile) []*changedFile {
	renamedFrom := findRenames(both, listed)
	deleted := maps.Clone(both.before)
	files := make([]*changedFile, 0, len(both.after))
	for path, after := range both.after {
		oldPath := cmp.Or(renamedFrom[path], path)
		delete(deleted, oldPath)
		if before := both.before[oldPath]; before != after || oldPath != path {
			files = append(files, newChangedFile(path, renamedFrom[path], before, after, listed[path]))
		}
	}
	for path, before := range deleted {
		files = append(files, newChangedFile(path, "", before, entry{}, listed[path]))
	}
	slices.SortFunc(files, func(a, b *changedFile) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// findRenames maps new paths to old ones: GitHub's renames, and past the end of
// its list, files that moved unchanged.
func findRenames(both sides, listed map[string]restFile) map[string]string {
	created, deleted := onlyIn(both.after, both.before), onlyIn(both.before, both.after)
	renamedFrom := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(created)) {
		oldPath := listed[path].change().OldPath
		if _, ok := deleted[oldPath]; ok {
			renamedFrom[path] = oldPath
			delete(deleted, oldPath)
			delete(created, path)
		}
	}
	sources := map[string][]string{}
	for _, path := range slices.Sorted(maps.Keys(deleted)) {
		if listed[path].Path == "" {
			sources[deleted[path].blob] = append(sources[deleted[path].blob], path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(created)) {
		if blob := created[path].blob; listed[path].Path == "" && len(sources[blob]) > 0 {
			renamedFrom[path], sources[blob] = sources[blob][0], sources[blob][1:]
		}
	}
	return renamedFrom
}

func onlyIn(side, other map[string]entry) map[string]entry {
	only := maps.Clone(side)
	maps.DeleteFunc(only, func(path string, _ entry) bool { return other[path].blob != "" })
	return only
}

func newChangedFile(path, oldPath string, before, after entry, listed restFile) *changedFile {
	file := &changedFile{before: before, after: after}
	file.FileChange = policy.FileChange{
		Path: path, OldPath: oldPath, Operation: policy.Modify,
		OldBlob: before.blob, NewBlob: after.blob, OldMode: before.mode, NewMode: after.mode,
	}
	switch {
	case before.blob == "":
		file.Operation = policy.Create
	case after.blob == "":
		file.Operation = policy.Delete
	case before.blob == after.blob:
		file.Content = policy.Text
		return file
	}
	// A copy's patch is against its source, and hides the lines they share.
	if said := listed.change(); listed.Path != "" && listed.Status != "copied" &&
		said.Operation == file.Operation && said.OldPath == oldPath && said.NewBlob == after.blob {
		file.Additions, file.Deletions = said.Additions, said.Deletions
		file.usePatch(listed.Patch)
	}
	return file
}
