package sandbox

import (
	"cmp"
	"slices"
)

func (s *PullState) graphState() string {
	return choose(s.Open, "OPEN", choose(s.MergedBy != nil, "MERGED", "CLOSED"))
}

func (r *Repository) pullConnection(args arguments) any {
	states, _ := args["states"].([]any)
	pulls := filter(r.pulls, func(pull *PullRequest) bool {
		return states == nil || slices.Contains(states, any(pull.visible().graphState()))
	})
	order := args.input("orderBy")
	if order.text("field") == "UPDATED_AT" {
		slices.SortStableFunc(pulls, byUpdate)
	}
	if order.text("direction") == "DESC" {
		slices.Reverse(pulls)
	}
	return connectNodes(pulls)
}

func (p *PullRequest) graph(*request) object {
	const commitLimit = 250
	state := p.visible()
	return object{
		"__typename": "PullRequest", "id": p.nodeID(), "number": p.Number, "title": state.Title, "body": state.Body, "url": p.webURL(),
		"state": state.graphState(), "isDraft": state.Draft,
		"merged": state.MergedBy != nil, "mergedAt": state.mergedAt(), "mergedBy": state.MergedBy,
		"createdAt": p.created, "updatedAt": state.updated, "author": p.Author, "repository": p.Repository,
		"headRefOid": state.head.oid, "headRefName": p.Branch, "headRepository": p.source,
		"baseRefOid": state.baseAtPush.oid, "baseRefName": state.Base, "baseRef": p.Repository.ref(state.Base),
		"assignees":    connect(state.Assignees, (*Account).asUser),
		"labels":       connect(state.Labels, func(name string) object { return object{"name": name} }),
		"changedFiles": func(arguments) any { return p.changedFiles(state) },
		"comments":     func(arguments) any { return connectNodes(state.commentsOf(issueComment)) },
		"reviews":      func(arguments) any { return connectNodes(state.commentsOf(review)) },
		"commits": func(arguments) any {
			_, commits := divergence(p.diffBase(state), state.head)
			list := connect(upTo(commitLimit, commits), func(c *commit) object { return object{"commit": c} })
			list.unlisted = len(commits) - list.length
			return list
		},
	}
}

func (c *Comment) graph(*request) object {
	typeNames := map[commentKind]string{issueComment: "IssueComment", review: "PullRequestReview", reviewComment: "PullRequestReviewComment"}
	return object{
		"__typename": typeNames[c.kind], "id": c.nodeID(), "fullDatabaseId": decimal(c.ID), "url": c.webURL(),
		"databaseId": choose[any](c.pull.g.quirks.LargeIDs, &graphError{Message: "Int cannot represent non 32-bit signed integer value"}, c.ID),
		"author":     c.Author, "editor": c.editor, "body": c.body,
		"createdAt": c.Created, "updatedAt": c.updated(), "lastEditedAt": orNull(c.edited),
		"submittedAt": c.Created, "state": c.verdict, "commit": c.commit,
		"comments": func(arguments) any {
			return connectNodes(filter(c.pull.visible().comments, func(other *Comment) bool { return other.review == c }))
		},
	}
}

// queueGraph is null for a branch that has never had a queue.
func (r *Repository) queueGraph(args arguments) any {
	groups, exists := r.queues[cmp.Or(args.text("branch"), r.defaultBranch)]
	if !exists {
		return nil
	}
	return object{"entries": connect(groups, func(group *mergeGroup) object {
		return object{"position": slices.Index(groups, group) + 1, "pullRequest": group.pull, "headCommit": group.head}
	})}
}
