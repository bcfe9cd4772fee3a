// Package command reads the commands in a comment's text.
package command

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// Verb is a command's name, without its slash.
type Verb string

// The commands.
const (
	Approve     Verb = "approve"
	Reject      Verb = "reject"
	SmallerPlan Verb = "request-smaller-plan"
	Revoke      Verb = "revoke"
	Reopen      Verb = "reopen"
	Recheck     Verb = "recheck"
	AskQuestion Verb = "ask"
	BreakGlass  Verb = "break-glass"
)

// Grants reports whether the command can bring a pull request closer to green.
func (v Verb) Grants() bool { return v == Approve || v == BreakGlass || v == Reopen }

// Blocks reports whether the command blocks a commit.
func (v Verb) Blocks() bool { return v == Reject || v == SmallerPlan }

// Objects reports whether the command can take a green away.
func (v Verb) Objects() bool { return v.Blocks() || v == Revoke }

// Limits on one comment, far above real use.
const (
	MaxCommands  = 100
	maxIDs       = 100
	maxPatterns  = 100
	maxNoteRunes = 2000
)

// Command is one line of a comment. It holds no secret, so it can be stored.
type Command struct {
	Verb   Verb            `json:"verb"`
	IDs    []pr.DecisionID `json:"ids,omitempty"`
	Ranges []Range         `json:"ranges,omitempty"`
	// Fault is set on what was meant as a command, and is not carried out as written.
	Fault Reason `json:"fault,omitempty"`
	// BadID is a word that starts like an id and is none.
	BadID string `json:"bad_id,omitempty"`
	// SHA is a commit or its first digits, in lower case.
	SHA  string `json:"sha,omitempty"`
	Note string `json:"note,omitempty"`

	// For, Paths and Uses are the options of a standing approval.
	For       time.Duration `json:"for,omitempty"`
	Paths     []string      `json:"paths,omitempty"`
	Uses      int           `json:"uses,omitempty"`
	BadOption string        `json:"bad_option,omitempty"`

	Ask       *Ask       `json:"ask,omitempty"`
	AskFaults []AskFault `json:"ask_faults,omitempty"`
}

var (
	typedVerb   = regexp.MustCompile(`^/(approve|reject|request-smaller-plan|revoke|reopen|recheck|ask|break-glass)(?:[:,.!、。]+$|[:,、]|$|(?P<tail>dq-))`)
	typedFlag   = regexp.MustCompile(`^--?[a-z]`)
	saysNothing = regexp.MustCompile(`^[\pP\pZ\pC\x60]*(<[^<>]*>)?[\pP\pZ\pC\x60]*$`)
)

// Names reports whether the command names the decision, by its id or in a range.
func (c Command) Names(id pr.DecisionID) bool {
	return slices.Contains(c.IDs, id) || slices.ContainsFunc(c.Ranges, func(r Range) bool { return r.Holds(id) })
}

// NamesNothing reports whether the command has no id that could be read.
func (c Command) NamesNothing() bool { return len(c.IDs)+len(c.Ranges) == 0 }

// Parse returns the commands in a comment: those that start a line outside
// quotes, code and HTML. What was only meant as one comes with a Fault.
func Parse(body string) []Command {
	body = withoutMailHistory(body)
	var commands []Command
	asked := false
	for line := range ownLines(body) {
		command, ok := parseLine(line.text)
		// The lines below an /ask are its text, but for an objection at the margin, which YAML cannot hold.
		if !ok || (asked && (line.indented || !command.Verb.Objects())) {
			continue
		}
		switch {
		case command.Fault != "":
		case command.Verb == AskQuestion:
			asked, command = true, Command{Verb: AskQuestion}
			command.Ask, command.AskFaults = ParseAsk(line.rest)
		case command.Verb.Blocks() && command.Note == "":
			command.Note = Note(linesBelow(line.rest))
		}
		commands = append(commands, command)
	}
	if len(commands) == 0 {
		return misplaced(body)
	}
	if len(commands) > MaxCommands || slices.ContainsFunc(commands, func(c Command) bool { return len(c.IDs)+len(c.Ranges) > maxIDs }) {
		return overLimit(commands)
	}
	return commands
}

// overLimit refuses a comment that holds too much. Its objections still count, for the whole commit.
func overLimit(commands []Command) []Command {
	kept := []Command{{Verb: commands[0].Verb, Fault: ReasonTooMany}}
	for _, verb := range []Verb{Reject, SmallerPlan, Revoke} {
		if at := slices.IndexFunc(commands, func(c Command) bool { return c.Verb == verb && c.Fault == "" }); at >= 0 {
			kept = append(kept, Command{Verb: verb, Note: commands[at].Note})
		}
	}
	return kept
}

// linesBelow returns the rest of a command's paragraph, up to a quote or the next command.
func linesBelow(text string) string {
	_, below, _ := strings.Cut(text, "\n")
	end := 0
	for line := range strings.Lines(below) {
		if strings.TrimSpace(line) == "" || line[0] == '>' || startsWithVerb(line) {
			break
		}
		end += len(line)
	}
	return below[:end]
}

func startsWithVerb(line string) bool { return (&words{rest: line}).match(typedVerb) != nil }

func parseLine(line string) (Command, bool) {
	w := &words{rest: line}
	verb := w.match(typedVerb)
	if verb == nil {
		return misspelled(line)
	}
	command := Command{Verb: Verb(verb[1])}
	command.readTarget(w)

	var said []string
	for command.Verb == Approve && w.peek() != "" {
		switch {
		case !command.readOption(w):
			said = append(said, w.take())
		case len(said) == 0:
			command.readTarget(w)
		}
	}
	// A mistyped limit must not leave a standing approval without it.
	if at := slices.IndexFunc(said, isFlag); at >= 0 && command.For > 0 {
		command.BadOption = cmp.Or(command.BadOption, Note(said[at]))
	}
	command.Note = Note(cmp.Or(strings.Join(said, " "), w.rest))
	return command, true
}

// Note makes free text fit to be stored. Mere punctuation says nothing, and nor
// does a placeholder copied from the App's comment.
func Note(text string) string {
	if saysNothing.MatchString(text) {
		return ""
	}
	runes := []rune(policy.Redact(strings.TrimSpace(text)))
	if len(runes) > maxNoteRunes {
		return string(runes[:maxNoteRunes]) + "…"
	}
	return string(runes)
}

func isFlag(word string) bool { return typedFlag.MatchString(fold(word)) }
