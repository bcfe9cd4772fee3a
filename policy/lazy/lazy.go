// Package lazy keeps the compiling of regular expressions out of the program's start.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp returns a function that gives an expression, compiled on first use, which matches any of the alternatives.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
