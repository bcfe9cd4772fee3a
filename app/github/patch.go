package github

import (
	"fmt"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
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
	p.hunks = append(p.hunks, unidiff.Hunk(fragment))
	p.additions += int(fragment.LinesAdded)
	p.deletions += int(fragment.LinesDeleted)
	for _, line := range fragment.Lines {
		if line.New() {
			p.growth += len(line.Line)
		}
		if line.Old() {
			p.growth -= len(line.Line)
		}
	}
}
