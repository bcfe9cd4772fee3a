package dependencies

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// gemLine matches a gem with its version or range, and the platform that a version may end in.
var gemLine = lazy.Regexp(`^([\w.-]+)(?: \(([^()-]*)(?:-[\w.-]+)?\))?!?(?: (sha256=\w+))?$`)

// readGemfileLock reads Bundler's own format, which has no parser in Go.
func (c *contents) readGemfileLock(text string) error {
	reader := gemfileLockReader{contents: c}
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case content == "":
		case indent == 0 && strings.Trim(content, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ") == "":
			reader.section, reader.source, reader.last = content, content, nil
			reader.keep(content)
		case indent == 0 || !reader.read(indent, content):
			return errUnknownLayout
		}
	}
	if !slices.Contains(reader.rest, "DEPENDENCIES") {
		return errUnknownLayout
	}
	return nil
}

type gemfileLockReader struct {
	*contents
	section, source string
	last            *release // the gem whose dependencies follow
}

// read takes an indented line, and reports whether it can stand where it does.
func (r *gemfileLockReader) read(indent int, content string) bool {
	gem := gemLine().FindStringSubmatch(content)
	isSource := slices.Contains([]string{"GEM", "GIT", "PATH"}, r.section)
	switch {
	case isSource && indent == 2:
		r.source += " " + content
		r.keep(content)
	case r.section == "BUNDLED WITH":
		r.declare(r.section, "bundler", content)
	case !isSource && r.section != "DEPENDENCIES" && r.section != "CHECKSUMS":
		r.keep(content)
	case gem == nil:
		return false
	case r.section == "DEPENDENCIES":
		r.declareLocked("", gem[1])
	case r.section == "CHECKSUMS":
		r.addChecksum(gem[1], gem[2], gem[3])
	case r.section == "PATH" && indent == 4:
		r.addOwnVersion(gem[1], gem[2])
	case indent == 4:
		r.lock(gem[1], release{version: gem[2], source: r.source})
		r.last = &r.locked[gem[1]][len(r.locked[gem[1]])-1]
	case r.last != nil:
		r.last.needs = append(r.last.needs, gem[1])
	default:
		return r.section == "PATH"
	}
	return true
}
