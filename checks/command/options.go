package command

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/approval-gate/approval-gate/policy"
)

// readOption consumes --for, --paths or --uses with its value. Any other word,
// such as a flag in a note about what was run, is left alone.
func (c *Command) readOption(w *words) bool {
	name, _, _ := strings.Cut(fold(w.peek()), "=")
	if !strings.HasPrefix(name, "--") {
		name = "-" + name // autocorrect makes one dash of two
	}
	if !slices.Contains([]string{"--for", "--paths", "--path", "--uses"}, name) {
		return false
	}
	_, value, joined := strings.Cut(norm.NFKC.String(w.take()), "=")
	if !joined {
		value = norm.NFKC.String(w.take())
	}
	value = strings.Trim(value, "\"'`“”")
	if c.BadOption == "" && !c.setOption(name, value) {
		c.BadOption = Note(name + " " + value)
	}
	return true
}

// setOption reports whether the value suits the option.
func (c *Command) setOption(name, value string) bool {
	var err error
	switch name {
	case "--for":
		c.For, err = policy.ParseDuration(strings.ToLower(value))
		return err == nil && c.For > 0
	case "--uses":
		c.Uses, err = strconv.Atoi(value)
		return err == nil && c.Uses > 0
	}
	for pattern := range strings.SplitSeq(value, ",") {
		_, err = policy.ParsePattern(pattern)
		if err != nil || strings.ContainsAny(pattern, "{}") || strings.HasPrefix(pattern, "--") || len(c.Paths) == maxPatterns {
			return false
		}
		c.Paths = append(c.Paths, policy.Redact(pattern))
	}
	return true
}
