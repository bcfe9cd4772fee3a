package sandbox

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
)

const (
	compareFileLimit   = 300
	compareCommitLimit = 250
)

func compare(c *request) *response {
	from, to, _ := strings.Cut(c.params["basehead"], "...")
	base, head := c.repo.resolve(from), c.repo.resolve(to)
	if base == nil || head == nil {
		return notFound()
	}
	mergeBase, ahead := divergence(base, head)
	_, behind := divergence(head, base)
	commits := ahead[max(0, len(ahead)-compareCommitLimit):]
	if c.call.Query.Has("page") || c.call.Query.Has("per_page") {
		commits = pageOf(c, "page", ahead)
	}
	comparison := object{
		"url": c.g.api() + c.call.Path, "base_commit": c.repo.commitJSON(base), "merge_base_commit": c.repo.commitJSON(mergeBase),
		"status":   choose(len(ahead) == 0, choose(len(behind) == 0, "identical", "behind"), choose(len(behind) == 0, "ahead", "diverged")),
		"ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead), "commits": each(commits, c.repo.commitJSON),
	}.withURLs(c.repo.webURL(), "html permalink diff patch")
	if cmp.Or(c.call.Query.Get("page"), "1") == "1" {
		comparison["files"] = each(upTo(compareFileLimit, c.repo.diff(base, head)), c.repo.fileJSON)
	}
	return ok(comparison)
}

func getRef(c *request) *response {
	branch, isBranch := strings.CutPrefix(c.params["ref"], "heads/")
	tip := c.repo.branches[branch]
	if !isBranch || tip == nil {
		return notFound()
	}
	return ok(object{
		"ref": "refs/heads/" + branch, "node_id": "REF_" + branch, "url": c.g.api() + c.call.Path,
		"object": object{"type": "commit", "sha": tip.oid, "url": c.repo.api() + "/git/commits/" + tip.oid},
	})
}

// lookUp finds the tree or file that an object id, a commit or "commit:path" names.
func (r *Repository) lookUp(expression string) entry {
	revision, path, _ := strings.Cut(expression, ":")
	if c := r.resolve(revision); c != nil {
		return c.tree.at(path)
	}
	return r.objects.entries[revision].at(path)
}

func getTree(c *request) *response {
	root := c.repo.lookUp(c.params["tree_sha"])
	if !root.isTree() {
		return notFound()
	}
	type treeEntry struct {
		Path string   `json:"path"`
		Mode fileMode `json:"mode"`
		Type string   `json:"type"`
		SHA  string   `json:"sha"`
		Size *int     `json:"size,omitempty"`
	}
	entries, recursive := []treeEntry{}, c.call.Query.Has("recursive")
	var walk func(prefix string, tree entry)
	walk = func(prefix string, tree entry) {
		for _, name := range tree.names() {
			child := tree.children[name]
			size := choose(child.kind() == "blob", new(len(child.content)), nil)
			entries = append(entries, treeEntry{prefix + name, child.mode, child.kind(), child.oid, size})
			if recursive {
				walk(prefix+name+"/", child)
			}
		}
	}
	walk("", root)
	limit := choose(recursive, c.g.quirks.TreeEntryLimit, len(entries))
	return ok(object{"sha": root.oid, "url": c.g.api() + c.call.Path, "tree": upTo(limit, entries), "truncated": len(entries) > limit})
}

func getBlob(c *request) *response {
	blob := c.repo.objects.entries[c.params["file_sha"]]
	if !blob.exists() || blob.isTree() {
		return notFound()
	}
	return ok(object{
		"sha": blob.oid, "node_id": "B_" + blob.oid, "url": c.g.api() + c.call.Path, "size": len(blob.content),
		"encoding": "base64", "content": base64.StdEncoding.EncodeToString([]byte(blob.content)),
	})
}

func listActivity(c *request) *response {
	ref := c.call.Query.Get("ref")
	updates := filter(c.repo.activity, func(update refUpdate) bool {
		return (update.ref == ref || update.ref == "refs/heads/"+ref) && !c.g.quirks.NoActivity
	})
	slices.Reverse(updates)
	return ok(each(pageOf(c, "after", updates), func(update refUpdate) object {
		return identified("RA", update.id).with(object{
			"ref": update.ref, "before": update.before, "after": update.after,
			"timestamp": update.time, "activity_type": update.kind, "actor": update.actor.json(),
		})
	}))
}
