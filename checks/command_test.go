package checks_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks"
)

const (
	first  checks.DecisionID = "DQ-2026-001"
	second checks.DecisionID = "DQ-2026-002"
)

func ids(list ...checks.DecisionID) []checks.DecisionID { return list }

// plainApprovals are ways to write one approval with nothing else to it.
func plainApprovals() []string {
	return []string{
		"/approve DQ-2026-001", "/APPROVE dq-2026-001\r\n", "  /approve\tDQ-2026-001.", "/approve: DQ-2026-001!",
		"/approve DQ_2026_001", "/approve DQ-2026-1", "/approve DQ–2026–001", "/approve\u00a0DQ-2026-001", "\ufeff/approve DQ-2026-001",
		"／ａｐｐｒｏｖｅ　ＤＱ－２０２６－００１", "/approve ＤＱー２０２６ー００１。", "/approve DQ-2026-001, DQ-2026-001",
		"/approve `DQ-2026-001`", "/approve **DQ-2026-001**", "/approve #DQ-2026-001", "/approve <DQ-2026-001>", "/approve 「DQ-2026-001」",
		"/approve DQ-2026-001 <what you checked>", "／ａｐｐｒｏｖｅＤＱ－２０２６－００１", "I read what the agent wrote:\n/approve DQ-2026-001",
		"Looks good.\n/approve DQ-2026-001\nThanks", "Looks good.\r/approve DQ-2026-001", "> May it merge?\n\n/approve DQ-2026-001",
		"I checked:\n- expiry\n- logout\n/approve DQ-2026-001", "1. Read it\n\n2. Ran it\n/approve DQ-2026-001",
		"```\nok\n```\n/approve DQ-2026-001", "<!-- note -->\n/approve DQ-2026-001", "## Verdict\n/approve DQ-2026-001",
		"<img width=\"300\" src=\"shot.png\" />\n/approve DQ-2026-001", "<details>\n<summary>Log</summary>\n\nok\n\n</details>\n/approve DQ-2026-001",
		"| a |\n|---|\n| b |\n/approve DQ-2026-001",
		"/approve DQ-2026-001\n-- \nSecurity team",
		"/approve DQ-2026-001\n\nOn Monday, approval-gate[bot] wrote:\n> /reject DQ-2026-001",
		"On Monday, approval-gate[bot] wrote:\n\n> May it merge?\n\n/approve DQ-2026-001",
		"/approve DQ-2026-001\n\n________\nFrom: approval-gate[bot]\nSent: Monday\n\n/reject DQ-2026-001",
	}
}

// silences hold no command.
func silences() []string {
	return []string{
		"", "approve DQ-2026-001", "Please /approve DQ-2026-001", "/approved DQ-2026-001", "/approve/DQ-2026-001", "//approve DQ-2026-001",
		"/approve? DQ-2026-001", "/usr/bin/approve", "\\/approve DQ-2026-001", "~~/approve DQ-2026-001~~",
		"> /approve DQ-2026-001", "> They said:\n/approve DQ-2026-001", "- > quoted\n  /approve DQ-2026-001", "- /approve DQ-2026-001",
		"# /approve DQ-2026-001", "#            /approve DQ-2026-001",
		"`/approve DQ-2026-001`", "`type\n/approve DQ-2026-001\nthere`", "    /approve DQ-2026-001", "\t/approve DQ-2026-001",
		"```\n/approve DQ-2026-001\n```", "~~~text\n/approve DQ-2026-001", "````\n```\n/approve DQ-2026-001\n````", "- a\n  ```\n  /approve DQ-2026-001\n  ```",
		"<!--\n/approve DQ-2026-001\n-->", "<!--\n\n/approve DQ-2026-001", "Hm <!--\n/approve DQ-2026-001\n-->", "<div><!--\n\n/approve DQ-2026-001\n\n-->",
		"<pre>\n\n/approve DQ-2026-001\n</pre>", "<blockquote>\n\n/approve DQ-2026-001\n\n</blockquote>", "See <code>\n/approve DQ-2026-001\n</code>",
		"<div title=\"\n/approve DQ-2026-001\n\">", "[ref]: x \"\n/approve DQ-2026-001\n\"",
		"Tomorrow.\n\n-----Original Message-----\n/approve DQ-2026-001",
		"Tomorrow.\n\nOn Monday, approval-gate[bot] wrote:\n\nTo approve:\n/approve DQ-2026-001",
	}
}

func TestAnApprovalAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	for _, body := range plainApprovals() {
		assert.Equal(t, []checks.Command{{Verb: checks.Approve, IDs: ids(first)}}, checks.ParseCommands(body), "%q", body)
	}
}

func TestWhatIsNoCommand(t *testing.T) {
	t.Parallel()
	for _, body := range silences() {
		assert.Empty(t, checks.ParseCommands(body), "%q", body)
	}
}

func TestArguments(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * time.Hour
	one, two := ids(first), ids(first, second)
	for body, want := range map[string]checks.Command{
		"/approve":                                          {},
		"/approve all":                                      {Note: "all"},
		"/approve DQ-2026-001?":                             {Note: "DQ-2026-001?"},
		"/approve DQ-2026-0012":                             {IDs: ids("DQ-2026-012")},
		"/approve DQ-2026-001,DQ-2026-002":                  {IDs: two},
		"/approve DQ-2026-001、DQ-2026-002":                  {IDs: two},
		"/approve DQ-2026-001 and DQ-2026-002":              {IDs: two},
		"/approve DQ-2026-001 but not DQ-2026-002":          {IDs: one, Note: "but not DQ-2026-002"},
		"/approve DQ-2026-001を承認します（ＴＴＬ確認）":                 {IDs: one, Note: "を承認します（ＴＴＬ確認）"},
		"/approve DQ-2026-001 3F9C2AB ran it":               {IDs: one, SHA: "3f9c2ab", Note: "ran it"},
		"/approve 3f9c2ab DQ-2026-001":                      {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 at `3f9c2ab`.":                {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 3f9c2a":                       {IDs: one, SHA: "3f9c2a"},
		"/approve DQ-2026-001 https://h/o/r/commit/3f9c2ab": {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 added tests":                  {IDs: one, Note: "added tests"},
		"/approve DQ-2026-001 10000 rows":                   {IDs: one, Note: "10000 rows"},
		"/approve DQ-2026-001 at last":                      {IDs: one, Note: "at last"},
		"/approve DQ-2026-001 ran test --force":             {IDs: one, Note: "ran test --force"},
		"/approve DQ-2026-001 —for 7d":                      {IDs: one, For: week},
		"/approve DQ-2026-001 --for=7D --uses 3 ok":         {IDs: one, For: week, Uses: 3, Note: "ok"},
		"/approve DQ-2026-001 --paths 'a/**,b/' --path C/":  {IDs: one, Paths: []string{"a/**", "b/", "C/"}},
		"/approve DQ-2026-001 ,DQ-2026-002":                 {IDs: two},
		"/approve DQ-2026-001 - 3f9c2ab":                    {IDs: one, SHA: "3f9c2ab"},
		"/approve --for 7d DQ-2026-001":                     {IDs: one, For: week},
		"/approve DQ-2026-001 --for 7d 3f9c2ab":             {IDs: one, For: week, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 –for 7d -uses 3":              {IDs: one, For: week, Uses: 3},
		"/approve DQ-2026-001 --for 7d --use 3":             {IDs: one, For: week, Note: "--use 3", BadOption: "--use"},
		"/approve DQ-2026-001 --for":                        {IDs: one, BadOption: "--for"},
		"/approve DQ-2026-001 --uses 0":                     {IDs: one, BadOption: "--uses 0"},
		"/approve DQ-2026-001 --paths {a,b}":                {IDs: one, BadOption: "--paths {a,b}"},
		"/approve DQ-2026-001 --paths --uses":               {IDs: one, BadOption: "--paths --uses"},
		"/reject DQ-2026-001: deadbeef  is wrong":           {Verb: checks.Reject, IDs: one, Note: "deadbeef  is wrong"},
		"/reject DQ-2026-001\nIt breaks\nSSO.\n\nBye":       {Verb: checks.Reject, IDs: one, Note: "It breaks\nSSO."},
		"/Request_Smaller_Plan DQ-2026-001 split it":        {Verb: checks.SmallerPlan, IDs: one, Note: "split it"},
		"/revoke DQ-2026-001 DQ-2026-002":                   {Verb: checks.Revoke, IDs: two},
		"/reopen":                                           {Verb: checks.Reopen},
		"/recheck.":                                         {Verb: checks.Recheck},
		"/break_glass 3f9c2ab: site is down":                {Verb: checks.BreakGlass, SHA: "3f9c2ab", Note: "site is down"},
	} {
		if want.Verb == "" {
			want.Verb = checks.Approve
		}
		assert.Equal(t, []checks.Command{want}, checks.ParseCommands(body), "%q", body)
	}
}

func TestSeveralCommands(t *testing.T) {
	t.Parallel()
	commands := checks.ParseCommands("/reject DQ-2026-001\n/approve DQ-2026-002\n/ask\nsummary: |\n /approve DQ-2026-001")
	require.Len(t, commands, 3)
	assert.Equal(t, []checks.Command{{Verb: checks.Reject, IDs: ids(first)}, {Verb: checks.Approve, IDs: ids(second)}}, commands[:2])
	assert.Equal(t, "/approve DQ-2026-001", commands[2].Ask.Summary)
}

func FuzzParseCommands(f *testing.F) {
	for _, body := range append(plainApprovals(), silences()...) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		_, err := json.Marshal(checks.ParseCommands(body))
		require.NoError(t, err)
		lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
		require.Empty(t, checks.ParseCommands("> "+strings.ReplaceAll(lines, "\n", "\n> ")), "quoted")
		require.Empty(t, checks.ParseCommands("    "+strings.ReplaceAll(lines, "\n", "\n    ")), "as code")
	})
}

// BenchmarkParseCommands reads comments made of one repeated piece, at an eighth
// of GitHub's limit and at the limit: linear time shows as the same MB/s.
func BenchmarkParseCommands(b *testing.B) {
	const command = "/approve DQ-2026-001 "
	for name, shape := range map[string]struct{ before, piece, after string }{
		"commands":   {"", command + "\n", ""},
		"ids":        {command, "DQ-2026-001,", ""},
		"note":       {command, "a ", ""},
		"options":    {command, "--paths a ", ""},
		"reason":     {"/reject DQ-2026-001\n", "a\n", ""},
		"quotes":     {"", ">", "\n\n" + command},
		"lists":      {"", "- ", "a\n\n" + command},
		"links":      {"", "[a](", "\n" + command},
		"brackets":   {"", "[", "\n" + command},
		"emphasis":   {"", "*a_ ", "\n" + command},
		"spans":      {"", "`a``", "\n" + command},
		"html":       {"a ", "<!--", "\n" + command},
		"tags":       {"a ", "<a \n", "\n" + command},
		"attributes": {"a ", "<a b='", "\n" + command},
		"cdata":      {"a ", "<![CDATA[\n", "\n" + command},
		"references": {"", "[a]: b\n", "\n" + command},
		"items":      {"", "- a\n\n", command},
		"mail":       {"", "wrote:\n\n>", "\n\n" + command},
		"ask":        {"/ask\nfiles: ", "[", ""},
	} {
		for _, size := range []int{8192, 65536} {
			body := shape.before + strings.Repeat(shape.piece, size/len(shape.piece)) + shape.after
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					checks.ParseCommands(body)
				}
			})
		}
	}
}
