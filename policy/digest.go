package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
)

// ChangedLinesDigest hashes what a set of changes adds and removes, and where.
// Line numbers and context are left out, so merging the base branch keeps it.
func ChangedLinesDigest(changes []Change) string {
	files := make([]string, len(changes))
	var text []byte // reused for every line
	for i, change := range changes {
		hash := sha256.New()
		_, _ = fmt.Fprintf(hash, "%q %s\n", change.Paths(), change.Operation)
		if change.OldMode != change.NewMode {
			_, _ = fmt.Fprintln(hash, change.NewMode)
		}
		if change.Content != Text {
			_, _ = fmt.Fprintln(hash, change.NewBlob)
		}
		for _, kind := range []LineKind{Removed, Added} {
			for line := range change.Lines(kind) {
				text = strconv.AppendInt(append(text[:0], byte(kind)), int64(len(line.Text)), 10)
				text = append(append(text, ' '), line.Text...)
				hash.Write(text)
			}
		}
		files[i] = string(hash.Sum(nil))
	}
	slices.Sort(files)
	hash := sha256.New()
	for _, file := range files {
		hash.Write([]byte(file))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
