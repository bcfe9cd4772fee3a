package scenario_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

var blockToCopy = regexp.MustCompile("```text\n(/approve .*)\n```")

func TestTheQuestionComment(t *testing.T) {
	t.Parallel()
	// release changes one package for each of many teams, all but one of which @acme/platform owns too.
	release := func(w world, packages int) pull {
		lines, changed := "/src/auth/ @acme/security\n", auth()
		for i := range packages {
			lines += fmt.Sprintf("/pkg/%d/ owner%d@example.com @writer @acme/platform\n", i, i)
			changed[fmt.Sprintf("pkg/%d/main.go", i)] = "package main\n"
		}
		w.land(owners(strings.Replace(lines, " @writer", "", 1)))
		return w.open(changed)
	}
	run(t, []scenario{
		{name: "shows all of a small change, without its secrets", files: files{"src/auth/token.go": "package auth\n\nconst key = \"" + token() + "\"\n"}, play: func(w world) {
			p := w.open(reAuth())
			w.says(p.last(), "```diff", "+  3 | const ttl = 1", "-  3 | const key = \"[redacted]\"")
			w.NotContains(p.last(), token()[4:])
			p.do(w.SecurityOwner, blockToCopy.FindStringSubmatch(p.last())[1])
			p.is(pr.Approved)
		}},
		{name: "shows the start of a large one, and counts the rest", play: func(w world) {
			p := w.open(files{"src/auth/token.go": "package auth\n" + strings.Repeat("// line\n", 99)})
			w.says(p.last(), "+  1 | package auth", "60 more changed lines")
		}},
		{name: "carried back by an email, approves nothing", play: func(w world) {
			p := w.open(auth())
			_, text, _ := strings.Cut(p.last(), "\n")
			plain := strings.NewReplacer("```text\n", "", "```", "", "`", "", "### ", "", "**", "").Replace(text)
			for _, lead := range []string{"", "Morgen.\n\nAm Montag schrieb approval-gate:\n", "明日見ます。\n\n"} {
				p.say(w.SecurityOwner, lead+plain)
			}
			p.neverGreen()
			w.Len(p.AppComments(), 1)
			p.do(w.SecurityOwner, "/approve {id}\n\nLe lundi, approval-gate a écrit :\n"+plain)
			p.is(pr.Approved)
		}},
		{name: "mentions the fewest owners, with one command for each", play: func(w world) {
			p := release(w, 19)
			question := p.last()
			w.True(notifies(question, "@acme/platform") && notifies(question, "@acme/security"))
			w.False(notifies(question, "@writer"))
			commands := blockToCopy.FindAllStringSubmatch(question, -1)
			w.Len(commands, 2)
			p.do(w.PlatformOwner, commands[0][1])
			p.waitsFor("@acme/security")
			p.do(w.SecurityOwner, commands[1][1])
			p.is(pr.Approved)
		}},
		{name: "a range answers what its writer may answer", play: func(w world) {
			p := release(w, 3)
			p.refused(w.Admin, "/approve DQ-2026-001..004", command.ReasonEmptyRange)
			approval := p.do(w.PlatformOwner, "/approve DQ-2026-001..999")
			p.waitsFor("@acme/security")
			p.do(w.SecurityOwner, "/approve DQ-2026-001..004")
			p.is(pr.Approved)
			approval.Edit(w.PlatformOwner, "/approve DQ-2026-001..003")
			w.Settle()
			p.is(pr.NeedsApproval)
			p.push(reAuth())
			p.neverGreen()
		}},
		{name: "a range that runs past the last id approves no commit that a push slipped in", play: func(w world) {
			p := w.open(auth())
			p.push(reAuth())
			p.refused(w.SecurityOwner, "/approve DQ-2026-001..020", command.ReasonRangeOverPush, "/approve DQ-2026-002")
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve DQ-2026-001..002")
			p.is(pr.Approved)
		}},
		{name: "links to what changed only for a question that was answered", play: func(w world) {
			p := w.open(auth())
			p.do(w.SecurityOwner, "/approve {id}")
			p.push(cart())
			w.Equal(1, strings.Count(p.last(), "since the last answer"))
		}},
	})
}
