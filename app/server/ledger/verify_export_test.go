package ledger_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

// exported returns the lines of a whole export of six entries, and the last hash.
func exported(t *testing.T) (lines []string, last string) {
	t.Helper()
	b, entries := open(t, storetest.SQLite(t)), history(6)
	for i := range entries {
		entries[i].Title = `認証を直す ,"hash":"` + "\xff\u2028"
	}
	last = b.append(t, entries...)
	return slices.Collect(strings.Lines(b.export(t, ledger.Filter{Repositories: []int64{1, 2, 3}}, ledger.JSONLines))), last
}

func verifyExport(t *testing.T, check ledger.ExportCheck, export string) (sound bool, text string) {
	t.Helper()
	result, err := check.Verify(strings.NewReader(export))
	if err != nil {
		return false, err.Error()
	}
	var out strings.Builder
	require.NoError(t, result.Print(&out))
	return result.Fault == "", out.String()
}

// rehashed gives a line the hash that its changed text has.
func rehashed(line string) string {
	text := line[:strings.LastIndex(line, `,"hash":"`)]
	return fmt.Sprintf("%s,\"hash\":\"%x\"}\n", text, sha256.Sum256([]byte(text+"}")))
}

// The manual's script must agree with the program on every export.
func TestHonestAndForgedExports(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../../../docs/audit.md")
	require.NoError(t, err)
	script := string(regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(manual)[1])
	l, _ := exported(t)
	whole := strings.Join(l, "")
	edit := func(line, old, with string) string { return strings.Replace(line, old, with, 1) }
	hashOfThird := l[2][strings.LastIndex(l[2], `,"hash":"`) : len(l[2])-2]

	const complete, selection, third = "complete", "a selection", "Entry 3 was changed"
	for name, test := range map[string]struct{ export, want string }{
		"whole":               {whole, complete},
		"saved on Windows":    {"\uFEFF" + strings.ReplaceAll(whole, "\n", "\r\n") + "\r\n", complete},
		"without a last line": {strings.TrimSpace(whole), complete},
		"filtered":            {l[1] + l[2] + l[5], selection},
		"a line removed":      {l[0] + l[1] + l[3], selection},

		"a key after the hash":      {l[0] + l[1] + edit(l[2], "}\n", `,"kind":"merged"}`+"\n") + l[3], third},
		"the same in a selection":   {edit(l[2], "}\n", `,"kind":"merged"}`+"\n"), third},
		"and the hash again":        {edit(l[2], "}\n", `,"kind":"merged"`+hashOfThird+"}\n"), third},
		"text after the entry":      {edit(l[2], "}\n", "}"+l[3]), third},
		"the hash moved":            {edit(edit(l[2], hashOfThird, ""), `,"at"`, hashOfThird+`,"at"`), third},
		"a value":                   {l[0] + edit(l[2], "acme", "evil"), third},
		"a value, rehashed":         {l[1] + rehashed(edit(l[2], "acme", "evil")) + l[3], third},
		"a repeated key, rehashed":  {rehashed(edit(l[2], `,"previous"`, `,"kind":"merged","previous"`)), third},
		"a key in capitals":         {rehashed(edit(l[2], `,"previous"`, `,"Kind":"merged","previous"`)), third},
		"an inner key, rehashed":    {rehashed(edit(l[2], `"login"`, `"login":"x","login"`)), third},
		"renumbered to hide a gap":  {l[0] + l[1] + rehashed(edit(l[3], `"seq":4`, `"seq":3`)), "Entry 2 was changed"},
		"renumbered from the start": {rehashed(edit(l[3], `"seq":4`, `"seq":1`)), "Entry 1 was changed"},
		"swapped":                   {l[0] + l[2] + l[1], "Entry 2 was reordered"},
		"repeated":                  {l[0] + l[1] + l[1], "Entry 2 was repeated"},
		"cut within a line":         {l[0] + l[1] + l[2][:90], third},
		"a line added":              {l[0] + "{}\n" + l[1], "Line 2 is not an entry"},
		"empty":                     {"\n", selection},
		"CSV":                       {"\uFEFFseq,at\n", "CSV cannot be verified"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			honest := test.want == complete || test.want == selection
			sound, text := verifyExport(t, ledger.ExportCheck{}, test.export)
			assert.Equal(t, honest, sound)
			assert.Contains(t, text, test.want)

			if _, err := exec.LookPath("python3"); err != nil {
				t.Skip("the manual's script needs python3")
			}
			python := exec.Command("python3", "-c", script)
			python.Stdin = strings.NewReader(test.export)
			output, err := python.CombinedOutput()
			assert.Equal(t, honest, err == nil, "%s", output)
			assert.Equal(t, honest, strings.HasPrefix(string(output), test.want), "%s", output)
		})
	}
}

func TestAnExportThatPowerShellSavedIsIntact(t *testing.T) {
	t.Parallel()
	lines, last := exported(t)
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(lines, ""))
	require.NoError(t, err)
	sound, text := verifyExport(t, ledger.ExportCheck{Hashes: []string{last}}, saved)
	assert.True(t, sound, text)
}

func TestNoEditOfAnExportPassesAsComplete(t *testing.T) {
	t.Parallel()
	lines, last := exported(t)
	check, whole := ledger.ExportCheck{Hashes: []string{last}, Complete: true}, strings.Join(lines, "")
	for i := range lines {
		sound, text := verifyExport(t, check, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), ""))
		assert.False(t, sound)
		assert.Regexp(t, fmt.Sprintf("Entry %d is missing|ends at entry %d and", i+1, i), text)
	}
	sound, _ := verifyExport(t, ledger.ExportCheck{Complete: true}, "")
	assert.False(t, sound)
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		from := random.IntN(len(whole) - 1)
		to := min(from+pick(random, 0, 1, 2, 40, 900), len(whole)-1)
		forged := whole[:from] + pick(random, "", "0", "}", `"`, `,"kind":"merged"`, lines[2]) + whole[to:]
		sound, text := verifyExport(t, check, forged)
		require.Equal(t, forged == whole, sound, "%s\n%s", forged, text)
	}
}
