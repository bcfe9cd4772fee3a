package github

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/approval-gate/approval-gate/policy"
)

// patch is one file's hunks and what they add up to.
type patch struct {
	hunks                []policy.Hunk
	additions, deletions int
	// growth is the change in the file's size, in bytes.
	growth int
}

// parsePatch reads hunks as GitHub sends them, without a file header.
func parsePatch(text string) (patch, error) {
	if text == "" {
		return patch{}, nil
	}
	files, _, err := gitdiff.Parse(strings.NewReader("--- a/file\n+++ b/file\n" + text + "\n"))
	if err != nil {
		return patch{}, fmt.Errorf("parse a patch: %w", err)
	}
	var found patch
	for _, file := range files {
		for _, fragment := range file.TextFragments {
			found.add(fragment)
		}
	}
	return found, nil
}

func (p *patch) add(fragment *gitdiff.TextFragment) {
	hunk := make(policy.Hunk, len(fragment.Lines))
	oldNumber, newNumber := int(fragment.OldPosition), int(fragment.NewPosition)
	for i, line := range fragment.Lines {
		hunk[i] = policy.Line{Kind: policy.Context, Number: newNumber, Text: strings.TrimSuffix(strings.TrimSuffix(line.Line, "\n"), "\r")}
		switch line.Op {
		case gitdiff.OpAdd:
			hunk[i].Kind = policy.Added
			p.additions, p.growth, newNumber = p.additions+1, p.growth+len(line.Line), newNumber+1
		case gitdiff.OpDelete:
			hunk[i].Kind, hunk[i].Number = policy.Removed, oldNumber
			p.deletions, p.growth, oldNumber = p.deletions+1, p.growth-len(line.Line), oldNumber+1
		case gitdiff.OpContext:
			oldNumber, newNumber = oldNumber+1, newNumber+1
		}
	}
	p.hunks = append(p.hunks, hunk)
}

// diffTexts makes the patch that GitHub left out. The anchored diff it uses takes
// O(n log n) time on any input, and keeps scattered changes apart.
func diffTexts(before, after []byte) (patch, error) {
	_, hunks, _ := bytes.Cut(diff.Diff("before", before, "after", after), []byte("+++ after\n"))
	return parsePatch(string(bytes.TrimSuffix(hunks, []byte("\n"))))
}
