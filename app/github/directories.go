package github

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const directoriesPerQuery = 100

// directory is one directory of the merge base or of the head, and its listing once that is read.
type directory struct {
	// files is the side that the listing fills in, and prefix is what the paths in the directory start with.
	files   map[string]entry
	prefix  string
	Entries []struct {
		Name, OID string
		Mode      int64
	}
}

// directories finds the blob ids and modes of a short list of files, which
// GitHub's comparison leaves out, from the directories they are in.
type directories struct {
	// both has an entry for each version of a listed file, which is zero until it is found.
	both sides
	// listings are keyed by expression: COMMIT:DIRECTORY.
	listings map[string]*directory
}

func newDirectories(comparison *Comparison) directories {
	d := directories{newSides(), map[string]*directory{}}
	want := func(files map[string]entry, commit pr.SHA, file string) {
		prefix, _ := path.Split(file)
		files[file], d.listings[string(commit)+":"+strings.TrimSuffix(prefix, "/")] = entry{}, &directory{files: files, prefix: prefix}
	}
	for _, change := range convert(comparison.files, restFile.change) {
		if change.Operation != policy.Create {
			want(d.both.before, comparison.MergeBase, cmp.Or(change.OldPath, change.Path))
		}
		if change.Operation != policy.Delete {
			want(d.both.after, comparison.query.Head, change.Path)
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
				q.addObject(q.repository, expression, "... on Tree { entries { name oid mode } }", d.listings[expression]).tolerates = anyError
			}
			return q
		})
	}
	return queries
}

// fillSides sets both versions of every listed file, and returns whether the listings had them all.
func (d directories) fillSides() bool {
	missing := len(d.both.before) + len(d.both.after)
	for _, listing := range d.listings {
		for _, file := range listing.Entries {
			// The schema does not say how a mode is written, so any other is left to the trees.
			mode := policy.FileMode(strconv.FormatInt(file.Mode, 8))
			usable := file.OID != "" && slices.Contains([]policy.FileMode{policy.ModeRegular, policy.ModeExecutable, policy.ModeSymlink, policy.ModeSubmodule}, mode)
			if known, wanted := listing.files[listing.prefix+file.Name]; wanted && usable && known.blob == "" {
				listing.files[listing.prefix+file.Name] = entry{file.OID, mode, unknownSize}
				missing--
			}
		}
	}
	return missing == 0
}
