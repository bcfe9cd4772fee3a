package localgit

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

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
	found, err := w.objects(ctx, fileLimit, blobs...)
	texts := map[string]string{}
	for _, blob := range blobs {
		if content := found[blob].content; content != nil && len(content) <= min(fileLimit, totalLimit) {
			texts[blob], totalLimit = string(content), totalLimit-len(content)
		}
	}
	return texts, err
}

// object is what a name stands for in the repository.
type object struct {
	id string
	// content is cut one byte past the limit it was read with. It is nil for
	// anything but a file, and once changekind.MaxBytes are in hand.
	content []byte
}

// objects looks up revisions and REVISION:PATH names with one process. It leaves out those that git does not have.
func (w *Workspace) objects(ctx context.Context, limit int, names ...string) (map[string]object, error) {
	if len(names) == 0 || !w.IsRepository() {
		return nil, nil
	}
	cmd := w.git(ctx, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n") + "\n")
	found := map[string]object{}
	return found, stream(cmd, func(output io.Reader) error {
		reader, room := bufio.NewReader(output), changekind.MaxBytes
		for _, name := range names {
			header, err := reader.ReadString('\n')
			if err != nil {
				return err
			}
			if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
				continue
			}
			var o object
			var kind string
			var size int
			if _, err := fmt.Sscan(header, &o.id, &kind, &size); err != nil {
				return fmt.Errorf("git cat-file said %q: %w", header, err)
			}
			if kept := min(size, limit+1); kind == "blob" && kept <= room {
				o.content, room = make([]byte, kept), room-kept
			}
			if _, err := io.ReadFull(reader, o.content); err != nil {
				return err
			}
			if _, err := reader.Discard(size - len(o.content) + 1); err != nil {
				return err
			}
			found[name] = o
		}
		return nil
	})
}
