package github

import (
	"cmp"
	"context"
	"slices"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// QueueEntry is a pull request in a merge queue.
type QueueEntry struct {
	Position, Pull int
	// GroupHead is the commit that merges it with all ahead of it; empty until GitHub has built it.
	PullHead, GroupHead pr.SHA
}

type queueEntryNode struct {
	Position    int
	HeadCommit  objectNode
	PullRequest struct {
		Number     int
		HeadRefOID pr.SHA
	}
}

const queueEntriesSelection = "{ " + forwardPageInfo + " nodes { position headCommit { oid } pullRequest { number headRefOid } } }"

// MergeQueue lists a branch's merge queue from its front. A branch without one has no entries.
func (c *Client) MergeQueue(ctx context.Context, branch string) ([]QueueEntry, error) {
	return attempt(ctx, c, "read the merge queue of "+branch, func() ([]QueueEntry, error) {
		page := func(cursor string) (*connection[queueEntryNode], error) {
			var queue struct{ Entries *connection[queueEntryNode] }
			q := c.newQuery("MergeQueue")
			found := q.repository.add("mergeQueue(branch: "+q.text(branch)+")", "entries("+q.pageAfter(cursor)+") "+queueEntriesSelection, &queue)
			err := c.run(ctx, q)
			if !found.answered && cursor == "" {
				return &connection[queueEntryNode]{Nodes: []*queueEntryNode{}}, err
			}
			return queue.Entries, err
		}
		first, err := page("")
		if err != nil {
			return nil, err
		}
		nodes, err := allNodes(first, page)
		if slices.ContainsFunc(nodes, func(node *queueEntryNode) bool { return node.PullRequest.Number == 0 }) {
			return nil, incomplete("a queued pull request")
		}
		slices.SortStableFunc(nodes, func(a, b *queueEntryNode) int { return cmp.Compare(a.Position, b.Position) })
		return convert(nodes, func(node *queueEntryNode) QueueEntry {
			return QueueEntry{Position: node.Position, Pull: node.PullRequest.Number, PullHead: node.PullRequest.HeadRefOID, GroupHead: node.HeadCommit.OID}
		}), err
	})
}
