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
func (w writer) reportText(report verdict.Report) (string, error) {
	if len(report.Files) <= reportBytes/leastFileBytes {
		whole, err := encode(report)
		if err != nil || len(whole) <= reportBytes {
			return string(w.word("check.json") + "\n\n" + fenced("json", whole)), err
		}
	}
	report, err := w.cutReport(report)
	if err != nil {
		return "", err
	}
	cut, err := encode(report)
	return string(w.word("check.json.cut") + "\n\n" + fenced("json", cut)), err
}

// cutReport gives the decisions up to three quarters of the room, and the files
// the rest. Both keep the highest risks.
func (w writer) cutReport(report verdict.Report) (verdict.Report, error) {
	files, decisions := report.Files, report.Decisions
	slices.SortStableFunc(decisions, func(a, b verdict.ReportDecision) int { return cmp.Compare(b.Risk.Rank(), a.Risk.Rank()) })
	var err error
	report.Decisions, err = fitting(decisions, reportBytes*3/4, func(d verdict.ReportDecision) (verdict.ReportDecision, error) {
		d.Owners, d.Answers = first(d.Owners, mostPeople), first(d.Answers, mostPerEntry)
		for i, answer := range d.Answers {
			d.Answers[i].Note = w.clip(answer.Note, lineLength)
		}
		var err error
		d.Files, err = fitting(d.Files, reportBytes/4/len(decisions), func(path string) (string, error) { return path, nil })
		return d, err
	})
	if err != nil {
		return report, err
	}
	report.Files, report.Truncated = nil, true
	rest, err := encode(report)
	if err != nil {
		return report, err
	}
	report.Files, err = fitting(files, reportBytes-len(rest), func(file verdict.ReportFile) (verdict.ReportFile, error) {
		file.Owners, file.Findings = first(file.Owners, mostPeople), firstFindings(file.Findings, mostPerEntry)
		for i := range file.Findings {
			file.Findings[i].Excerpt = ""
		}
		return file, nil
	})
	return report, err
}

// fitting trims the entries and returns as many of the first as fit in the room.
func fitting[T any](entries []T, room int, trim func(T) (T, error)) ([]T, error) {
	kept := []T{}
	for _, entry := range entries {
		entry, err := trim(entry)
		if err != nil {
			return nil, err
		}
		text, err := encode(entry)
		if err != nil {
			return nil, err
		}
		if room -= len(text) + len(","); room < 0 {
			break
		}
		kept = append(kept, entry)
	}
	return kept, nil
}

// encode returns JSON that holds no backtick, so that a plain search finds the
// end of its fence, and nothing that reorders text.
func encode[T any](value T) (string, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", fmt.Errorf("encode the verdict: %w", err)
	}
	return spelledOut(string(data), func(r rune) bool { return r == '`' || hidden(r) }, func(r rune) string {
		var escapes strings.Builder
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escapes, `\u%04x`, unit)
		}
		return escapes.String()
	}), nil
}
