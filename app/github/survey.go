package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// A query surveys largestBatch repositories. A timeout costs extra points for the next hour, so
	// one halves the installation's batches, down to smallestBatch, for smallerBatchFor.
	largestBatch    = 25
	smallestBatch   = 5
	smallerBatchFor = 6 * time.Hour
)

// batchLimit is a smaller size for an installation's batches, and when it ends.
type batchLimit struct {
	size  int
	until time.Time
}

// Survey is what the sweep needs to tell whether anything in a repository changed.
type Survey struct {
	// Rules are without text or template.
	Rules

	Repo  Repo
	Pulls []OpenPull
	// Merged are the merged pull requests with the latest activity.
	Merged []MergedPull
}

// MergedPull is a merged pull request.
type MergedPull struct {
	Number   int
	MergedAt time.Time
}

// OpenPull is an open pull request. Base is its own base, also in a stack.
type OpenPull struct {
	Number    int
	Head      pr.SHA `json:"headRefOid"`
	Base      string `json:"baseRefName"`
	BaseTip   pr.SHA
	Draft     bool `json:"isDraft"`
	UpdatedAt time.Time
}

type openPullNode struct {
	OpenPull
	BaseRef refNode
}

type surveyNode struct {
	repositoryNode
	PullRequests *connection[openPullNode]
	Merged       struct{ Nodes []MergedPull }
}

const mergedPulls = "merged: pullRequests(states: [MERGED], first: 20, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { number mergedAt } }"

func (q *query) openPulls(cursor string) string {
	return "pullRequests(states: [OPEN], " + q.pageAfter(cursor) + ") { " + forwardPageInfo +
		" nodes { number headRefOid baseRefName baseRef { " + refFields + " } isDraft updatedAt } }"
}

// Survey reads the governing files and open pull requests of many repositories.
// One that is gone, or has lost its name or owner, is left out.
// So is one that cannot be read, and then the rest
// come with an error. The queries run one after another, to leave the
// installation's concurrency to webhooks.
func (c *InstallationClient) Survey(ctx context.Context, repos []Repo) ([]Survey, error) {
	var surveys []Survey
	var unread error
	for len(repos) > 0 {
		size, now := min(len(repos), largestBatch), c.app.api.now()
		if limit := c.batchLimit.Load(); limit != nil && now.Before(limit.until) {
			size = min(size, limit.size)
		}
		found, err := c.surveyBatch(ctx, repos[:size])
		if isTooHeavy(err) && size > smallestBatch {
			c.batchLimit.Store(&batchLimit{max(size/2, smallestBatch), now.Add(smallerBatchFor)})
			continue
		}
		repos, surveys, unread = repos[size:], append(surveys, found...), errors.Join(unread, err)
		if _, answered := errors.AsType[graphQLError](err); err != nil && !answered {
			break
		}
	}
	return surveys, wrap(fmt.Sprintf("survey installation %d", c.id), unread)
}

// isTooHeavy reports whether GraphQL may have given up on a query for its size.
func isTooHeavy(err error) bool {
	failure, _ := errors.AsType[graphQLError](err)
	return hasStatus(err, http.StatusBadGateway, http.StatusGatewayTimeout) ||
		failure.Type == "RESOURCE_LIMITS_EXCEEDED" || mentions(failure.Message, "timeout")
}

func (c *InstallationClient) surveyBatch(ctx context.Context, repos []Repo) ([]Survey, error) {
	q := &query{name: "Survey"}
	nodes, fields, rules := make([]surveyNode, len(repos)), make([]*field, len(repos)), make([]Rules, len(repos))
	organizations := map[string]*organizationContract{}
	for i, repo := range repos {
		if organizations[repo.Owner] == nil {
			organizations[repo.Owner] = q.addOrganizationContract(repo.Owner, false)
		}
		fields[i] = q.addRepository(repo.Owner, repo.Name, repositoryFields+" "+q.openPulls("")+" "+mergedPulls, &nodes[i])
		fields[i].tolerates = func(failure graphQLError, _ int) bool { return !isTooHeavy(failure) }
		q.addRules(fields[i], false, &rules[i])
	}
	if err := c.run(ctx, q); err != nil {
		return nil, err
	}

	var surveys []Survey
	var unread error
	for i, repo := range repos {
		node, failure := nodes[i], fields[i].failure
		if failure != nil && !isOutOfReach(*failure, len(failure.Path)-1) {
			unread = errors.Join(unread, fmt.Errorf("%s: %w", repo, *failure))
		}
		if failure == nil && !fields[i].answered {
			return nil, incomplete(repo.String())
		}
		if !node.is(repo) || node.IsArchived {
			continue
		}
		if err := organizations[repo.Owner].addTo(&rules[i].Governance, node.Name); err != nil {
			return nil, err
		}
		repo.Owner, repo.Name = node.Owner.Login, node.Name
		pulls, err := c.allOpenPulls(ctx, repo, node.PullRequests)
		if errors.Is(err, errMoved) {
			continue
		}
		if err != nil {
			return nil, err
		}
		surveys = append(surveys, Survey{Rules: rules[i], Repo: repo, Pulls: pulls, Merged: node.Merged.Nodes})
	}
	return surveys, unread
}

func (c *InstallationClient) allOpenPulls(ctx context.Context, repo Repo, first *connection[openPullNode]) ([]OpenPull, error) {
	nodes, err := allNodes(first, func(cursor string) (*connection[openPullNode], error) {
		var more surveyNode
		q := &query{name: "OpenPulls"}
		q.addRepository(repo.Owner, repo.Name, repositoryFields+" "+q.openPulls(cursor), &more)
		if err := c.run(ctx, q); err != nil {
			return nil, err
		}
		if !more.is(repo) {
			return nil, errMoved
		}
		return more.PullRequests, nil
	})
	return convert(nodes, func(node *openPullNode) OpenPull {
		node.BaseTip = node.BaseRef.Target.OID
		return node.OpenPull
	}), err
}
