package github

import (
	"strconv"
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
	var found patch
	for _, file := range files {
		for _, fragment := range file.TextFragments {
			found.add(fragment)
		}
	}
	return found, wrap("parse a patch", err)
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

// diffTexts gives a change the lines in which its two versions differ.
func diffTexts(change *policy.Change, before, after []byte) error {
	found, err := parsePatch(unidiff.Between(before, after))
	if err == nil {
		change.Content, change.Hunks, change.Additions, change.Deletions = policy.Text, found.hunks, found.additions, found.deletions
	}
	return wrap("diff "+strconv.Quote(change.Path), err)
}

// usePatch takes GitHub's patch if it accounts for every line counted, and for
// the change in size where that is known.
func (f *changedFile) usePatch(text string) {
	found, err := parsePatch(text)
	sized := f.before.size != unknownSize && f.after.size != unknownSize
	if err == nil && len(found.hunks) > 0 && found.additions == f.Additions && found.deletions == f.Deletions &&
		(!sized || found.growth == f.after.size-f.before.size) {
		f.Content, f.Hunks = policy.Text, found.hunks
	}
}
