package command_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const (
	first  pr.DecisionID = "DQ-2026-001"
	second pr.DecisionID = "DQ-2026-002"
)

func ids(list ...pr.DecisionID) []pr.DecisionID { return list }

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

// silences hold nothing that was meant as a command.
func silences() []string {
	return []string{
		"", "/approve/DQ-2026-001", "/usr/bin/approve", "> /approve DQ-2026-001", "> > `/reject DQ-2026-001`",
		"I approve of DQ-2026-001, and will say so tomorrow.", "Approve DQ-2026-001 only after the load test.", "/rebase", "/remove", "/improve", "/retest all",
		"Please /approve DQ-2026-001", "Should I type /approve DQ-2026-001",
		"@bob can you `/approve DQ-2026-001` today?", "Once the test is in, anyone from security can write /approve DQ-2026-001.", "The /approve route is slow.",
		"<!--\n/approve DQ-2026-001\n-->", "<!--\n\n/approve DQ-2026-001", "Hm <!--\n/approve DQ-2026-001\n-->", "<div><!--\n\n/approve DQ-2026-001\n\n-->",
		"Tomorrow.\n\n-----Original Message-----\n/approve DQ-2026-001",
		"Tomorrow.\n\nOn Monday, approval-gate[bot] wrote:\n\nTo approve:\n/approve DQ-2026-001",
		"Morgen.\n\nAm Montag schrieb approval-gate:\nDQ-2026-001 · High risk · waiting\n\n/approve DQ-2026-001\n\nTo reject: /reject DQ-2026-001 <reason>",
	}
}

// nearApprovals were meant as an approval, and are none.
func nearApprovals() []string {
	return []string{
		"approve DQ-2026-001", "/approved DQ-2026-001", "//approve DQ-2026-001", "/aprove", "/apporve", "/lgtm DQ-2026-001",
		"/approve? DQ-2026-001", "\\/approve DQ-2026-001", "~~/approve DQ-2026-001~~", "LGTM /approve DQ-2026-001", "- To approve: `/approve DQ-2026-001`",
		"> They said:\n/approve DQ-2026-001", "- > quoted\n  /approve DQ-2026-001", "- /approve DQ-2026-001",
		"# /approve DQ-2026-001", "#            /approve DQ-2026-001", "### DQ-2026-001 · High risk\n/approve DQ-2026-001",
		"`/approve DQ-2026-001`", "`type\n/approve DQ-2026-001\nthere`", "    /approve DQ-2026-001", "\t/approve DQ-2026-001",
		"```\n/approve DQ-2026-001\n```", "~~~text\n/approve DQ-2026-001", "````\n```\n/approve DQ-2026-001\n````", "- a\n  ```\n  /approve DQ-2026-001\n  ```",
		"<pre>\n\n/approve DQ-2026-001\n</pre>", "<blockquote>\n\n/approve DQ-2026-001\n\n</blockquote>", "See <code>\n/approve DQ-2026-001\n</code>",
		"<div title=\"\n/approve DQ-2026-001\n\">", "[ref]: x \"\n/approve DQ-2026-001\n\"", "承認する：/approve DQ-2026-001",
	}
}

// carriedOut leaves out the near misses.
func carriedOut(body string) []command.Command {
	return slices.DeleteFunc(command.Parse(body), func(c command.Command) bool { return c.Fault != "" })
}

func TestANearMissIsNamedAndNeverCarriedOut(t *testing.T) {
	t.Parallel()
	meant := map[string]command.Verb{
		"/rejct DQ-2026-001": command.Reject, "/rejected it breaks SSO": command.Reject, "/revok DQ-2026-001": command.Revoke,
		"No, /reject DQ-2026-001 it breaks SSO": command.Reject, "`/reject`": command.Reject, "`/recheck`": command.Recheck,
		"/breakglass 3f9c2ab down": command.BreakGlass, "/smaller DQ-2026-001": command.SmallerPlan,
	}
	for _, body := range nearApprovals() {
		meant[body] = command.Approve
	}
	for body, verb := range meant {
		if commands := command.Parse(body); assert.Len(t, commands, 1, "%q", body) {
			assert.Equal(t, verb, commands[0].Verb, "%q", body)
			assert.NotEmpty(t, commands[0].Fault, "%q", body)
		}
	}
}

func TestPastALimitOnlyObjectionsAreKept(t *testing.T) {
	t.Parallel()
	var ids strings.Builder
	for i := range 101 {
		fmt.Fprintf(&ids, " DQ-2026-%03d", i)
	}
	for body, want := range map[string][]command.Command{
		strings.Repeat("/approve DQ-2026-001\n", 100) + "/reject DQ-2026-002 no": {{Verb: command.Reject, Note: "no"}},
		"/revoke" + ids.String():  {{Verb: command.Revoke}},
		"/approve" + ids.String(): {},
	} {
		assert.Equal(t, command.ReasonTooMany, command.Parse(body)[0].Fault)
		assert.Equal(t, want, carriedOut(body))
	}
}

func TestAnApprovalAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	for _, body := range plainApprovals() {
		assert.Equal(t, []command.Command{{Verb: command.Approve, IDs: ids(first)}}, command.Parse(body), "%q", body)
	}
}

func TestWhatIsNoCommand(t *testing.T) {
	t.Parallel()
	for _, body := range silences() {
		assert.Empty(t, command.Parse(body), "%q", body)
	}
}

func TestArguments(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * time.Hour
	one, two := ids(first), ids(first, second)
	for body, want := range map[string]command.Command{
		"/approve":                                                  {},
		"/approve all":                                              {Note: "all"},
		"/approve DQ-2026-001?":                                     {BadID: "DQ-2026-001?"},
		"/approve DQ-2026-001 DQ-2026-OO2":                          {IDs: one, BadID: "DQ-2026-OO2"},
		"/approve DQ-2026-001..020 ok":                              {Ranges: []command.Range{{Year: 2026, First: 1, Last: 20}}, Note: "ok"},
		"/approve DQ-2026-001..DQ-2026-020.":                        {Ranges: []command.Range{{Year: 2026, First: 1, Last: 20}}},
		"/approve DQ-2026-001…020":                                  {Ranges: []command.Range{{Year: 2026, First: 1, Last: 20}}},
		"/approve DQ-2026-020..001":                                 {BadID: "DQ-2026-020..001"},
		"/approve DQ-2026-001..DQ-2027-002":                         {BadID: "DQ-2026-001..DQ-2027-002"},
		"/reject this signs everyone out":                           {Verb: command.Reject, Note: "this signs everyone out"},
		"/reject DQ-2026-001 " + strings.Repeat("3f9c2", 8) + " no": {Verb: command.Reject, IDs: one, SHA: strings.Repeat("3f9c2", 8), Note: "no"},
		"/approve DQ-2026-0012":                                     {IDs: ids("DQ-2026-012")},
		"/approve DQ-2026-001,DQ-2026-002":                          {IDs: two},
		"/approve DQ-2026-001、DQ-2026-002":                          {IDs: two},
		"/approve DQ-2026-001 and DQ-2026-002":                      {IDs: two},
		"/approve DQ-2026-001 but not DQ-2026-002":                  {IDs: one, Note: "but not DQ-2026-002"},
		"/approve DQ-2026-001を承認します（ＴＴＬ確認）":                         {IDs: one, Note: "を承認します（ＴＴＬ確認）"},
		"/approve DQ-2026-001 3F9C2AB ran it":                       {IDs: one, SHA: "3f9c2ab", Note: "ran it"},
		"/approve 3f9c2ab DQ-2026-001":                              {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 at `3f9c2ab`.":                        {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 3f9c2a":                               {IDs: one, SHA: "3f9c2a"},
		"/approve DQ-2026-001 https://h/o/r/commit/3f9c2ab":         {IDs: one, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 added tests":                          {IDs: one, Note: "added tests"},
		"/approve DQ-2026-001 10000 rows":                           {IDs: one, Note: "10000 rows"},
		"/approve DQ-2026-001 at last":                              {IDs: one, Note: "at last"},
		"/approve DQ-2026-001 ran test --force":                     {IDs: one, Note: "ran test --force"},
		"/approve DQ-2026-001 —for 7d":                              {IDs: one, For: week},
		"/approve DQ-2026-001 --for=7D --uses 3 ok":                 {IDs: one, For: week, Uses: 3, Note: "ok"},
		"/approve DQ-2026-001 --paths 'a/**,b/' --path C/":          {IDs: one, Paths: []string{"a/**", "b/", "C/"}},
		"/approve DQ-2026-001 ,DQ-2026-002":                         {IDs: two},
		"/approve DQ-2026-001 - 3f9c2ab":                            {IDs: one, SHA: "3f9c2ab"},
		"/approve --for 7d DQ-2026-001":                             {IDs: one, For: week},
		"/approve DQ-2026-001 --for 7d 3f9c2ab":                     {IDs: one, For: week, SHA: "3f9c2ab"},
		"/approve DQ-2026-001 –for 7d -uses 3":                      {IDs: one, For: week, Uses: 3},
		"/approve DQ-2026-001 --for 7d --use 3":                     {IDs: one, For: week, Note: "--use 3", BadOption: "--use"},
		"/approve DQ-2026-001 --for":                                {IDs: one, BadOption: "--for"},
		"/approve DQ-2026-001 --uses 0":                             {IDs: one, BadOption: "--uses 0"},
		"/approve DQ-2026-001 --paths {a,b}":                        {IDs: one, BadOption: "--paths {a,b}"},
		"/approve DQ-2026-001 --paths --uses":                       {IDs: one, BadOption: "--paths --uses"},
		"/reject DQ-2026-001: deadbeef  is wrong":                   {Verb: command.Reject, IDs: one, Note: "deadbeef  is wrong"},
		"/reject DQ-2026-001\nIt breaks\nSSO.\n\nBye":               {Verb: command.Reject, IDs: one, Note: "It breaks\nSSO."},
		"/Request_Smaller_Plan DQ-2026-001 split it":                {Verb: command.SmallerPlan, IDs: one, Note: "split it"},
		"/revoke DQ-2026-001 DQ-2026-002":                           {Verb: command.Revoke, IDs: two},
		"/reopen":                                                   {Verb: command.Reopen},
		"/recheck.":                                                 {Verb: command.Recheck},
		"/break_glass 3f9c2ab: site is down":                        {Verb: command.BreakGlass, SHA: "3f9c2ab", Note: "site is down"},
	} {
		if want.Verb == "" {
			want.Verb = command.Approve
		}
		assert.Equal(t, []command.Command{want}, command.Parse(body), "%q", body)
	}
}

func TestSeveralCommands(t *testing.T) {
	t.Parallel()
	commands := command.Parse("/reject DQ-2026-001\n/approve DQ-2026-002\n/ask\nsummary: |\n /approve DQ-2026-001")
	require.Len(t, commands, 3)
	assert.Equal(t, []command.Command{{Verb: command.Reject, IDs: ids(first)}, {Verb: command.Approve, IDs: ids(second)}}, commands[:2])
	assert.Equal(t, "/approve DQ-2026-001", commands[2].Ask.Summary)
	assert.Equal(t, command.Reject, command.Parse("/ask\nsummary: s\n\n/reject DQ-2026-001")[1].Verb)
}

func FuzzParseCommands(f *testing.F) {
	for _, body := range slices.Concat(plainApprovals(), nearApprovals(), silences()) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		_, err := json.Marshal(command.Parse(body))
		require.NoError(t, err)
		lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
		require.Empty(t, command.Parse("> "+strings.ReplaceAll(lines, "\n", "\n> ")), "quoted")
		require.Empty(t, carriedOut("    "+strings.ReplaceAll(lines, "\n", "\n    ")), "as code")
	})
}

// BenchmarkParseCommands reads comments made of one repeated piece, at an eighth
// of GitHub's limit and at the limit: linear time shows as the same MB/s.
func BenchmarkParseCommands(b *testing.B) {
	const approve = "/approve DQ-2026-001 "
	for name, shape := range map[string]struct{ before, piece, after string }{
		"commands":   {"", approve + "\n", ""},
		"ids":        {approve, "DQ-2026-001,", ""},
		"note":       {approve, "a ", ""},
		"options":    {approve, "--paths a ", ""},
		"reason":     {"/reject DQ-2026-001\n", "a\n", ""},
		"quotes":     {"", ">", "\n\n" + approve},
		"lists":      {"", "- ", "a\n\n" + approve},
		"links":      {"", "[a](", "\n" + approve},
		"brackets":   {"", "[", "\n" + approve},
		"emphasis":   {"", "*a_ ", "\n" + approve},
		"spans":      {"", "`a``", "\n" + approve},
		"html":       {"a ", "<!--", "\n" + approve},
		"tags":       {"a ", "<a \n", "\n" + approve},
		"attributes": {"a ", "<a b='", "\n" + approve},
		"cdata":      {"a ", "<![CDATA[\n", "\n" + approve},
		"references": {"", "[a]: b\n", "\n" + approve},
		"items":      {"", "- a\n\n", approve},
		"mail":       {"", "wrote:\n\n>", "\n\n" + approve},
		"ask":        {"/ask\nfiles: ", "[", ""},
	} {
		for _, size := range []int{8192, 65536} {
			body := shape.before + strings.Repeat(shape.piece, size/len(shape.piece)) + shape.after
			b.Run(name+"/"+strconv.Itoa(size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					command.Parse(body)
				}
			})
		}
	}
}
