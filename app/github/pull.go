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
	Pull pr.Pull
	// RepoOwner and RepoName are the repository's present name.
	RepoOwner, RepoName, DefaultBranch string
	// BaseTip is the tip of Pull.Base. If that branch is gone, it is the last base GitHub recorded.
	BaseTip pr.SHA
	// DefaultTip is the commit that the contract was read at.
	DefaultTip pr.SHA
	// OwnBase differs from Pull.Base only in a stack.
	OwnBase      string
	ChangedFiles int
	MergedAt     time.Time
	// HeadRepo is owner/name, and empty if the fork is deleted or hidden.
	HeadRepo, HeadRef string
	// CoAuthors are the accounts each commit names, its author included.
	CoAuthors  map[pr.SHA]pr.People
	Governance Governance
	Thread     pr.Thread
	Facts      pr.Facts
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
	Labels                 connection[struct{ Name string }]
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
headRefOid headRefName baseRefOid baseRefName baseRef ` + refFields + `
assignees(first: 100) { nodes ` + userFields + ` } labels(first: 100) { nodes { name } }
commits(first: 100) ` + commitsSelection + `
comments(last: 100) ` + commentsSelection + `
reviews(first: 40) ` + reviewsSelection

// pullAnswer is what the one query about a pull request brings back.
type pullAnswer struct {
	repository     *repositoryNode
	defaultBranch  refNode
	node           pullNode
	headRepository struct{ NameWithOwner string }
	found          *field
	governance     governanceSearch
	template       fileSearch
}

// ReadPull reads a pull request, its conversation, the files that govern it and
// the wanted facts. It takes one GraphQL query unless a list runs past a page or
// the base is not the default branch.
func (c *Client) ReadPull(ctx context.Context, q PullQuery) (PullRead, error) {
	return attempt(ctx, c, fmt.Sprintf("read pull request %d", q.Number), func() (PullRead, error) {
		var (
			answer *pullAnswer
			facts  pr.Facts
			self   Identity
		)
		group, groupCtx := NewGroup(ctx)
		group.Go(func() (err error) {
			self, err = c.installation.app.Identity(groupCtx)
			return err
		})
		group.Go(func() (err error) {
			facts, err = c.readFacts(groupCtx, Subject{Pull: q.Number}, q.Wanted, func() *repositoryQuery {
				query := c.newQuery("Pull")
				answer = query.addPullAnswer(c.repo(), q)
				return query
			})
			return err
		})
		if err := group.Wait(); err != nil {
			return PullRead{}, err
		}
		read, err := answer.read()
		if err != nil {
			return PullRead{}, err
		}
		read.Facts = facts
		return read, c.finishPull(ctx, q, self, answer, &read)
	})
}

func (q *repositoryQuery) addPullAnswer(repo Repo, wanted PullQuery) *pullAnswer {
	answer := &pullAnswer{repository: &q.node}
	q.repository.add("defaultBranchRef", "name target { oid }", &answer.defaultBranch)
	answer.found = q.addPull(wanted.Number, pullFields, &answer.node)
	// A private fork may be hidden from the App, and its pull request must still be judged.
	answer.found.add("headRepository", "nameWithOwner", &answer.headRepository).tolerates = isOutOfReach
	answer.governance = q.addGovernanceSearch(q.repository, q.addOrganizationSearch(repo.Owner, wanted.WithText), wanted.WithText)
	answer.template = q.addSearch(q.repository, "HEAD", policy.TemplatePaths(), wanted.WithText)
	return answer
}

func (q *repositoryQuery) addPull(number int, selection string, into any) *field {
	pull := q.repository.add("pullRequest(number: "+q.number(number)+")", selection, into)
	pull.tolerates = isNotFound
	return pull
}

// read converts what needs no further call.
func (a *pullAnswer) read() (PullRead, error) {
	node := a.node
	state := pr.PullState(strings.ToLower(node.State))
	switch {
	case a.found.failed:
		return PullRead{}, ErrNotFound
	case !a.found.answered || state == "" || node.HeadRefOID == "" || node.BaseRefName == "" || !node.Assignees.isComplete():
		return PullRead{}, incomplete("the pull request")
	case a.defaultBranch.Name == "":
		return PullRead{}, incomplete("the default branch")
	case node.BaseRef == nil && state == pr.Open:
		return PullRead{}, fmt.Errorf("%w: the base branch of an open pull request is missing", ErrStale)
	}
	governance, err := a.governance.found(a.repository.Name)
	if err != nil {
		return PullRead{}, err
	}
	governance.Template = a.template.found()

	read := PullRead{
		Pull: pr.Pull{
			Number: node.Number, Title: node.Title, Body: node.Body, Author: node.Author.person(),
			State: state, Draft: node.IsDraft, Head: node.HeadRefOID, Base: node.BaseRefName,
			Assignees: people(node.Assignees.Nodes), UpdatedAt: node.UpdatedAt, MergedBy: node.MergedBy.person(),
		},
		RepoOwner: a.repository.Owner.Login, RepoName: a.repository.Name, DefaultBranch: a.defaultBranch.Name,
		DefaultTip: pr.SHA(a.defaultBranch.Target.OID), BaseTip: node.BaseRefOID, OwnBase: node.BaseRefName, ChangedFiles: node.ChangedFiles,
		HeadRepo: a.headRepository.NameWithOwner, HeadRef: node.HeadRefName, Governance: governance, MergedAt: node.MergedAt,
	}
	if node.BaseRef != nil {
		read.BaseTip = pr.SHA(node.BaseRef.Target.OID)
	}
	for _, label := range node.Labels.Nodes {
		if label != nil {
			read.Pull.Labels = append(read.Pull.Labels, label.Name)
		}
	}
	return read, nil
}

// finishPull makes the calls that only some pull requests need.
func (c *Client) finishPull(ctx context.Context, q PullQuery, self Identity, answer *pullAnswer, read *PullRead) error {
	group, ctx := NewGroup(ctx)
	group.Go(func() (err error) {
		read.Thread, err = c.readThread(ctx, self, answer.node, q.CommentsAfter)
		return err
	})
	group.Go(func() (err error) {
		read.CoAuthors, err = c.readCoAuthors(ctx, answer.node)
		return err
	})
	if read.OwnBase != read.DefaultBranch {
		group.Go(func() error { return c.readOtherBase(ctx, read, q.WithText) })
	}
	return group.Wait()
}

func (c *Client) readCoAuthors(ctx context.Context, pull pullNode) (map[pr.SHA]pr.People, error) {
	commits, err := allNodes(pull.Commits, func(cursor string) (*connection[commitNode], error) {
		return pullPage[commitNode](ctx, c, pull.Number, "commits(first: 100, after: %s)", cursor, commitsSelection)
	})
	if err != nil {
		return nil, err
	}
	coAuthors := make(map[pr.SHA]pr.People, len(commits))
	for _, node := range commits {
		for _, author := range node.Commit.Authors.Nodes {
			coAuthors[node.Commit.OID] = coAuthors[node.Commit.OID].With(author.User.person())
		}
	}
	return coAuthors, nil
}

// pullPage reads a further page of one of a pull request's lists.
func pullPage[T any](ctx context.Context, c *Client, number int, call, cursor, selection string) (*connection[T], error) {
	var pull struct{ Page *connection[T] }
	q := c.newQuery("PullPage")
	q.addPull(number, "page: "+fmt.Sprintf(call, q.text(cursor))+" "+selection, &pull)
	err := c.run(ctx, q)
	return pull.Page, err
}
