package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxHeldUnmeasured is how much input is kept in memory before its size is known.
const maxHeldUnmeasured = 4 << 20

// readInput reads a file, or standard input, of at most limit bytes. It may start with
// a byte order mark, as PowerShell's > writes. Larger input is refused without being held.
func readInput(name string, stdin io.Reader, limit int64) (string, error) {
	source := stdin
	if name != StandardInput {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	source = io.LimitReader(source, limit+1)
	start, err := io.ReadAll(io.LimitReader(source, maxHeldUnmeasured))
	if err != nil {
		return "", err
	}
	size, whole := int64(len(start)), io.Reader(bytes.NewReader(start))
	if size == maxHeldUnmeasured {
		// A pipe has no size until it ends, so the rest waits on disk.
		rest, err := os.CreateTemp("", "approval-gate-")
		if err != nil {
			return "", err
		}
		defer os.Remove(rest.Name())
		defer rest.Close()
		restSize, err := io.Copy(rest, source)
		if err != nil {
			return "", err
		}
		size, whole = size+restSize, io.MultiReader(whole, io.NewSectionReader(rest, 0, restSize))
	}
	if size > limit {
		return "", fmt.Errorf("%s is larger than %s", name, humanize.IBytes(uint64(limit)))
	}
	var text strings.Builder
	text.Grow(int(size))
	_, err = io.Copy(&text, transform.NewReader(whole, unicode.BOMOverride(transform.Nop)))
	return text.String(), err
}
