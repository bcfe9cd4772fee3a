package checks

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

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

// Limits on one comment, far above real use.
const (
	maxCommands  = 100
	maxIDs       = 100
	maxNoteRunes = 2000
)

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
	typedVerb = regexp.MustCompile(`^/(approve|reject|request-smaller-plan|revoke|reopen|recheck|ask|break-glass)(?:[:,.!、。]+$|[:,、]|$)`)
	typedID   = regexp.MustCompile(`^[#\x60*]*dq-(\d{4})-(\d{1,9})[\x60*]*(?:[,、.。:;!]+|$|(?P<tail>[^\x00-\x7f]))`)
	typedSHA  = regexp.MustCompile(`^[@\x60(]*([0-9a-f]{7,64})[\x60),.:;]*$`)
	// Keyboards and autocorrect offer many dashes.
	dashes = strings.NewReplacer("_", "-", "‐", "-", "‑", "-", "–", "-", "—", "--", "―", "-", "−", "-", "ー", "-")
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
		if commands = append(commands, command); len(commands) == maxCommands {
			break
		}
	}
	return commands
}

// words reads a line from the left, folding only what it compares, so that a
// note keeps the characters it was written in.
type words struct{ rest string }

func (w *words) peek() string {
	w.rest = strings.TrimLeftFunc(w.rest, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if end := strings.IndexFunc(w.rest, unicode.IsSpace); end >= 0 {
		return w.rest[:end]
	}
	return w.rest
}

func (w *words) take() string {
	word := w.peek()
	w.rest = w.rest[len(word):]
	return word
}

// match consumes the start of the next word if, folded, it fits the pattern.
// A group named tail is looked at and left in place.
func (w *words) match(pattern *regexp.Regexp) []string {
	word := w.peek()
	groups := pattern.FindStringSubmatch(fold(word[:min(len(word), 256)]))
	if groups == nil {
		return nil
	}
	length := len(groups[0])
	if tail := pattern.SubexpIndex("tail"); tail > 0 {
		length -= len(groups[tail])
	}
	for _, r := range word {
		if length <= 0 {
			break
		}
		length -= len(fold(string(r)))
		w.rest = strings.TrimPrefix(w.rest, string(r))
	}
	return groups
}

func fold(word string) string { return dashes.Replace(strings.ToLower(norm.NFKC.String(word))) }

func parseCommand(line string) (Command, bool) {
	w := &words{rest: line}
	verb := w.match(typedVerb)
	if verb == nil {
		return Command{}, false
	}
	command := Command{Verb: Verb(verb[1])}
	command.readSHA(w)
	command.readIDs(w)
	command.readSHA(w)

	var said []string
	for command.Verb == Approve && w.peek() != "" {
		if !command.readOption(w) {
			said = append(said, w.take())
		}
	}
	command.Note = note(cmp.Or(strings.Join(said, " "), w.rest))
	return command, true
}

// note makes free text fit to be stored.
func note(text string) string {
	runes := []rune(policy.Redact(strings.TrimSpace(text)))
	if len(runes) > maxNoteRunes {
		return string(runes[:maxNoteRunes]) + "…"
	}
	return string(runes)
}

func (c *Command) readIDs(w *words) {
	for len(c.IDs) < maxIDs {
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
	if groups := w.match(typedSHA); groups != nil {
		c.SHA = groups[1]
	}
}

// readOption consumes --for, --paths or --uses with its value. Any other word,
// such as a flag in a note about what was run, is left alone.
func (c *Command) readOption(w *words) bool {
	name, _, _ := strings.Cut(fold(w.peek()), "=")
	if !slices.Contains([]string{"--for", "--paths", "--path", "--uses"}, name) {
		return false
	}
	_, value, joined := strings.Cut(norm.NFKC.String(w.take()), "=")
	if !joined {
		value = norm.NFKC.String(w.take())
	}
	value = strings.Trim(value, "\"'`“”")

	var err error
	valid := true
	switch name {
	case "--for":
		c.For, err = policy.ParseDuration(strings.ToLower(value))
		valid = c.For > 0
	case "--uses":
		c.Uses, err = strconv.Atoi(value)
		valid = c.Uses > 0
	default:
		for pattern := range strings.SplitSeq(value, ",") {
			_, patternErr := policy.ParsePattern(pattern)
			valid = valid && patternErr == nil && !strings.ContainsAny(pattern, "{}")
			c.Paths = append(c.Paths, policy.Redact(pattern))
		}
	}
	if err != nil || !valid {
		c.BadOption = policy.Redact(strings.TrimSpace(name + " " + value))
	}
	return true
}
