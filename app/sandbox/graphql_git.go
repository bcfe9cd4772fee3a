package sandbox

import (
	"path"
	"strconv"
	"strings"
)

func (r *Repository) graph(c *request) object {
	if !c.sees(r) {
		return nil
	}
	return object{
		"__typename": "Repository", "id": r.nodeID(), "databaseId": r.ID, "name": r.name, "nameWithOwner": r.fullName(),
		"owner": r.owner, "isArchived": r.archived, "url": r.webURL(),
		"defaultBranchRef": r.ref(r.defaultBranch),
		"object":           func(args arguments) any { return r.gitObject(args.text("expression") + args.text("oid")) },
		"pullRequest": func(args arguments) any {
			number, _ := args.number("number")
			pull := r.findPull(strconv.Itoa(number))
			return choose[any](pull != nil, pull, unresolved("a PullRequest with the number of %d", number))
		},
		"pullRequests":  r.pullConnection,
		"collaborators": r.collaboratorEdges,
		"mergeQueue":    r.queueGraph,
	}
}

func (r *Repository) ref(branch string) object {
	if r.branches[branch] == nil {
		return nil
	}
	return object{"name": branch, "target": r.branches[branch]}
}

// gitObject is null, with no error, for anything that does not exist.
func (r *Repository) gitObject(expression string) any {
	_, at, hasPath := strings.Cut(expression, ":")
	if c := r.resolve(expression); c != nil && !hasPath {
		return c.graph(nil).with(object{"checkSuites": connect(r.suites[c.oid], func(suite *checkSuite) object {
			return object{"databaseId": suite.id, "workflowRun": suite.workflowRun}
		})})
	}
	return entryAt{at, r.lookUp(expression)}
}

func (c *commit) graph(*request) object {
	if c == nil {
		return nil
	}
	authors := append([]*Account{c.author}, c.coAuthors...)
	return object{"__typename": "Commit", "oid": c.oid, "authors": connect(authors, func(who *Account) object { return object{"user": who.asUser()} })}
}

// entryAt is a tree or file together with its path.
type entryAt struct {
	path string
	entry
}

func (p entryAt) graph(*request) object {
	const textLimit = 512_000
	switch {
	case !p.exists() || p.mode == submoduleMode:
		return nil
	case p.isTree():
		return object{"__typename": "Tree", "oid": p.oid, "entries": func(arguments) any {
			return each(p.names(), func(name string) any { return entryAt{path.Join(p.path, name), p.children[name]}.treeEntry() })
		}}
	default:
		return object{
			"__typename": "Blob", "oid": p.oid, "byteSize": len(p.content), "isBinary": p.binary(), "isTruncated": len(p.content) > textLimit,
			"text": choose[any](p.binary(), nil, p.content[:min(len(p.content), textLimit)]),
		}
	}
}

// treeEntry gives the mode as a plain number, so 100644 is 33188.
func (p entryAt) treeEntry() object {
	mode, _ := strconv.ParseInt(string(p.mode), 8, 0)
	return object{"name": path.Base(p.path), "path": p.path, "mode": mode, "oid": p.oid, "type": p.kind()}
}
