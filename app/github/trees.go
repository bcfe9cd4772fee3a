package github

import (
	"context"
	"sync"

	"github.com/approval-gate/approval-gate/policy"
)

// Trees can share subtrees, so a tiny push can describe billions of files. Past
// these bounds the diff is incomplete.
const (
	maxSubtrees     = 500
	maxChangedPaths = 200_000
)

const (
	// subtreesAtOnce bounds memory: each answer can be 7 MB.
	subtreesAtOnce = 4
	unknownSize    = -1
)

// entry is a file in one commit.
type entry struct {
	blob string
	mode policy.FileMode
	size int
}

// sides holds the files that differ between two commits, as each has them.
type sides struct {
	before, after map[string]entry
	incomplete    bool
}

func newSides() sides { return sides{before: map[string]entry{}, after: map[string]entry{}} }

type restTree struct {
	Entries   []restEntry `json:"tree"`
	Truncated bool
}

type restEntry struct {
	Path, Mode, Type, SHA string
	Size                  *int
}

// readTree reads a tree by its own id or its commit's. No id is the empty tree.
func (c *Client) readTree(ctx context.Context, id string, recursive bool) (*restTree, error) {
	if id == "" {
		return &restTree{}, nil
	}
	path := pathOf("git/trees/%s", id)
	if recursive {
		path += "?recursive=1"
	}
	tree, err := get[restTree](ctx, c.rest, path)
	if err == nil && tree.Entries == nil {
		return nil, incomplete("a tree's entries")
	}
	return &tree, err
}

// treeWalk compares two commits by their trees, which unlike GitHub's lists of files are exact.
type treeWalk struct {
	client *Client
	// commits are the merge base and the head. known has those of their whole trees that were read ahead.
	commits [2]string
	known   map[string]*restTree

	mu       sync.Mutex
	sides    sides
	subtrees int
}

func (c *Client) newTreeWalk(comparison *Comparison) *treeWalk {
	base, head := string(comparison.MergeBase), string(comparison.query.Head)
	baseTree, _ := c.installation.app.trees.trees.Get(treeKey{c.given.ID, comparison.MergeBase})
	known := map[string]*restTree{base: baseTree, head: comparison.headTree}
	return &treeWalk{client: c, commits: [2]string{base, head}, known: known, sides: newSides()}
}

func (w *treeWalk) needsNoCall() bool {
	base, head := w.known[w.commits[0]], w.known[w.commits[1]]
	return base != nil && head != nil && !head.Truncated
}

func (w *treeWalk) run(ctx context.Context) (sides, error) {
	err := w.compare(ctx, "", w.commits)
	return w.sides, err
}

// compare takes an old and a new tree whole if GitHub gives them whole, and otherwise goes into the subtrees that differ.
func (w *treeWalk) compare(ctx context.Context, prefix string, ids [2]string) error {
	trees, err := w.readBoth(ctx, ids, true)
	whole := err == nil && !trees[0].Truncated && !trees[1].Truncated
	if err == nil && !whole {
		trees, err = w.readBoth(ctx, ids, false)
	}
	if err != nil {
		return err
	}
	w.record(prefix, trees[0], trees[1])
	if whole {
		return nil
	}
	group, ctx := NewGroup(ctx)
	group.SetLimit(subtreesAtOnce)
	for name, ids := range subtreeIDs(trees) {
		if ids[0] != ids[1] && w.mayDescend() {
			group.Go(func() error { return w.compare(ctx, prefix+name+"/", ids) })
		}
	}
	return group.Wait()
}

func (w *treeWalk) readBoth(ctx context.Context, ids [2]string, recursive bool) ([]*restTree, error) {
	return ReadEach(ctx, ids[:], allAtOnce, func(ctx context.Context, id string) (*restTree, error) {
		if recursive && w.known[id] != nil {
			return w.known[id], nil
		}
		return w.client.readTree(ctx, id, recursive)
	})
}

func (w *treeWalk) mayDescend() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.subtrees++; w.subtrees > maxSubtrees || len(w.sides.before)+len(w.sides.after) > maxChangedPaths {
		w.sides.incomplete = true
	}
	return !w.sides.incomplete
}

// record keeps the files that differ.
func (w *treeWalk) record(prefix string, oldTree, newTree *restTree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if oldTree.Truncated || newTree.Truncated {
		w.sides.incomplete = true
		return
	}
	before := make(map[string]entry, len(oldTree.Entries))
	for _, file := range oldTree.Entries {
		if !isSubtree(file) {
			before[file.Path] = treeEntry(file)
		}
	}
	for _, file := range newTree.Entries {
		switch old := before[file.Path]; {
		case isSubtree(file):
		case old.blob == file.SHA && string(old.mode) == file.Mode:
			delete(before, file.Path)
		default:
			w.sides.after[prefix+file.Path] = treeEntry(file)
		}
	}
	for path, old := range before {
		w.sides.before[prefix+path] = old
	}
}

func isSubtree(file restEntry) bool { return file.Type == "tree" }

func treeEntry(file restEntry) entry {
	found := entry{blob: file.SHA, mode: policy.FileMode(file.Mode), size: unknownSize}
	if file.Size != nil {
		found.size = *file.Size
	}
	return found
}

// subtreeIDs returns each directory's id in the old tree and in the new.
func subtreeIDs(trees []*restTree) map[string][2]string {
	subtrees := map[string][2]string{}
	for side, tree := range trees {
		for _, file := range tree.Entries {
			if isSubtree(file) {
				ids := subtrees[file.Path]
				ids[side] = file.SHA
				subtrees[file.Path] = ids
			}
		}
	}
	return subtrees
}
