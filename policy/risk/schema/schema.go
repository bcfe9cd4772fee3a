// Package schema finds what a migration destroys, in SQL and in the vocabulary
// of migration frameworks.
package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// Destruction is a changed statement that drops something or rewrites rows.
type Destruction struct {
	Line      int
	Statement string
	// Drops and Rewrites say whether it takes away structure, or touches rows.
	Drops, Rewrites bool
	// MissingWhere marks an UPDATE or DELETE of every row.
	MissingWhere bool
}

// InSQL returns what the changed lines of an SQL file destroy.
func InSQL(hunk snippet.Snippet) []Destruction {
	temporary := map[string]bool{}
	for _, groups := range temporaryTable().FindAllStringSubmatch(hunk.Text, -1) {
		temporary[strings.ToUpper(groups[1])] = true
	}
	steps := slices.DeleteFunc(destructiveSQL(hunk.Text, hunk.IsPartial()), func(s step) bool {
		isPlain := !s.Rewrites && len(s.names) == 1 && !strings.Contains(hunk.Text[s.start:s.end], ".")
		return isPlain && temporary[s.names[0]] && wholeTable().MatchString(hunk.Text[s.start:s.end])
	})
	return changed(hunk, steps, hunk.Text)
}

// InCode returns what the changed lines of a framework's migration destroy,
// through its calls or through SQL in its strings.
func InCode(file string, hunk snippet.Snippet) []Destruction {
	code := hunk.Code(file)
	sql := stringsOf(code)
	if slices.Contains([]string{".xml", ".yml", ".yaml", ".json"}, path.Ext(file)) {
		sql = withoutMarkup(code.Text)
	}
	steps := slices.DeleteFunc(destructiveSQL(sql, true), func(s step) bool {
		return !sqlStart().MatchString(sql[s.start:s.end])
	})
	steps = append(steps, destructiveCalls(code.Text)...)
	slices.SortStableFunc(steps, func(a, b step) int { return a.start - b.start })
	for i := range steps {
		// Show whole lines, which name the call around the SQL.
		lines := hunk.WholeLines(steps[i].start, steps[i].end)
		if len(lines) <= steps[i].end-steps[i].start+maxCallText {
			steps[i].start = hunk.LineAt(steps[i].start).Start
			steps[i].end = steps[i].start + len(lines)
		}
	}
	return changed(hunk, steps, code.Text)
}

// changed keeps the steps that the change touches, but for drops that only undo
// the migration's own work.
func changed(hunk snippet.Snippet, steps []step, code string) []Destruction {
	if len(steps) == 0 {
		return nil
	}
	var found []Destruction
	halves := splitHalves(code)
	for _, s := range steps {
		if s.unfinished {
			s.end = max(s.end, len(hunk.Text)-1)
		}
		line, touched := hunk.FirstChanged(s.start, s.end)
		if !touched && hunk.IsCut(s.start, s.end) {
			line, touched = hunk.LineAt(s.start), true
		}
		if !touched || !s.Rewrites && halves.undoes(s) {
			continue
		}
		// The WHERE of a statement that runs on past the hunk cannot be seen.
		runsOn := s.unfinished && !hunk.Lines[len(hunk.Lines)-1].Changed
		s.Line, s.Statement, s.MissingWhere = line.Number, hunk.Text[s.start:s.end], s.MissingWhere && !runsOn
		found = append(found, s.Destruction)
	}
	return found
}

// Harm orders destructions: whole tables, then every row, then the rest, then tables named as scratch copies.
func (d Destruction) Harm() int {
	switch statement := d.Statement[:min(len(d.Statement), maxCallText)]; {
	case scratchName().MatchString(statement):
		return 0
	case wholeTable().MatchString(statement):
		return 3
	case d.MissingWhere:
		return 2
	}
	return 1
}

// maxCallText bounds the text shown around a call, on a line that holds many.
const maxCallText = 400

func destructiveCalls(code string) []step {
	calls := []byte(code)
	for _, span := range lookalikes().FindAllStringIndex(code, -1) {
		snippet.Blank(calls[span[0]:span[1]])
	}
	code = string(calls)
	var steps []step
	start := 0
	for line := range strings.Lines(code) {
		might := mightDestroy(line)
		call := Destruction{Drops: might && dropCall().MatchString(line), Rewrites: might && rewriteCall().MatchString(line)}
		if call.Drops || call.Rewrites {
			end := start + len(strings.TrimRight(line, "\n"))
			end += continuation(line, code[end:])
			steps = append(steps, step{Destruction: call, start: start, verb: start, end: end, names: droppedBy(code[start:end])})
		}
		start += len(line)
	}
	return steps
}

// droppedBy returns the names in a call.
func droppedBy(call string) []string {
	var names []string
	for _, groups := range nameLiteral().FindAllStringSubmatch(call, -1) {
		names = append(names, strings.ToUpper(groups[1]+groups[2]))
	}
	return names
}

// continuation returns how much of the text after a line still holds its arguments.
func continuation(line, after string) int {
	after = after[:min(len(after), maxCallText)]
	switch line = strings.TrimSpace(line); {
	case strings.HasSuffix(line, "("), strings.HasSuffix(line, "["):
		return strings.IndexByte(after, ')') + 1
	case strings.HasSuffix(line, ":"): // YAML: the lines that name a table or column
		length := 0
		for next := range strings.Lines(after) {
			if length > 0 && !strings.Contains(next, "Name:") {
				break
			}
			length += len(next)
		}
		return max(0, length-1)
	}
	return 0
}

// stringsOf blanks all but the strings of some code, and ends each with a
// semicolon unless the next is joined to it.
func stringsOf(code snippet.Code) string {
	sql, outside := []byte(code.Text), []byte(code.Text)
	snippet.Blank(sql)
	for i, span := range code.Strings {
		snippet.Blank(outside[span.Start:span.End])
		copy(sql[span.Start:], unescape.Replace(code.Text[span.Start:span.End]))
		joined := i+1 < len(code.Strings) && isJoint(code.Text[span.End:code.Strings[i+1].Start])
		if !joined && span.End < len(sql) {
			sql[span.End] = ';'
		}
	}
	for _, span := range looseSQL().FindAllIndex(outside, -1) {
		copy(sql[span[0]:], code.Text[span[0]:span[1]])
		sql[min(span[1], len(sql)-1)] = ';'
	}
	return string(sql)
}

// isJoint reports whether the code between two strings joins them, with at most a
// variable put in.
func isJoint(between string) bool {
	between = strings.Trim(between, "\"'` \t\r\n\\")
	return between == "" || strings.ContainsAny(between[:1], "+.") && strings.ContainsAny(between[len(between)-1:], "+.")
}

// unescape keeps the text's length, so that offsets still hold.
var unescape = strings.NewReplacer(`\n`, "  ", `\t`, "  ", `\"`, ` "`, `\'`, ` '`, "\\`", " `")

func withoutMarkup(changelog string) string {
	sql := []byte(changelog)
	for _, span := range markup().FindAllStringIndex(changelog, -1) {
		snippet.Blank(sql[span[0]:span[1]])
		sql[span[0]] = ';'
	}
	return string(sql)
}
