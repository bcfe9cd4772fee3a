package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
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

// An export is read in batches, and no connection is held while one is written,
// so a slow download keeps nobody waiting.
const (
	batchEntries = 2000
	batchBytes   = 8 << 20
)

// Export writes the entries that the filter selects, oldest first.
func (r Reader) Export(ctx context.Context, w io.Writer, f Filter, format Format) error {
	span, err := r.span(ctx, f.Period)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	table := csv.NewWriter(out)
	if format == CSV {
		_, _ = out.WriteString(csvHeader) // The next write reports a failure.
	}
	for {
		rows, err := r.fetch(ctx, f, span, "ASC", batchEntries, batchBytes)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			table.Flush()
			return out.Flush()
		}
		for _, row := range rows {
			if format == CSV {
				err = r.writeCSV(ctx, table, row)
			} else {
				// The hashed bytes stay as they are, so that the export can be verified alone.
				_, err = fmt.Fprintf(out, "%s,\"hash\":%q}\n", bytes.TrimSuffix(row.data, []byte("}")), row.hash)
			}
			if err != nil {
				return err
			}
			span.first = row.seq + 1
		}
	}
}

// csvHeader names the cells of csvRow. Without the byte order mark, Excel does not read the file as UTF-8.
const csvHeader = policy.ByteOrderMark + "seq,at,repository,pull,title,author,base,commit,kind,actor,decision,about," +
	"risk,rule,cause,source,self_approved,reason,ending,outcome,waited_seconds,note," +
	"files,contracts,previous,hash,recorded_at,before,forced,approvers,reviewer\n"

func (r Reader) writeCSV(ctx context.Context, table *csv.Writer, row storedRecord) error {
	record, err := row.decode()
	if err != nil {
		return err
	}
	if record.Approvers, err = r.Approvers(ctx, record); err != nil {
		return err
	}
	return table.Write(csvRow(record))
}

func csvRow(r Record) []string {
	var pull, waited string
	if r.Pull != 0 {
		pull = strconv.Itoa(r.Pull)
	}
	if !r.AskedAt.IsZero() {
		waited = decimal(int64(r.Waited().Seconds()))
	}
	logins := make([]string, len(r.Approvers))
	for i, approver := range r.Approvers {
		logins[i] = approver.Login
	}
	return []string{
		decimal(r.Seq), r.At.Format(time.RFC3339), textCell(r.Repository), pull, textCell(r.Title),
		textCell(r.Author.Login), textCell(r.Base), string(r.Head), string(r.Kind), textCell(r.Actor.Login),
		string(r.Decision), string(r.About), string(r.Risk), textCell(string(r.Rule)), string(r.Cause), string(r.Source),
		strconv.FormatBool(r.SelfApproved), string(r.Reason), string(r.Ending), string(r.Outcome), waited,
		textCell(r.Note), textCell(r.Files...), textCell(r.Contracts...), r.Previous, r.Hash,
		cmp.Or(r.RecordedAt, r.At).Format(time.RFC3339), string(r.Before), strconv.FormatBool(r.Forced), textCell(logins...), textCell(r.Reviewer.Model),
	}
}

// textCell puts users' text in one cell, an item a line, where no spreadsheet
// takes it for a formula and no terminal for an instruction.
func textCell(items ...string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = templates.Visible(item)
		if strings.IndexAny(strings.TrimSpace(lines[i]), "=+-@＝＋－＠") == 0 {
			lines[i] = "'" + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
