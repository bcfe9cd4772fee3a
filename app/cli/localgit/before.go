package localgit

import (
	"context"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
)

// ReadBefore gives changes the old files that a verdict under the contract can depend on.
// One that git does not have stays unread.
func (w *Workspace) ReadBefore(ctx context.Context, changes []policy.Change, contract *policy.Contract) error {
	texts, err := w.Texts(ctx, changekind.WantedBlobs(changes, contract), changekind.MaxFileBytes, changekind.MaxBytes)
	changekind.Supply(changes, texts)
	return err
}

// Texts reads files by blob id. It leaves out those that git does not have, and those past the limits.
func (w *Workspace) Texts(ctx context.Context, blobs []string, fileLimit, totalLimit int) (map[string]string, error) {
	if len(blobs) == 0 || !w.IsRepository() {
		return nil, nil
	}
	found, err := w.objects(ctx, fileLimit, blobs...)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for i, blob := range blobs {
		if size := len(found[i].content); found[i].kind == "blob" && size <= min(fileLimit, totalLimit) {
			texts[blob], totalLimit = string(found[i].content), totalLimit-size
		}
	}
	return texts, nil
}
