package github

import (
	"context"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// readSpanPaths lists the files that some commits change. It returns nil if GitHub
// cannot list them all, or no longer has the commits.
func (c *Client) readSpanPaths(ctx context.Context, span pr.Span) ([]string, error) {
	found, err := get[restComparison](ctx, c.rest, comparePath(string(span.From), span.To, 1, 1))
	switch {
	case isMissing(err) || isUndiffable(err):
		return nil, nil
	case err != nil || found.Files == nil || len(found.Files) >= maxComparedFiles:
		return nil, err
	}
	paths := []string{}
	for _, file := range found.Files {
		if paths = append(paths, file.Path); file.OldPath != "" {
			paths = append(paths, file.OldPath)
		}
	}
	return paths, nil
}
