package sandbox

import (
	"strconv"
)

func (p *PullRequest) api() string { return p.Repository.api() + "/pulls/" + strconv.Itoa(p.Number) }
func (p *PullRequest) webURL() string {
	return p.Repository.webURL() + "/pull/" + strconv.Itoa(p.Number)
}
func (p *PullRequest) issueAPI() string {
	return p.Repository.api() + "/issues/" + strconv.Itoa(p.Number)
}

func links(href, names string) object { return object{}.withEach(object{"href": href}, names) }

// sharedJSON is what a pull request has in common with its issue.
func (p *PullRequest) sharedJSON(state *PullState) object {
	shared := identified("PR", p.ID).with(object{
		"number": p.Number, "title": state.Title, "body": orNull(state.Body), "state": choose(state.Open, "open", "closed"),
		"draft": state.Draft, "locked": false, "user": p.Author.json(), "author_association": "CONTRIBUTOR", "milestone": nil,
		"labels": each(state.Labels, p.Repository.labelJSON), "assignee": nil, "assignees": each(state.Assignees, (*Account).json),
		"created_at": p.created, "updated_at": state.updated, "closed_at": orNull(state.closed), "html_url": p.webURL(),
	})
	if len(state.Assignees) > 0 {
		shared["assignee"] = state.Assignees[0].json()
	}
	return shared
}

func (s *PullState) mergedAt() any { return choose(s.MergedBy != nil, orNull(s.closed), nil) }

// issueJSON has no head, base or branch, and an id of its own, as on GitHub.
func (p *PullRequest) issueJSON() object {
	return p.sharedJSON(&p.state).with(identified("I", p.ID+1_000_000_000)).with(object{
		"url":          p.issueAPI(),
		"pull_request": object{"url": p.api(), "html_url": p.webURL(), "merged_at": p.state.mergedAt()}.withURLs(p.webURL(), "diff patch"),
	})
}

// simpleJSON is the form in lists and review events, without the counts.
func (p *PullRequest) simpleJSON(state *PullState) object {
	side := func(repo *Repository, branch string, at *commit) object {
		return object{"label": repo.owner.Login + ":" + branch, "ref": branch, "sha": at.oid, "user": repo.owner.json(), "repo": repo.json()}
	}
	pull := p.sharedJSON(state).with(object{
		"url": p.api(), "issue_url": p.issueAPI(), "merged_at": state.mergedAt(), "merge_commit_sha": nil, "auto_merge": nil,
		"head": side(p.source, p.Branch, state.head), "base": side(p.Repository, state.Base, state.baseAtPush), "stack": nil,
		"_links": links(p.api(), "comments commits html issue review_comment review_comments self statuses"),
	}).withURLs(p.api(), "comments commits diff patch review_comment review_comments statuses")
	if state.mergeCommit != nil {
		pull["merge_commit_sha"] = state.mergeCommit.oid
	}
	if bottom := state.stackBottom; bottom != nil {
		stack := filter(p.Repository.pulls, func(other *PullRequest) bool { return other.state.stackBottom == bottom })
		base := object{"ref": bottom.state.Base, "sha": bottom.state.baseAtPush.oid}
		pull["stack"] = object{"base": base, "position": state.stackedOver + 1, "size": len(stack)}
	}
	return pull
}

func (p *PullRequest) json(state *PullState) object {
	var additions, deletions int
	for _, file := range p.files(state) {
		additions, deletions = additions+file.Additions, deletions+file.Deletions
	}
	_, commits := divergence(p.diffBase(state), state.head)
	return p.simpleJSON(state).with(object{
		"additions": additions, "deletions": deletions, "changed_files": p.changedFiles(state), "commits": len(commits),
		"comments": len(state.commentsOf(issueComment)), "review_comments": len(state.commentsOf(reviewComment)),
		"merged": state.MergedBy != nil, "merged_by": state.MergedBy.json(),
		"mergeable": nil, "mergeable_state": "unknown", "maintainer_can_modify": false,
	})
}

func (c *Comment) webURL() string {
	anchors := map[commentKind]string{issueComment: "#issuecomment-", review: "#pullrequestreview-", reviewComment: "#discussion_r"}
	return c.pull.webURL() + anchors[c.kind] + decimal(c.ID)
}

func (c *Comment) json() object {
	pull := c.pull
	comment := identified("C", c.ID).with(object{"body": c.body, "user": c.Author.json(), "html_url": c.webURL(), "author_association": "CONTRIBUTOR"})
	if c.kind == review {
		return comment.with(object{
			"body": orNull(c.body), "state": c.verdict, "commit_id": c.commit.oid, "submitted_at": c.Created, "pull_request_url": pull.api(),
			"_links": links(pull.api(), "html pull_request"),
		})
	}
	comment["created_at"], comment["updated_at"] = c.Created, c.updated()
	if c.kind == issueComment {
		return comment.with(object{
			"url": pull.Repository.api() + "/issues/comments/" + decimal(c.ID), "issue_url": pull.issueAPI(), "performed_via_github_app": c.via.json(),
		})
	}
	return comment.with(object{
		"url": pull.Repository.api() + "/pulls/comments/" + decimal(c.ID), "pull_request_url": pull.api(),
		"pull_request_review_id": c.review.ID, "path": c.path, "line": 1, "diff_hunk": "",
		"commit_id": pull.state.head.oid, "original_commit_id": c.commit.oid, "_links": links(pull.api(), "html pull_request self"),
	})
}

func (r *Repository) fileJSON(change FileChange) object {
	file := object{
		"filename": change.Path, "status": change.Status, "sha": choose(change.after.exists(), change.after, change.before).oid,
		"additions": change.Additions, "deletions": change.Deletions, "changes": change.Additions + change.Deletions,
	}.withURLs(r.api(), "blob raw contents")
	if change.Patch != "" {
		file["patch"] = change.Patch
	}
	if change.PreviousPath != "" {
		file["previous_filename"] = change.PreviousPath
	} else if change.before.oid == change.after.oid {
		file["sha"] = nil
	}
	if change.before.mode == submoduleMode || change.after.mode == submoduleMode {
		file.withEach(nil, "blob_url raw_url")
	}
	return file
}

func (a *Account) signature() object { return object{"name": a.Login, "email": a.email()} }

func (r *Repository) commitJSON(c *commit) object {
	api := r.api() + "/commits/" + c.oid
	return object{
		"sha": c.oid, "node_id": "G_" + c.oid, "url": api, "html_url": r.webURL() + "/commit/" + c.oid, "comments_url": api + "/comments",
		"author": c.author.json(), "committer": c.committer.json(),
		"parents": each(c.parents, func(parent *commit) object { return object{"sha": parent.oid, "url": api} }),
		"commit": object{
			"url": api, "message": c.message, "comment_count": 0,
			"author": c.author.signature().withEach(c.time, "date"), "committer": c.committer.signature().withEach(c.time, "date"),
			"tree": object{"sha": c.tree.oid, "url": r.api() + "/git/trees/" + c.tree.oid},
		},
	}
}

func (c *commit) simpleJSON() object {
	return object{
		"id": c.oid, "tree_id": c.tree.oid, "message": c.message, "timestamp": c.time,
		"author": c.author.signature(), "committer": c.committer.signature(),
	}
}

func (r *Repository) pushJSON(update refUpdate, pushed []*commit, head *commit) object {
	const commitLimit = 2048
	push := object{
		"ref": update.ref, "before": update.before, "after": update.after, "head_commit": nil,
		"created": update.before == noCommit, "deleted": update.after == noCommit, "forced": update.kind == "force_push",
		"commits": each(upTo(commitLimit, pushed), (*commit).simpleJSON),
		"pusher":  update.actor.signature(),
		// Only in this event are the repository's times Unix integers.
		"repository": r.fields().with(object{"created_at": r.created.Unix(), "pushed_at": r.pushed.Unix()}),
	}
	if head != nil {
		push["head_commit"] = head.simpleJSON()
	}
	return push
}

func (m *mergeGroup) json() object {
	return object{
		"head_sha": m.head.oid, "head_ref": "refs/heads/" + m.branch, "head_commit": m.head.simpleJSON(),
		"base_sha": m.head.parents[0].oid, "base_ref": "refs/heads/" + m.pull.state.Base,
	}
}
