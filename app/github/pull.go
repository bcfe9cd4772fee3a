package github

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// PullQuery says what to read of a pull request.
type PullQuery struct {
	Number int
	// CommentsAfter is the id of the oldest comment that must be covered; 0 reads all.
	CommentsAfter int64
	// WithText asks for the text of the governing files, and not only their ids.
	WithText bool
	// Wanted must not name CI, which is read by a head that is not known yet.
	Wanted pr.Wanted
}

// PullRead is a pull request and what surrounds it, apart from its diff.
type PullRead struct {
	Rules

	Pull pr.Pull
	// RepoOwner and RepoName are the repository's present name.
	RepoOwner, RepoName string
	// BaseTip is the tip of Pull.Base. If that branch is gone, it is the last base GitHub recorded.
	BaseTip pr.SHA
	// OwnBase differs from Pull.Base only in a stack.
	OwnBase      string
	ChangedFiles int
	MergedAt     time.Time
	// HeadRepo is owner/name, and empty if the fork is deleted or hidden.
	HeadRepo, HeadRef string
	// CoAuthors are the accounts each commit names, its author included.
	CoAuthors map[pr.SHA]pr.People
	Thread    pr.Thread
	Facts     pr.Facts
}

type pullNode struct {
	Number                 int
	Title, Body, State     string
	IsDraft                bool
	UpdatedAt, MergedAt    time.Time
	ChangedFiles           int
	Author, MergedBy       actorNode
	HeadRefOID, BaseRefOID pr.SHA
	HeadRefName            string
	BaseRefName            string
	BaseRef                *refNode
	Assignees              *connection[actorNode]
	Labels                 struct{ Nodes []label }
	Commits                *connection[commitNode]
	Comments               *connection[commentNode]
	Reviews                *connection[reviewNode]
}

type commitNode struct {
	Commit struct {
		OID     pr.SHA
		Authors struct{ Nodes []struct{ User actorNode } }
	}
}

const commitsSelection = "{ " + forwardPageInfo + " nodes { commit { oid authors(first: 100) { nodes { user " + userFields + " } } } } }"

// pullFields asks for 40 reviews so that the query costs one point and not two.
const pullFields = `number title body state isDraft updatedAt mergedAt changedFiles
author ` + actorFields + ` mergedBy ` + actorFields + `
headRefOid headRefName baseRefOid baseRefName baseRef { ` + refFields + ` }
assignees(first: 100) { nodes ` + userFields + ` } labels(first: 100) { nodes { name } }
commits(first: 100) ` + commitsSelection + `
comments(last: 100) ` + commentsSelection + `
reviews(first: 40) ` + reviewsSelection

// pullAnswer is what the one query about a pull request brings back.
type pullAnswer struct {
	query          *repositoryQuery
	rules          Rules
	organization   *organizationContract
	found          *field
	node           pullNode
	headRepository struct{ NameWithOwner string }
}

// ReadPull reads a pull request, its conversation, the files that govern it and
// the wanted facts. It takes one GraphQL query unless a list runs past a page or
// the base is not the default branch.
func (c *Client) ReadPull(ctx context.Context, q PullQuery) (PullRead, error) {
	return attempt(ctx, c, fmt.Sprintf("read pull request %d", q.Number), func() (PullRead, error) {
		var answer *pullAnswer
		var facts pr.Facts
		var self Identity
		group, groupCtx := NewGroup(ctx)
		readInto(group, &self, func() (Identity, error) { return c.installation.app.Identity(groupCtx) })
		readInto(group, &facts, func() (pr.Facts, error) {
			return c.readFacts(groupCtx, Subject{Pull: q.Number}, q.Wanted, func() *repositoryQuery {
				answer = c.newPullAnswer(q)
				return answer.query
			})
		})
		if err := group.Wait(); err != nil {
			return PullRead{}, err
		}
		read, err := answer.read()
		if err != nil {
			return PullRead{}, err
		}
		read.Facts = facts

		// Only some pull requests need a call for these.
		group, groupCtx = NewGroup(ctx)
		readInto(group, &read.Thread, func() (pr.Thread, error) { return c.readThread(groupCtx, self, answer.node, q.CommentsAfter) })
		readInto(group, &read.CoAuthors, func() (map[pr.SHA]pr.People, error) { return c.readCoAuthors(groupCtx, answer.node) })
		if read.OwnBase != read.DefaultBranch {
			group.Go(func() error { return c.readOtherBase(groupCtx, &read, q.WithText) })
		}
		err = group.Wait()
		return read, err
	})
}

func (c *Client) newPullAnswer(wanted PullQuery) *pullAnswer {
	q := c.newQuery("Pull")
	answer := &pullAnswer{query: q, organization: q.addOrganizationContract(q.asked.Owner, wanted.WithText)}
	answer.found = q.addPull(wanted.Number, pullFields, &answer.node)
	// A private fork may be hidden from the App, and its pull request must still be judged.
	answer.found.add("headRepository", "nameWithOwner", &answer.headRepository).tolerates = isOutOfReach
	q.addRules(q.repository, wanted.WithText, &answer.rules)
	q.addFile(q.repository, "HEAD", policy.TemplatePaths(), wanted.WithText, &answer.rules.Governance.Template)
	return answer
}

func (q *repositoryQuery) addPull(number int, selection string, into any) *field {
	pull := q.repository.add("pullRequest(number: "+q.variable("Int!", number)+")", selection, into)
	pull.tolerates = isNotFound
	return pull
}

// read converts what needs no further call.
func (a *pullAnswer) read() (PullRead, error) {
	node, repository := a.node, a.query.node
	state := pr.PullState(strings.ToLower(node.State))
	switch {
	case a.found.failure != nil:
		return PullRead{}, ErrNotFound
	case !a.found.answered || state == "" || node.HeadRefOID == "" || node.BaseRefName == "" || !node.Assignees.isComplete():
		return PullRead{}, incomplete("the pull request")
	case a.rules.DefaultBranch == "":
		return PullRead{}, incomplete("the default branch")
	case node.BaseRef == nil && state == pr.Open:
		return PullRead{}, fmt.Errorf("%w: the base branch of an open pull request is missing", ErrStale)
	}
	read := PullRead{
		Pull: pr.Pull{
			Number: node.Number, Title: node.Title, Body: node.Body, Author: node.Author.person(),
			State: state, Draft: node.IsDraft, Head: node.HeadRefOID, Base: node.BaseRefName,
			Assignees: convert(node.Assignees.Nodes, (*actorNode).person), Labels: labelNames(node.Labels.Nodes),
			UpdatedAt: node.UpdatedAt, MergedBy: node.MergedBy.person(),
		},
		Rules: a.rules, RepoOwner: repository.Owner.Login, RepoName: repository.Name,
		BaseTip: node.BaseRefOID, OwnBase: node.BaseRefName, ChangedFiles: node.ChangedFiles,
		HeadRepo: a.headRepository.NameWithOwner, HeadRef: node.HeadRefName, MergedAt: node.MergedAt,
	}
	if node.BaseRef != nil {
		read.BaseTip = node.BaseRef.Target.OID
	}
	err := a.organization.addTo(&read.Governance, repository.Name)
	return read, err
}

func (c *Client) readCoAuthors(ctx context.Context, pull pullNode) (map[pr.SHA]pr.People, error) {
	commits, err := allNodes(pull.Commits, func(cursor string) (*connection[commitNode], error) {
		return pullPage[commitNode](ctx, c, pull.Number, "commits(first: 100, after: %s)", cursor, commitsSelection)
	})
	coAuthors := make(map[pr.SHA]pr.People, len(commits))
	for _, node := range commits {
		for _, author := range node.Commit.Authors.Nodes {
			coAuthors[node.Commit.OID] = coAuthors[node.Commit.OID].With(author.User.person())
		}
	}
	return coAuthors, err
}

// pullPage reads a further page of one of a pull request's lists.
func pullPage[T any](ctx context.Context, c *Client, number int, call, cursor, selection string) (*connection[T], error) {
	var pull struct{ Page *connection[T] }
	q := c.newQuery("PullPage")
	q.addPull(number, "page: "+fmt.Sprintf(call, q.text(cursor))+" "+selection, &pull)
	err := c.run(ctx, q)
	return pull.Page, err
}
