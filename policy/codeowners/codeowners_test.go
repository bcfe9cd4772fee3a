package codeowners_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
)

func TestCodeownersAgreesWithCorpus(t *testing.T) {
	t.Parallel()
	outsidedata.Read(t, "corpus", "README.md")
	sources, err := filepath.Glob("../../../shared/corpus/codeowners/*/source.json")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, source := range sources {
		name := filepath.Base(filepath.Dir(source))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			read := func(file string) []byte { return outsidedata.Read(t, "corpus", "codeowners", name, file) }
			owners := codeowners.Parse(read("CODEOWNERS"))

			var facts struct {
				InvalidLines []int `json:"invalid_lines"`
			}
			require.NoError(t, json.Unmarshal(read("source.json"), &facts))
			skipped := []int{}
			for _, problem := range owners.Problems() {
				skipped = append(skipped, problem.Line)
			}
			assert.Equal(t, facts.InvalidLines, skipped)

			for _, row := range strings.Split(strings.TrimSpace(string(read("expected.tsv"))), "\n")[1:] {
				path, _, _ := strings.Cut(row, "\t")
				line := owners.Line(path)
				names := strings.Trim(fmt.Sprint(owners.Owners(path)), "[]")
				if names == "" {
					names = "-"
				}
				assert.Equal(t, row, fmt.Sprintf("%s\t%s\t%d", path, names, line.Number))
			}
		})
	}
}

func TestCodeownersReadsMessyFiles(t *testing.T) {
	t.Parallel()
	owners := codeowners.Parse([]byte("\uFEFF* @all\r\n/ @nobody\r\n/a\\ b/ @spaced # why\r\n/é/ @x, @y\r\n/free\r\n"))
	assert.Equal(t, []policy.Owner{"@all"}, owners.Owners("é/f"))
	assert.Equal(t, []policy.Owner{"@spaced"}, owners.Owners("a b/f"))
	assert.Empty(t, owners.Owners("free/f"))
	assert.Equal(t, []policy.Problem{
		{Line: 4, Column: 5, Message: `"@x," is not an owner`, Suggestion: "remove the punctuation after it"},
	}, owners.Problems())
	assert.Len(t, codeowners.Parse([]byte("# owners\r* @all\r")).Problems(), 1)
}

func TestAbsentOrOversizedCodeownersOwnsNothing(t *testing.T) {
	t.Parallel()
	var absent *codeowners.File
	assert.Empty(t, absent.Owners("a"))
	assert.Empty(t, absent.Problems())
	assert.Empty(t, absent.Lines())

	huge := codeowners.Parse([]byte("* @all\n" + strings.Repeat("\n", codeowners.MaxBytes)))
	assert.Empty(t, huge.Owners("a"))
	require.Len(t, huge.Problems(), 1)
	assert.Contains(t, huge.Problems()[0].Message, "larger than 3 MB")
}

func BenchmarkCodeowners(b *testing.B) {
	shapes := []string{"/services/s%d/api/", "*.e%d", "**/module%d", "**/*part%d*", "/apps/*/feature%d/**/*.go"}
	for _, lines := range []int{5_000, 80_000} {
		var text strings.Builder
		for i := range lines {
			fmt.Fprintf(&text, shapes[i%len(shapes)]+" @acme/t%[1]d\n", i)
		}
		paths := make([]string, 3000)
		for i := range paths {
			paths[i] = fmt.Sprintf("services/s%d/api/module%d/handler_part%d.go", i*5%lines, i, i)
		}
		b.Run(fmt.Sprintf("%d lines, %d KB, 3000 paths", lines, text.Len()>>10), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				owners := codeowners.Parse([]byte(text.String()))
				for _, path := range paths {
					require.NotEmpty(b, owners.Owners(path))
				}
			}
		})
	}
}
