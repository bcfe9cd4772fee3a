package hook

import (
	"path/filepath"
	"slices"
	"strings"
)

// changedFiles returns the files that a command run in dir plainly writes, moves or removes.
func (c command) changedFiles(dir string) []string {
	if c.is("git") {
		if elsewhere, rest := c.cutOption("-C"); len(elsewhere) > 0 {
			dir, c = resolve(dir, elsewhere[0]), rest
		}
		if c = c.operands(); len(c) == 0 {
			return nil
		}
	}
	switch {
	case c.is("rm", "tee", "touch", "unlink", "truncate"):
		return expanded(dir, c.operands())
	case c.is("sed", "perl") && (c.hasLetter('i') || c.hasPrefix("-i", "-pi", "--in-place")):
		// Which operands are scripts depends on the options, but a file edited in place exists.
		return slices.DeleteFunc(expanded(dir, c.operands()), func(file string) bool { return !isFile(file) })
	case c.is("mv", "cp", "ln"):
		target, rest := c.cutOption("-t")
		operands := append(rest.operands(), target...)
		if len(operands) < 2 {
			return nil
		}
		last := len(operands) - 1
		sources := expanded(dir, operands[:last])
		if c.is("mv") {
			return append(sources, destinations(sources, resolve(dir, operands[last]))...)
		}
		return destinations(sources, resolve(dir, operands[last]))
	}
	return nil
}

// destinations returns where the sources of cp or mv end up.
func destinations(sources []string, target string) []string {
	if !isDirectory(target) {
		return expanded("", []string{target})
	}
	files := make([]string, len(sources))
	for i, source := range sources {
		files[i] = filepath.Join(target, filepath.Base(source))
	}
	return files
}

// resolve returns a path from dir, or unknown if the text does not show where it starts.
func resolve(dir, path string) string {
	if path == "" || path[0] == '~' || strings.HasPrefix(path, unknown) || dir == unknown && !filepath.IsAbs(path) {
		return unknown
	}
	return within(dir, path)
}

func expanded(dir string, patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		if pattern = resolve(dir, pattern); pattern == unknown {
			continue
		}
		matches, _ := filepath.Glob(pattern) // a malformed pattern is a plain name
		if len(matches) == 0 {
			matches = []string{strings.ReplaceAll(pattern, "*", unknown)}
		}
		files = append(files, matches...)
	}
	return files
}
