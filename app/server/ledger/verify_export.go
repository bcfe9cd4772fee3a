package ledger

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/approval-gate/approval-gate/templates/audit"
)

// maxLineBytes is several times an entry that lists 3,000 of the longest paths.
const maxLineBytes = 64 << 20

// ErrNotAnExport means that a file does not even begin like an export.
var ErrNotAnExport = errors.New("it is not an export in JSON Lines")

// An entry's line ends with its hash, so that the hash covers every other byte.
var lineEnd = regexp.MustCompile(`^,"hash":"([0-9a-f]{64})"\}$`)

var plainKey = regexp.MustCompile(`^"[a-z_]+"$`)

const lineEndBytes = len(`,"hash":""}`) + 64

// ExportCheck is what an export must satisfy beyond its own hashes.
type ExportCheck struct {
	// Hashes were kept elsewhere, and must be in it.
	Hashes []string
	// Complete makes an entry that is left out a fault.
	Complete bool
}

// Verify checks an export, whole or filtered, and stops at the first fault.
func (c ExportCheck) Verify(export io.Reader) (audit.Verification, error) {
	v := audit.Verification{Export: true}
	var err error
	if v.Missing, err = ParseHashes(c.Hashes); err != nil {
		return v, err
	}
	lines := bufio.NewScanner(transform.NewReader(export, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	for number := 1; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if v.Entries == 0 && line[0] != '{' {
			return v, fmt.Errorf("%w: line %d is not an entry, and CSV cannot be verified", ErrNotAnExport, number)
		}
		if v.Fault, v.At = c.follow(&v, line); v.Fault != "" {
			v.Line = number
			return v, nil
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return v, fmt.Errorf("the line after entry %d is longer than %d MB, which no entry is", v.Last, maxLineBytes>>20)
	case err != nil:
		return v, err
	case v.Entries == 0 && c.Complete:
		v.Fault, v.At, v.Line = audit.Removed, 1, 1
	case len(v.Missing) > 0:
		v.Fault = audit.CutOff
	}
	return v, nil
}

// follow adds a line to the verification, or returns its fault and the entry that this concerns.
func (c ExportCheck) follow(v *audit.Verification, line []byte) (audit.Fault, int64) {
	seq, err := strconv.ParseInt(gjson.GetBytes(line, "seq").Raw, 10, 32)
	if err != nil || seq < 1 {
		return audit.Unreadable, v.Last + 1
	}
	hash, previous, sound := readLine(line)
	switch {
	case !sound || (seq == 1) != (previous == ""):
		return audit.Changed, seq
	case seq == v.Last:
		return audit.Repeated, seq
	case seq < v.Last:
		return audit.Reordered, seq
	case seq == v.Last+1 && previous != v.Hash:
		// This entry is sound in itself, so the one before was given a new hash.
		return audit.Changed, v.Last
	case seq > v.Last+1 && c.Complete:
		return audit.Removed, v.Last + 1
	case seq > v.Last+1 && v.FirstLeftOut == 0:
		v.FirstLeftOut = v.Last + 1
	}
	accept(v, seq, hash)
	return "", 0
}

// readLine reports whether a line is one JSON object that matches the hash at its end.
func readLine(line []byte) (hash, previous string, sound bool) {
	cut := max(0, len(line)-lineEndBytes)
	end := lineEnd.FindSubmatch(line[cut:])
	hashed := slices.Concat(line[:cut], []byte("}"))
	if end == nil || hashOf(hashed) != string(end[1]) || !json.Valid(line) || !hasPlainKeys(gjson.ParseBytes(line)) {
		return "", "", false
	}
	return string(end[1]), gjson.GetBytes(hashed, "previous").Str, true
}

// hasPlainKeys reports whether every key is in lower case and used once in its
// object. Programs would disagree on what any other entry says.
func hasPlainKeys(value gjson.Result) bool {
	seen, plain := map[string]bool{}, true
	value.ForEach(func(key, inner gjson.Result) bool {
		if key.Type == gjson.String {
			plain = !seen[key.Raw] && plainKey.MatchString(key.Raw)
			seen[key.Raw] = true
		}
		plain = plain && (inner.Type != gjson.JSON || hasPlainKeys(inner))
		return plain
	})
	return plain
}
