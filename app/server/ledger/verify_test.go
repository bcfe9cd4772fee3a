package ledger_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func (b testLedger) verify(t *testing.T, hashes ...string) string {
	t.Helper()
	result, err := b.Verify(t.Context(), hashes...)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, result.Print(&text))
	return text.String()
}

func TestVerifyNamesTheFirstEntryThatWasTamperedWith(t *testing.T) {
	t.Parallel()
	const retitle = `UPDATE ledger SET data = REPLACE(data, 'acme/shop', 'acme/other') WHERE seq `
	for name, test := range map[string]struct {
		statements []string
		rehash     int
		want       string
	}{
		"text":              {statements: []string{retitle + `IN (3, 5)`}, want: "Entry 3 was changed. The entries before it are intact.\n"},
		"text and hash":     {statements: []string{retitle + `= 3`}, rehash: 3, want: "Entry 3 was changed."},
		"the last and hash": {statements: []string{retitle + `= 6`}, rehash: 6, want: "Entry 6 was changed."},
		"no longer JSON":    {statements: []string{`UPDATE ledger SET data = 'x' WHERE seq = 2`}, rehash: 2, want: "Entry 2 was changed."},
		"hidden by column":  {statements: []string{`UPDATE ledger SET repository_id = 9 WHERE seq = 4`}, want: "Entry 4 was changed."},
		"hidden by date":    {statements: []string{`DELETE FROM ledger_days WHERE first_seq = 2`}, want: "Entry 2 was changed."},
		"the first removed": {statements: []string{`DELETE FROM ledger WHERE seq = 1`}, want: "Entry 1 was removed.\n"},
		"one removed":       {statements: []string{`DELETE FROM ledger WHERE seq = 4`}, want: "Entry 4 was removed."},
		"the tail removed":  {statements: []string{`DELETE FROM ledger WHERE seq > 4`}, want: "Entry 5 was removed."},
		"two swapped": {statements: []string{
			`UPDATE ledger SET seq = 99 WHERE seq = 2`, `UPDATE ledger SET seq = 2 WHERE seq = 5`, `UPDATE ledger SET seq = 5 WHERE seq = 99`,
		}, want: "Entry 2 was reordered."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			storetest.Both(t, func(t *testing.T, location string) {
				b := open(t, location)
				b.append(t, history(6)...)
				for _, statement := range test.statements {
					b.exec(t, statement)
				}
				if test.rehash != 0 {
					var data []byte
					require.NoError(t, b.DB.QueryRow(`SELECT data FROM ledger WHERE seq = $1`, test.rehash).Scan(&data))
					b.exec(t, `UPDATE ledger SET hash = $1 WHERE seq = $2`, fmt.Sprintf("%x", sha256.Sum256(data)), test.rehash)
				}
				assert.Contains(t, b.verify(t), test.want)
			})
		})
	}
}

func TestAHashFromACheckRevealsACutOffTail(t *testing.T) {
	t.Parallel()
	b := open(t, storetest.SQLite(t))
	assert.Equal(t, "The ledger is intact: 0 entries.\n", b.verify(t))
	assert.Empty(t, b.append(t))
	early, late := b.append(t, history(3)...), b.append(t, history(2)...)
	assert.Equal(t, "The ledger is intact: 5 entries.\nLast hash: "+late+"\n", b.verify(t, early, "`"+strings.ToUpper(late[:12])+"`"))

	b.exec(t, `DELETE FROM ledger WHERE seq > 3`)
	b.exec(t, `UPDATE ledger_head SET seq = 3, hash = $1`, early)
	assert.Contains(t, b.verify(t), "intact: 3 entries")
	assert.Contains(t, b.verify(t, early, late), "The ledger ends at entry 3 and does not hold:\n  "+late+"\nIts end was cut off")

	_, err := b.Verify(t.Context(), "abc")
	require.ErrorContains(t, err, `"abc" is not a ledger hash`)
}
