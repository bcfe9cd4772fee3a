package checks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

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

func (v Verb) grants() bool { return v == Approve || v == BreakGlass || v == Reopen }

func (v Verb) blocks() bool { return v == Reject || v == SmallerPlan }

func (v Verb) objects() bool { return v.blocks() || v == Revoke }

// Limits on one comment, far above real use.
const (
	maxCommands  = 100
	maxIDs       = 100
	maxPatterns  = 100
	maxNoteRunes = 2000
)

// shortSHA is the length at which GitHub shows a commit.
const shortSHA = 7

// Command is one line of a comment. It holds no secret, so it can be stored.
type Command struct {
	Verb Verb         `json:"verb"`
	IDs  []DecisionID `json:"ids,omitempty"`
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
	typedVerb = regexp.MustCompile(`^/(approve|reject|request-smaller-plan|revoke|reopen|recheck|ask|break-glass)(?:[:,.!、。]+$|[:,、]|$|(?P<tail>dq-))`)
	typedID   = regexp.MustCompile(`^[,、#\x60*"'“「(<\[]*dq-(\d{4})-(\d{1,9})[\x60*"'”」)>\]]*(?:[,、.。:;!]+|$|(?P<tail>[^\x00-\x7f]))`)
	// GitHub shows a pasted link to a commit as its SHA.
	typedSHA    = regexp.MustCompile(`^[@\x60*"'(<\[]*(?:sha[:=]|https?://\S+/commits?/)?([0-9a-f]{5,64})[\x60*"')>\]]*(?:[,、.。:;!]+|$)`)
	typedFlag   = regexp.MustCompile(`^--?[a-z]`)
	saysNothing = regexp.MustCompile(`^[\pP\pZ\pC\x60]*(<[^<>]*>)?[\pP\pZ\pC\x60]*$`)
)

// ParseCommands returns the commands in a comment: those that start a line
// outside quotes, code and HTML.
func ParseCommands(body string) []Command {
	if !strings.ContainsAny(body, "/／") {
		return nil
	}
	var commands []Command
	for line, rest := range spokenLines(body) {
		command, ok := parseCommand(line)
		if !ok {
			continue
		}
		if command.Verb == AskQuestion {
			ask, faults := ParseAsk(rest)
			// What follows is the question's own text, not more commands.
			return append(commands, Command{Verb: AskQuestion, Ask: ask, AskFaults: faults})
		}
		if command.Verb.blocks() && command.Note == "" {
			command.Note = note(linesBelow(rest))
		}
		if commands = append(commands, command); len(commands) == maxCommands {
			break
		}
	}
	return commands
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

func parseCommand(line string) (Command, bool) {
	w := &words{rest: line}
	verb := w.match(typedVerb)
	if verb == nil {
		return Command{}, false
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
		command.BadOption = cmp.Or(command.BadOption, note(said[at]))
	}
	command.Note = note(cmp.Or(strings.Join(said, " "), w.rest))
	return command, true
}

// note makes free text fit to be stored. Mere punctuation says nothing, and nor
// does a placeholder copied from the App's comment.
func note(text string) string {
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

// readTarget consumes ids and a commit, in either order.
func (c *Command) readTarget(w *words) {
	c.readSHA(w)
	c.readIDs(w)
	c.readSHA(w)
}

func (c *Command) readIDs(w *words) {
	for range maxIDs {
		ahead := *w
		if len(c.IDs) > 0 && slices.Contains([]string{",", "、", "and", "&"}, fold(ahead.peek())) {
			ahead.take()
		}
		groups := ahead.match(typedID)
		if groups == nil {
			return
		}
		*w = ahead
		year, _ := strconv.Atoi(groups[1])
		number, _ := strconv.Atoi(groups[2])
		if id := NewDecisionID(year, number); !slices.Contains(c.IDs, id) {
			c.IDs = append(c.IDs, id)
		}
	}
}

func (c *Command) readSHA(w *words) {
	if c.SHA != "" || (c.Verb != Approve && c.Verb != BreakGlass) {
		return
	}
	ahead := *w
	if slices.Contains([]string{"at", "@", "-", "commit", "sha", "sha:"}, fold(ahead.peek())) {
		ahead.take()
	}
	groups := ahead.match(typedSHA)
	// Below the usual length, a plain word or number is more likely the start of a note.
	if groups != nil && (len(groups[1]) >= shortSHA || (strings.ContainsAny(groups[1], "abcdef") && strings.ContainsAny(groups[1], "0123456789"))) {
		c.SHA, *w = groups[1], ahead
	}
}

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
		c.BadOption = note(name + " " + value)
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
