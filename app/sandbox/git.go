package sandbox

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

type fileMode string

const (
	regularMode    fileMode = "100644"
	executableMode fileMode = "100755"
	symlinkMode    fileMode = "120000"
	submoduleMode  fileMode = "160000"
	treeMode       fileMode = "040000"
)

// entry is a blob, submodule or tree under some name. The zero entry is an absent file.
// Entries never change, so commits share the trees they have in common.
type entry struct {
	mode     fileMode
	oid      string
	content  string
	children map[string]entry
}

func (e entry) exists() bool { return e.mode != "" }
func (e entry) isTree() bool { return e.mode == treeMode }

func (e entry) same(other entry) bool { return e.oid == other.oid && e.mode == other.mode }

// binary uses git's test: a zero byte near the start.
func (e entry) binary() bool { return strings.Contains(e.content[:min(len(e.content), 8000)], "\x00") }

func (e entry) kind() string {
	return choose(e.isTree(), "tree", choose(e.mode == submoduleMode, "commit", "blob"))
}

func (e entry) at(path string) entry {
	for name := range strings.SplitSeq(path, "/") {
		if name != "" {
			e = e.children[name]
		}
	}
	return e
}

// names returns a tree's names in git's order, where a directory sorts as if it ended in a slash.
func (e entry) names() []string {
	keys := make([]string, 0, len(e.children))
	for name, child := range e.children {
		keys = append(keys, name+choose(child.isTree(), "/", ""))
	}
	slices.Sort(keys)
	return each(keys, func(key string) string { return strings.TrimSuffix(key, "/") })
}

type commit struct {
	oid       string
	tree      entry
	parents   []*commit
	message   string
	author    *Account
	coAuthors []*Account
	committer *Account
	time      time.Time
	serial    int // creation order, so always above the parents'
}

// objectStore holds the git objects of a repository and its forks.
type objectStore struct {
	entries map[string]entry
	commits map[string]*commit
	diffs   map[[2]string][]FileChange
}

func newObjectStore() *objectStore {
	return &objectStore{entries: map[string]entry{}, commits: map[string]*commit{}, diffs: map[[2]string][]FileChange{}}
}

func objectID(kind, content string) string {
	sum := sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(content), content))
	return hex.EncodeToString(sum[:])
}

func (s *objectStore) blob(mode fileMode, content string) entry {
	blob := entry{mode: mode, oid: objectID("blob", content), content: content}
	s.entries[blob.oid] = blob
	return blob
}

// rewrite returns the tree with the given paths replaced, or removed where the entry is absent.
func (s *objectStore) rewrite(tree entry, files map[string]entry) entry {
	result := entry{mode: treeMode, children: map[string]entry{}}
	maps.Copy(result.children, tree.children)
	below := map[string]map[string]entry{}
	for path, file := range files {
		name, rest, nested := strings.Cut(path, "/")
		if !nested {
			result.children[name] = file
			continue
		}
		if below[name] == nil {
			below[name] = map[string]entry{}
		}
		below[name][rest] = file
	}
	for name, nested := range below {
		if subtree := s.rewrite(result.children[name], nested); len(subtree.children) > 0 || result.children[name].isTree() {
			result.children[name] = choose(len(subtree.children) > 0, subtree, entry{})
		}
	}
	maps.DeleteFunc(result.children, func(_ string, child entry) bool { return !child.exists() })

	var raw bytes.Buffer
	for _, name := range result.names() {
		child := result.children[name]
		raw.WriteString(strings.TrimPrefix(string(child.mode), "0") + " " + name + "\x00")
		raw.Write(must(hex.DecodeString(child.oid)))
	}
	result.oid = objectID("tree", raw.String())
	s.entries[result.oid] = result
	return result
}

// add stores a commit. Its serial is hashed too, so that a stopped clock never makes two commits one.
func (s *objectStore) add(c *commit) *commit {
	c.serial = len(s.commits)
	c.oid = objectID("commit", fmt.Sprintf("tree %s\nserial %d\nauthor %s %d\n\n%s", c.tree.oid, c.serial, c.author.email(), c.time.Unix(), c.message))
	s.commits[c.oid] = c
	return c
}

// divergence returns the merge base and, oldest first, the commits that only head has.
func divergence(base, head *commit) (mergeBase *commit, ahead []*commit) {
	const fromBase, fromHead = 1, 2
	reached := map[*commit]int{base: fromBase}
	reached[head] |= fromHead
	for len(reached) > 0 {
		frontier := slices.Collect(maps.Keys(reached))
		if mergeBase != nil && !slices.ContainsFunc(frontier, func(c *commit) bool { return reached[c] == fromHead }) {
			break
		}
		newest := slices.MaxFunc(frontier, func(a, b *commit) int { return a.serial - b.serial })
		if reached[newest] == fromHead {
			ahead = append(ahead, newest)
		} else if reached[newest] == fromBase|fromHead && mergeBase == nil {
			mergeBase = newest
		}
		for _, parent := range newest.parents {
			reached[parent] |= reached[newest]
		}
		delete(reached, newest)
	}
	slices.Reverse(ahead)
	return mergeBase, ahead
}
