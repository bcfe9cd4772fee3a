// Package outsidedata gives tests the data that is kept beside the repository.
package outsidedata

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Read returns a file under ../shared, or skips the test.
func Read(t *testing.T, name ...string) []byte {
	t.Helper()
	root := "."
	for range 4 {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
			root = filepath.Join(root, "..")
		}
	}
	data, err := os.ReadFile(filepath.Join(root, "..", "shared", filepath.Join(name...)))
	if os.IsNotExist(err) {
		t.Skip("outside data is not present")
	}
	require.NoError(t, err)
	return data
}
