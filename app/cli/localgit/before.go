package localgit

import (
	"context"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
)

// ReadBefore gives changes the old files that a verdict under the contract can depend on.
// One that git does not have stays unread.
func (w *Workspace) ReadBefore(ctx context.Context, changes []policy.Change, contract *policy.Contract) error {
	blobs := changekind.WantedBlobs(changes, contract)
	if len(blobs) == 0 || !w.IsRepository() {
		return nil
	}
	found, err := w.objects(ctx, changekind.MaxFileBytes, blobs...)
	if err != nil {
		return err
	}
	texts := map[string]string{}
	for i, blob := range blobs {
		if found[i].kind == "blob" {
			texts[blob] = string(found[i].content)
		}
	}
	changekind.Supply(changes, texts)
	return nil
}
