package templates

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/approval-gate/approval-gate/checks/verdict"
)

const (
	// reportBytes leaves room for the sentence and the fence around the JSON.
	reportBytes = maxBytes - 512
	// leastFileBytes is less than any file's entry takes.
	leastFileBytes = 48
	// mostPerEntry bounds the lists inside one entry of a report that is cut.
	mostPerEntry = 10
)

// reportText is the check's text: the verdict as JSON, cut to fit if need be.
func (w writer) reportText(report verdict.Report) string {
	if len(report.Files) <= reportBytes/leastFileBytes {
		if whole := encode(report); len(whole) <= reportBytes {
			return string(w.word("check.json") + "\n\n" + fenced("json", whole))
		}
	}
	return string(w.word("check.json.cut") + "\n\n" + fenced("json", encode(w.cutReport(report))))
}

// cutReport gives the decisions up to three quarters of the room, and the files
// the rest. Both keep the highest risks.
func (w writer) cutReport(report verdict.Report) verdict.Report {
	files, decisions := report.Files, report.Decisions
	slices.SortStableFunc(decisions, func(a, b verdict.ReportDecision) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) })
	report.Files, report.Truncated = nil, true
	report.Decisions = fitting(decisions, reportBytes*3/4, func(d *verdict.ReportDecision) {
		d.Owners, d.Answers = first(d.Owners, mostPeople), first(d.Answers, mostPerEntry)
		for i, answer := range d.Answers {
			d.Answers[i].Note = w.clip(answer.Note, lineLength)
		}
		d.Files = fitting(d.Files, reportBytes/4/len(decisions), func(*string) {})
	})
	report.Files = fitting(files, reportBytes-len(encode(report)), func(file *verdict.ReportFile) {
		file.Owners, file.Findings = first(file.Owners, mostPeople), firstFindings(file.Findings, mostPerEntry)
		for i := range file.Findings {
			file.Findings[i].Excerpt = ""
		}
	})
	return report
}

// fitting trims the entries and returns as many of the first as fit in the room.
func fitting[T reportPart](entries []T, room int, trim func(*T)) []T {
	kept := []T{}
	for _, entry := range entries {
		trim(&entry)
		if room -= len(encode(entry)) + len(","); room < 0 {
			break
		}
		kept = append(kept, entry)
	}
	return kept
}

// reportPart holds only text, whole numbers and lists, so encoding it cannot fail.
type reportPart interface {
	verdict.Report | verdict.ReportDecision | verdict.ReportFile | string
}

// encode returns JSON that holds no backtick, so that a plain search finds the
// end of its fence, and nothing that reorders text.
func encode[T reportPart](value T) string {
	data, _ := json.Marshal(value)
	return spelledOut(string(data), func(r rune) bool { return r == '`' || hidden(r) }, func(r rune) string {
		var escapes strings.Builder
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escapes, `\u%04x`, unit)
		}
		return escapes.String()
	})
}
