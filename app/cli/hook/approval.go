package hook

import (
	"regexp"
	"slices"
	"strings"

	comment "github.com/approval-gate/approval-gate/checks/command"
)

// approvingEvent is what GitHub's API calls an approving review.
const approvingEvent = "APPROVE"

// approves reports whether the text, as a comment, could turn the check green.
func approves(text string) bool {
	return slices.ContainsFunc(comment.Parse(strings.ReplaceAll(text, `\n`, "\n")), func(c comment.Command) bool {
		return c.Verb == comment.Approve || c.Verb == comment.BreakGlass
	})
}

// postsApproval reports whether the script posts something and has an approval
// among its texts, or in a file that it reads.
func (s script) postsApproval() bool {
	if !slices.ContainsFunc(s.commands, command.posts) {
		return false
	}
	texts := s.texts
	for _, file := range s.read {
		if text, err := readText(file); err == nil {
			texts = append(texts, text)
		}
	}
	reviews := slices.ContainsFunc(s.commands, func(c command) bool { return c.mentions("/reviews") || c.mentions("graphql") })
	// A field of a GraphQL mutation.
	field := regexp.MustCompile(`\b(?:body:\s*"+([^"]*)|event:\s*(\w+))`)
	return slices.ContainsFunc(s.commands, command.reviewsApproving) || slices.ContainsFunc(texts, func(text string) bool {
		_, value, _ := strings.Cut(text, "=")
		parts := append(stringsIn(text), text, value, strings.TrimPrefix(text, "-b"))
		if strings.Contains(text, "mutation") {
			for _, match := range field.FindAllStringSubmatch(text, -1) {
				parts = append(parts, match[1]+match[2])
			}
		}
		return slices.ContainsFunc(parts, approves) || reviews && slices.Contains(parts, approvingEvent)
	})
}

func (c command) isReview() bool {
	_, rest := c.cutOption("-R")
	_, rest = rest.cutOption("--repo")
	words := rest.operands()
	return c.is("gh") && len(words) > 1 && words[1] == "review"
}

func (c command) reviewsApproving() bool {
	return c.isReview() && (c.hasLetter('a') || c.hasPrefix("--approve"))
}

// posts reports whether the command sends a body, as opposed to only reading.
func (c command) posts() bool {
	switch {
	case c.is("gh", "hub") && c.has("api"):
		return c.hasPrefix("-f", "-F", "--field", "--raw-field", "--input")
	case c.is("gh", "hub"):
		return c.isReview() || c.has("comment") || c.has("close", "reopen") && c.hasPrefix("-c", "--comment")
	case c.is("curl", "wget"):
		return c.hasLetter('d') || c.hasPrefix("-d", "--data", "--json", "--post", "--body")
	}
	return c.is("http", "https", "xh", "Invoke-RestMethod", "Invoke-WebRequest")
}

// readFiles are the files that cat prints, or that gh or curl is told to take a body from.
func (c command) readFiles() []string {
	if c.is("cat") {
		return c.operands()
	} else if !c.posts() {
		return nil
	}
	var files []string
	for i, arg := range c[1:] {
		if _, file, ok := strings.Cut(arg, "@"); ok {
			files = append(files, file)
		}
		option, file, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"-F", "--body-file", "--input"}, c[i]) {
			files = append(files, arg)
		} else if option == "--body-file" || option == "--input" {
			files = append(files, file)
		}
	}
	return files
}
