package dependencies

import (
	"strings"

	"golang.org/x/mod/modfile"
)

func readGoMod(text string) (*contents, error) {
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		return nil, err
	}
	// It is a lock file too: it lists the indirect modules, without saying what needs each.
	lock := newLock()
	for _, required := range file.Require {
		if !required.Indirect {
			lock.declare("", required.Mod.Path, required.Mod.Version)
		}
		lock.lock(required.Mod.Path, release{version: required.Mod.Version, needs: []string{anyPackage}})
	}
	for _, statement := range file.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			if statement.Token[0] != "require" {
				lock.keep(statement.Token...)
			}
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				if statement.Token[0] != "require" {
					lock.keep(statement.Token[0], strings.Join(line.Token, " "))
				}
			}
		}
	}
	return lock, nil
}

// readGoSum keeps only checksums: go.mod alone chooses versions, and a line here installs nothing.
func readGoSum(text string) (*contents, error) {
	lock := newLock()
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); len(fields) {
		case 0:
		case 3:
			lock.addChecksum(fields[0], fields[1], fields[2])
		default:
			return nil, errUnknownLayout
		}
	}
	return lock, nil
}
