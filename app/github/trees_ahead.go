package github

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	// smallTree is the most entries at which reading a whole tree is quicker than a second round of reads.
	smallTree   = 2000
	cachedTrees = 32
)

// treeCache keeps the small trees of recent merge bases, which many pull requests share.
type treeCache struct {
	trees *lru.Cache[treeKey, *restTree]
	// large has the id of each repository whose tree is not small.
	large sync.Map
}

type treeKey struct {
	repository int64
	commit     pr.SHA
}

func newTreeCache() *treeCache {
	trees, _ := lru.New[treeKey, *restTree](cachedTrees)
	return &treeCache{trees: trees}
}

// readTreesAhead reads the trees of the head and the likely merge base, so that Details needs no call of its own.
// A failed read is left to Details.
func (c *Client) readTreesAhead(ctx context.Context, group Group, comparison *Comparison) {
	q, cache := comparison.query, c.installation.app.trees
	_, large := cache.large.Load(c.given.ID)
	guess := !large && q.MergeBaseHint != ""
	if guess || q.ChangedFilesHint >= maxComparedFiles {
		group.Go(func() error {
			if tree, err := c.readTree(ctx, string(q.Head), true); err == nil {
				comparison.headTree = tree
			}
			return nil
		})
	}
	if key := (treeKey{c.given.ID, q.MergeBaseHint}); guess && !cache.trees.Contains(key) {
		group.Go(func() error {
			if tree, err := c.readTree(ctx, string(key.commit), true); err == nil && (tree.Truncated || len(tree.Entries) > smallTree) {
				cache.large.Store(key.repository, struct{}{})
			} else if err == nil {
				cache.trees.Add(key, tree)
			}
			return nil
		})
	}
}
