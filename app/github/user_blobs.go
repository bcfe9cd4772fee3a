package github

import (
	"bytes"
	"context"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// DiffBlobs works out one file's changed lines from its two blobs, for showing. A binary file has none.
func (u *User) DiffBlobs(ctx context.Context, repo Repo, file policy.FileChange) (policy.Change, error) {
	change := policy.Change{FileChange: file}
	var texts [2][]byte
	for i, oid := range []string{file.OldBlob, file.NewBlob} {
		if oid == "" {
			continue
		}
		text, err := readBlob(ctx, u.in(repo), oid)
		if err != nil || len(text) > policy.MaxFileScanBytes {
			return change, markNotFound(err)
		}
		if bytes.IndexByte(text[:min(len(text), binaryProbe)], 0) >= 0 {
			change.Content = policy.Binary
			return change, nil
		}
		texts[i] = text
	}
	found, err := parsePatch(unidiff.Between(texts[0], texts[1]))
	if err == nil {
		change.Content, change.Hunks, change.Additions, change.Deletions = policy.Text, found.hunks, found.additions, found.deletions
	}
	return change, err
}
