package reviewer

import (
	"context"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

// Old files are read up to these limits. One past them is shown with the diff's own context.
const (
	maxOldFiles     = 100
	maxOldFileBytes = 256 << 10
)

// TextReader reads files by blob id, leaving out those that are missing or past the limits.
type TextReader func(ctx context.Context, blobs []string, fileLimit, totalLimit int) (map[string]string, error)

// Prompt writes the prompt for some changes, with the code around them. It can return prompt.ErrTooLarge.
func (c *Client) Prompt(ctx context.Context, words opinion.Words, changes []policy.Change, read TextReader) (prompt.Prompt, error) {
	if !prompt.MayFit(changes, c.MaxBytes) {
		return prompt.Prompt{}, prompt.ErrTooLarge
	}
	var blobs []string
	for _, change := range changes {
		if change.Operation == policy.Modify && len(change.Hunks) > 0 && change.OldBlob != "" && len(blobs) < maxOldFiles {
			blobs = append(blobs, change.OldBlob)
		}
	}
	texts, err := read(ctx, blobs, maxOldFileBytes, maxOldFiles*maxOldFileBytes)
	if err != nil {
		return prompt.Prompt{}, fmt.Errorf("read the code around the change: %w", err)
	}
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Before = texts[changes[i].OldBlob]
	}
	return prompt.New(words, changes, c.MaxBytes)
}
