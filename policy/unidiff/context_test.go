package unidiff_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

func TestAWholeFileHoldsBothVersions(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(13, 30))
	for range 200 {
		var before, after string
		for n := range 1 + random.IntN(60) {
			line := strconv.Itoa(n) + "\n"
			before += line
			after += []string{"", "new " + line, line + "more " + line, line}[min(random.IntN(20), 3)]
		}
		hunks, err := unidiff.HunksBetween(before, after)
		require.NoError(t, err)
		whole, fits := unidiff.WholeFile(before, hunks)
		require.True(t, fits)
		var old, current []string
		for _, line := range whole {
			if line.Kind != policy.Added {
				old = append(old, line.Text+"\n")
			}
			if line.Kind != policy.Removed {
				current = append(current, line.Text+"\n")
				require.Len(t, current, line.Number)
			}
		}
		require.Equal(t, []string{before, after}, []string{strings.Join(old, ""), strings.Join(current, "")})
		require.Equal(t, slices.Concat(hunks...), slices.Concat(unidiff.Around(whole, 3)...))

		_, fits = unidiff.WholeFile("another\n"+before, hunks)
		require.Equal(t, len(hunks) == 0, fits)
	}
}
