package dependencies

import (
	"strings"

	"golang.org/x/mod/modfile"
)

func (c *contents) readGoMod(text string) error {
	file, err := modfile.Parse("go.mod", []byte(text), nil)
	if err != nil {
		return err
	}
	// It is a lock file too: it lists the indirect modules, without saying what needs each.
	for _, required := range file.Require {
		if !required.Indirect {
			c.declare("", required.Mod.Path, required.Mod.Version)
		}
		c.lock(required.Mod.Path, release{version: required.Mod.Version, needs: []string{anyPackage}})
	}
	for _, statement := range file.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			if statement.Token[0] != "require" {
				c.keep(statement.Token...)
			}
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				if statement.Token[0] != "require" {
					c.keep(statement.Token[0], strings.Join(line.Token, " "))
				}
			}
		}
	}
	return nil
}

// readGoSum keeps only checksums: go.mod alone chooses versions, and a line here installs nothing.
func (c *contents) readGoSum(text string) error {
	for line := range strings.Lines(text) {
		switch fields := strings.Fields(line); len(fields) {
		case 0:
		case 3:
			c.addChecksum(fields[0], fields[1], fields[2])
		default:
			return errUnknownLayout
		}
	}
	return nil
}
