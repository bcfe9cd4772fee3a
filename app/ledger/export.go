package ledger

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/templates/audit"
)

// Format is a way to write entries out.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
)

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	format, err := oneOf("format", name, []Format{JSONLines, "json", CSV})
	if format != CSV {
		format = JSONLines
	}
	return format, err
}

// exportBatch is how many entries are read at once. No connection is held
// between batches, so a slow download keeps nobody waiting.
const exportBatch = 1000

// Export writes the entries that the filter selects, oldest first.
func (r Reader) Export(ctx context.Context, w io.Writer, f Filter, format Format) error {
	span, err := r.span(ctx, f.Period)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	write := func(row stored) error {
		// The hashed bytes stay as they are, so that the export can be verified alone.
		_, err := fmt.Fprintf(out, "%s,\"hash\":%q}\n", bytes.TrimSuffix(row.data, []byte("}")), row.hash)
		return err
	}
	if format == CSV {
		if write, err = startCSV(csv.NewWriter(out)); err != nil {
			return err
		}
	}
	for {
		rows, err := r.fetch(ctx, f, span, "ASC", exportBatch)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := write(row); err != nil {
				return err
			}
			span.first = row.seq + 1
		}
		if len(rows) < exportBatch {
			return out.Flush()
		}
	}
}

// startCSV writes the header, and returns what writes a row.
func startCSV(table *csv.Writer) (func(stored) error, error) {
	header := []string{
		"seq", "at", "repository", "pull", "title", "author", "base", "commit", "kind", "actor", "decision", "about",
		"risk", "rule", "cause", "source", "self_approved", "reason", "ending", "outcome", "waited_seconds", "note",
		"files", "contracts", "previous", "hash",
	}
	return func(row stored) error {
		r, err := row.decode()
		if err != nil {
			return err
		}
		waited := ""
		if !r.AskedAt.IsZero() {
			waited = decimal(int64(r.Waited().Seconds()))
		}
		return table.Write([]string{
			decimal(r.Seq), r.At.Format(time.RFC3339), textCell(r.Repository), strconv.Itoa(r.Pull), textCell(r.Title),
			textCell(r.Author.Login), textCell(r.Base), string(r.Head), string(r.Kind), textCell(r.Actor.Login),
			string(r.Decision), string(r.About), string(r.Risk), textCell(string(r.Rule)), string(r.Cause), string(r.Source),
			strconv.FormatBool(r.SelfApproved), string(r.Reason), string(r.Ending), string(r.Outcome), waited,
			textCell(r.Note), textCell(r.Files...), textCell(r.Contracts...), r.Previous, r.Hash,
		})
	}, table.Write(header)
}

// textCell puts users' text in one cell, an item a line, where no spreadsheet
// takes it for a formula and no terminal for an instruction.
func textCell(items ...string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = audit.Visible(item)
		if strings.IndexAny(strings.TrimSpace(lines[i]), "=+-@＝＋－＠") == 0 {
			lines[i] = "'" + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
