package unidiff

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/approval-gate/approval-gate/policy"
)

// Stream reads diffs as git's plumbing prints them. It keeps no more text than
// policy would scan, however much git sends.
type Stream struct {
	reader *bufio.Reader
	file   []byte
}

// NewStream reads from git's standard output.
func NewStream(output io.Reader) *Stream {
	return &Stream{reader: bufio.NewReaderSize(output, 64<<10)}
}

// Until returns the changes up to a line that holds only the given commit id,
// which it passes over, or up to the end if the id is empty.
func (s *Stream) Until(commit string) ([]policy.Change, error) {
	var changes []policy.Change
	budget := policy.MaxScanBytes
	for {
		whole, err := s.readFile(commit, min(budget, policy.MaxFileScanBytes))
		if err != nil {
			return nil, err
		}
		if len(s.file) == 0 {
			break
		}
		change, err := s.parse(whole && len(s.file) <= budget)
		if err != nil {
			return nil, fmt.Errorf("read git's diff: %w", err)
		}
		if change.Content == policy.Text {
			budget -= len(s.file)
		}
		changes = append(changes, change)
	}
	if commit != "" {
		if _, err := s.reader.Discard(len(commit) + 1); err != nil {
			return nil, fmt.Errorf("git's diff ends before commit %s: %w", commit, err)
		}
	}
	return combine(changes), nil
}

// readFile fills s.file with one file's diff, and reports whether that fitted in the limit.
func (s *Stream) readFile(commit string, limit int) (whole bool, err error) {
	const headerRoom = 64 << 10
	s.file, whole = s.file[:0], true
	for atLineStart := true; ; {
		if atLineStart && (len(s.file) > 0 && s.nextIs(gitHeader) || commit != "" && s.nextIs(commit)) {
			return whole, nil
		}
		piece, err := s.reader.ReadSlice('\n')
		if whole = whole && len(s.file)+len(piece) <= limit+headerRoom; whole {
			s.file = append(s.file, piece...)
		}
		switch atLineStart = err == nil; {
		case errors.Is(err, io.EOF):
			return whole, nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return false, err
		}
	}
}

func (s *Stream) nextIs(prefix string) bool {
	next, _ := s.reader.Peek(len(prefix)) // a read error shows again at the next read
	return string(next) == prefix
}

func (s *Stream) parse(whole bool) (policy.Change, error) {
	if whole {
		return parseFile(string(s.file))
	}
	header, hunks, _ := bytes.Cut(s.file, []byte("\n@@ -"))
	change, err := parseFile(string(header) + "\n")
	if change.Content = policy.Unscanned; bytes.IndexByte(hunks[:min(len(hunks), binaryProbe)], 0) >= 0 {
		change.Content = policy.Binary
	}
	return change, err
}
