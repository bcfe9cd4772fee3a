package command

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	openingMarks = `[,、#\x60*"'“「(<\[]*`
	closingMarks = `[\x60*"'”」)>\]]*(?:[,、.。:;!]+|$|(?P<tail>[^\x00-\x7f]))`
	// fullSHA is the length of a commit's id.
	fullSHA = 40
)

var (
	typedID      = regexp.MustCompile(`^` + openingMarks + `dq-(\d{4})-(\d{1,9})(?:(?:\.{2,3}|[~〜])(?:dq-(\d{4})-)?(\d{1,9}))?` + closingMarks)
	startsLikeID = regexp.MustCompile(`^` + openingMarks + `dq-?\d`)
	// GitHub shows a pasted link to a commit as its SHA.
	typedSHA = regexp.MustCompile(`^[@\x60*"'(<\[]*(?:sha[:=]|https?://\S+/commits?/)?([0-9a-f]{5,64})[\x60*"')>\]]*(?:[,、.。:;!]+|$)`)
)

// Range is the ids of one year from First to Last, written DQ-2027-001..020.
type Range struct {
	Year  int `json:"year"`
	First int `json:"first"`
	Last  int `json:"last"`
}

func (r Range) String() string {
	return fmt.Sprintf("%s..%03d", pr.NewDecisionID(r.Year, r.First), r.Last)
}

// Holds reports whether the id is in the range.
func (r Range) Holds(id pr.DecisionID) bool {
	year, number := id.Parts()
	return year == r.Year && r.First <= number && number <= r.Last
}

// readTarget consumes ids and a commit, in either order.
func (c *Command) readTarget(w *words) {
	c.readSHA(w)
	for len(c.IDs)+len(c.Ranges) <= maxIDs && c.readID(w) {
		continue
	}
	c.readSHA(w)
}

// readID consumes one id or range, and reports whether there was one.
func (c *Command) readID(w *words) bool {
	ahead := *w
	if !c.NamesNothing() && slices.Contains([]string{",", "、", "and", "&"}, fold(ahead.peek())) {
		ahead.take()
	}
	word := ahead.peek()
	groups := ahead.match(typedID)
	number := func(group int) int {
		n, _ := strconv.Atoi(groups[group])
		return n
	}
	switch {
	case groups != nil && groups[4] == "":
		c.IDs = pr.Distinct(c.IDs, []pr.DecisionID{pr.NewDecisionID(number(1), number(2))})
	case groups != nil && number(2) <= number(4) && (groups[3] == "" || groups[3] == groups[1]):
		c.Ranges = append(c.Ranges, Range{Year: number(1), First: number(2), Last: number(4)})
	case startsLikeID.MatchString(fold(word)):
		if c.BadID = Note(word); groups == nil {
			ahead.take()
		}
	default:
		return false
	}
	*w = ahead
	return true
}

func (c *Command) readSHA(w *words) {
	// An objection's reason may start with a word such as "deadbeef", so only a full id is its commit.
	if c.SHA != "" || (c.Verb != Approve && c.Verb != BreakGlass && len(w.peek()) < fullSHA) {
		return
	}
	ahead := *w
	if slices.Contains([]string{"at", "@", "-", "commit", "sha", "sha:"}, fold(ahead.peek())) {
		ahead.take()
	}
	groups := ahead.match(typedSHA)
	// Below the usual length, a plain word or number is more likely the start of a note.
	if groups != nil && (len(groups[1]) >= pr.ShortSHA || (strings.ContainsAny(groups[1], "abcdef") && strings.ContainsAny(groups[1], "0123456789"))) {
		c.SHA, *w = groups[1], ahead
	}
}
