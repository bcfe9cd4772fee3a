package github

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const directoriesPerQuery = 100

// directoryNode is the listing of one directory in one commit.
type directoryNode struct {
	Entries []struct {
		Name, OID string
		Mode      int64
	}
}

const directoryFields = "... on Tree { entries { name oid mode } }"

// directories finds the blob ids and modes of a short list of files, which
// GitHub's comparison leaves out, from the directories they are in.
type directories struct {
	comparison *Comparison
	// listings are keyed by expression: COMMIT:DIRECTORY.
	listings map[string]*directoryNode
}

// place is where a file should be found.
type place struct {
	commit pr.SHA
	path   string
}

func (p place) split() (expression, name string) {
	slash := strings.LastIndexByte(p.path, '/')
	return string(p.commit) + ":" + p.path[:max(slash, 0)], p.path[slash+1:]
}

// places returns where a file was and is. The one it lacks has no path.
func (d directories) places(change policy.FileChange) (before, after place) {
	if change.Operation != policy.Create {
		before = place{d.comparison.MergeBase, cmp.Or(change.OldPath, change.Path)}
	}
	if change.Operation != policy.Delete {
		after = place{d.comparison.query.Head, change.Path}
	}
	return before, after
}

func newDirectories(comparison *Comparison) directories {
	d := directories{comparison: comparison, listings: map[string]*directoryNode{}}
	for _, file := range comparison.files {
		before, after := d.places(file.change())
		for _, where := range []place{before, after} {
			if expression, _ := where.split(); where.path != "" {
				d.listings[expression] = &directoryNode{}
			}
		}
	}
	return d
}

// queries returns makers of the queries that fill the listings.
func (d directories) queries(c *Client) []func() *repositoryQuery {
	var queries []func() *repositoryQuery
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(d.listings)), directoriesPerQuery) {
		queries = append(queries, func() *repositoryQuery {
			q := c.newQuery("Directories")
			for _, expression := range batch {
				q.addObject(q.repository, expression, directoryFields, d.listings[expression]).tolerates = anyError
			}
			return q
		})
	}
	return queries
}

// sides returns both versions of every listed file, unless a listing lacks one.
func (d directories) sides() (sides, bool) {
	entries := map[[2]string]entry{}
	for expression, listing := range d.listings {
		for _, file := range listing.Entries {
			// The schema does not say how a mode is written, so any other is left to the trees.
			mode := policy.FileMode(strconv.FormatInt(file.Mode, 8))
			if file.OID != "" && slices.Contains([]policy.FileMode{policy.ModeRegular, policy.ModeExecutable, policy.ModeSymlink, policy.ModeSubmodule}, mode) {
				entries[[2]string{expression, file.Name}] = entry{file.OID, mode, unknownSize}
			}
		}
	}
	take := func(into map[string]entry, where place) bool {
		if where.path == "" {
			return true
		}
		expression, name := where.split()
		found, ok := entries[[2]string{expression, name}]
		into[where.path] = found
		return ok
	}
	both := newSides()
	for _, file := range d.comparison.files {
		if before, after := d.places(file.change()); !take(both.before, before) || !take(both.after, after) {
			return sides{}, false
		}
	}
	return both, true
}
