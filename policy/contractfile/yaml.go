package contractfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy"
)

const (
	// MaxBytes is the largest approval.yml that is read.
	MaxBytes = 256 << 10
	// maxExpandedBytes bounds what aliases may multiply a contract to.
	maxExpandedBytes = 4 * MaxBytes
	maxNesting       = 32
)

// parseYAML returns the root of the one document in text. That of an empty text is null.
func parseYAML(text []byte) (*yaml.Node, *policy.Problem) {
	if len(text) > MaxBytes {
		return nil, &policy.Problem{Line: 1, Column: 1, Message: fmt.Sprintf("the contract is larger than %d KB", MaxBytes>>10),
			Suggestion: "replace lists of files with patterns"}
	}
	root := &yaml.Node{}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxProblem(strings.TrimPrefix(string(text), policy.ByteOrderMark), err)
		case isNull(document.Content[0]):
		case !isNull(root):
			return nil, &policy.Problem{Line: document.Line, Column: document.Column, Message: "a second YAML document starts here",
				Suggestion: "remove the --- line, so that the contract is one document"}
		default:
			root = document.Content[0]
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// checkExpansion refuses aliases that multiply or contain themselves.
func checkExpansion(root *yaml.Node) *policy.Problem {
	budget, culprit := maxExpandedBytes, root
	var fits func(node *yaml.Node, depth int) bool
	fits = func(node *yaml.Node, depth int) bool {
		if budget -= len(node.Value) + 1; budget < 0 || depth > maxNesting {
			return false
		}
		if node.Alias != nil {
			culprit = node
			return fits(node.Alias, depth+1)
		}
		for _, child := range node.Content {
			if !fits(child, depth+1) {
				return false
			}
		}
		return true
	}
	if fits(root, 0) {
		return nil
	}
	return &policy.Problem{Line: culprit.Line, Column: culprit.Column,
		Message:    fmt.Sprintf("with its aliases expanded, the contract is over %d MB or %d levels deep", maxExpandedBytes>>20, maxNesting),
		Suggestion: "write the values out instead of nesting aliases"}
}

// syntaxProblem places a YAML error. The library gives no column, and for a line
// often that of the enclosing block, so the usual causes are looked for from there on.
func syntaxProblem(text string, err error) *policy.Problem {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	reported, _ := strconv.Atoi(parts[1]) // absent for the first line and for unknown aliases
	lines := strings.Split(text, "\n")
	from := max(0, min(reported, len(lines))-1)
	at := firstBrokenLine(lines, from)
	line, message := lines[at], "invalid YAML: "+fmt.Sprintf("%.200s", parts[2])

	// A key that lacks its space reads as text, and only the line after it fails.
	if at > 0 && regexp.MustCompile(`^\s*(?:- )?\w+(?::\S|：)`).MatchString(lines[at-1]) {
		at, line = at-1, lines[at-1]
	}
	causes := []struct{ sign, message, suggestion string }{
		{`^[ -]*(\t)`, "a tab is used for indentation", "indent with spaces"},
		{`^(?:[ -]*|[^#"']*:)([\x{a0}\x{3000}])`, "a no-break or full-width space is used", "use an ordinary space"},
		{`^[^#"']*?(?:^\s*- |: |[\[,])\s*([*@%` + "`" + `]|\{[^:]*\}\S|[\w-]+\[bot\])`, message,
			"put the value in quotes, as YAML gives * @ { and [ a meaning of their own"},
		{`"[^"]*(\\)`, message, `use single quotes, inside which \ is an ordinary character`},
		{`^[^#"']*: [^#"'\[{]*(:)(?:\s|$)`, message, "put text that holds a colon in quotes"},
		{`^\s*(?:- )?\w+(:\S|：)`, message, "write a plain colon and a space after the key"},
		{`(\S)`, message, "check the indentation, and that every quote and bracket is closed"},
	}
	for _, cause := range causes {
		if found := regexp.MustCompile(cause.sign).FindStringSubmatchIndex(line); found != nil {
			return &policy.Problem{Line: at + 1, Column: utf8.RuneCountInString(line[:found[2]]) + 1, Message: cause.message, Suggestion: cause.suggestion}
		}
	}
	return &policy.Problem{Line: at + 1, Column: 1, Message: message, Suggestion: "check the lines above"}
}

// firstBrokenLine bisects for the line at which the text begins to fail as the whole does.
func firstBrokenLine(lines []string, from int) int {
	failure := func(count int) string {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:count], "\n") + "\n"))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error()
			}
		}
	}
	whole := failure(len(lines))
	found := from + sort.Search(len(lines)-1-from, func(i int) bool { return failure(from+i+1) == whole })
	for found > 0 && strings.TrimSpace(lines[found]) == "" {
		found--
	}
	return found
}
