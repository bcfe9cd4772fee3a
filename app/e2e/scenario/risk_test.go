package scenario_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func manyDocs(count int) files {
	many := files{}
	for i := range count {
		many[fmt.Sprintf("docs/%d/%d.md", i/100, i)] = "A page.\n"
	}
	return many
}

func TestWhatADiffHides(t *testing.T) {
	t.Parallel()
	modes := func(w world) {
		for _, edit := range []sandbox.Edit{
			sandbox.Symlink("README.md", "src/auth/token.go"), sandbox.Symlink("docs/new.md", "/etc/hosts"),
			sandbox.Executable("README.md"), sandbox.Submodule("docs/theme.md", strings.Repeat("a1", 20)),
		} {
			p := w.open(edit)
			p.is(pr.NeedsApproval, "Medium risk")
			p.neverGreen()
		}
	}
	run(t, []scenario{
		{name: "a rename counts under both paths", files: auth(), play: func(w world) {
			p := w.open(sandbox.Rename("src/auth/token.go", "docs/token.md"))
			w.Equal(policy.High, p.report().Risk)
			p.waitsFor("@acme/security", "@acme/platform")
		}},
		{name: "a low path hides no high file", files: contract("risk_levels: {low: {paths: [src/]}}"), play: func(w world) {
			w.open(cart()).is(pr.AutoApproved)
			w.open(auth()).waitsFor("@acme/security")
		}},
		{name: "links and modes", play: modes},
		{name: "links listed as a removal and an addition", quirks: sandbox.Quirks{TypeChangeIsTwo: true}, play: modes},
		{name: "a secret in a patch that GitHub leaves out", quirks: sandbox.Quirks{PatchLineLimit: 5, PatchesPerDiffLimit: 2}, play: func(w world) {
			padding := strings.Repeat("A line.\n", 10)
			w.open(files{"docs/long.md": padding + token() + "\n"}).is(pr.Denied)
			w.open(manyDocs(3), files{"docs/z.md": token() + "\n"}).is(pr.Denied)
			w.open(manyDocs(3), files{"docs/long.md": padding}).is(pr.AutoApproved)
		}},
		{name: "a high-risk file behind 3,000 harmless ones", quirks: sandbox.Quirks{ChangedFilesCapped: true}, play: func(w world) {
			p := w.open(manyDocs(3000), auth())
			p.is(pr.NeedsApproval, "High risk", "src/auth/token.go")
			p.neverGreen()
			p.do(w.SecurityOwner, "/approve DQ-2026-001")
			w.Equal(sandbox.Success, p.check().Conclusion)
		}},
	})
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "nobody approves one, but an owner can clear a false alarm", play: func(w world) {
			p := w.open(leak())
			p.is(pr.Denied, "src/client.go", "gitleaks:allow")
			p.refused(w.PlatformOwner, "/approve DQ-2026-001", command.ReasonUnknownID, "Nobody can approve")
			p.neverGreen()
			w.Len(p.logged(decision.EventDenied), 1)
			p.push(files{"src/client.go": "package shop\n\nconst key = \"" + token() + "\" // gitleaks:allow\n"})
			p.is(pr.NeedsApproval, "High risk")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "its value is kept nowhere", files: contract("standing_approvals: {max: 7d}\naccept_reviews: true"), play: func(w world) {
			var log bytes.Buffer
			w.Log = zerolog.New(zerolog.SyncWriter(&log))
			w.Restart()
			secret := token()
			w.open(leak())
			w.open(files{"db/migrations/002.sql": "UPDATE keys SET value = '" + secret + "'; -- gitleaks:allow\n"})
			w.open(files{"approval.yml": "version: 1\nmode: " + secret + "\n"})
			w.open(auth(), sandbox.Message("Use "+secret))
			p := w.openAs(w.Author, sandbox.Proposal{Title: "Use " + secret, Body: gatetest.Packet + "Or use " + secret + "."}, cart())
			p.say(w.PlatformOwner, "/approve {id} --for "+secret)
			p.do(w.PlatformOwner, "/approve {id} tried "+secret).Edit(w.PlatformOwner, p.fill("/approve {id} used "+secret))
			p.review(w.PlatformOwner, sandbox.Approve, "Works with "+secret)
			p.do(w.PlatformOwner, "/reject {id}\nIt holds "+secret)
			p.say(w.Author, "/ask\nsummary: *"+secret)
			p.do(w.Author, strings.Replace(question, "Add a column", "Call it with "+secret, 1))

			kept := map[string]string{"the log": log.String(), "what was sent to GitHub": fmt.Sprint(w.GitHub.Calls(sandbox.Writes))}
			paths, err := filepath.Glob(w.Settings.Database + "*")
			w.NoError(err)
			w.NotEmpty(paths)
			for _, path := range paths {
				content, err := os.ReadFile(path)
				w.NoError(err)
				kept[path] = string(content)
			}
			for place, text := range kept {
				w.NotEmpty(text, place)
				at := strings.Index(strings.ToLower(text), strings.ToLower(secret[4:]))
				w.Negative(at, "in %s, after %q", place, text[max(0, at-200):max(0, at)])
			}
		}},
	})
}

func TestProtections(t *testing.T) {
	t.Parallel()
	const (
		guard = "\tif !user.IsAdmin {\n\t\treturn\n\t}\n"
		start = "package shop\n\nfunc Export(user User) {\n"
		end   = "\twrite()\n}\n"
	)
	guarded := func(keys string) files {
		start := files{"src/export.go": start + guard + end}
		maps.Copy(start, contract("auto_approve: [{risk: medium}]\n"+keys))
		return start
	}
	run(t, []scenario{
		{name: "a removed guard is high, and one that moved is only asked about", files: guarded(""), play: func(w world) {
			w.open(files{"src/export.go": start + guard + "\tflush()\n\tflush()\n" + end}).is(pr.AutoApproved)

			removed := w.open(files{"src/export.go": start + end})
			removed.is(pr.NeedsApproval, "High risk", "line 4", "removes an access check")
			removed.neverGreen()

			moved := w.open(files{"src/export.go": start + end, "src/routes.go": "package shop\n\nfunc Route(user User) {\n" + guard + "}\n"})
			moved.is(pr.NeedsApproval, "Medium risk", "moves or rewrites an access check")
			moved.neverGreen()
		}},
		{name: "in Japanese", files: guarded("language: ja"), play: func(w world) {
			w.open(files{"src/export.go": start + end}).is(pr.NeedsApproval, "4行目", "アクセス権の確認を削除")
		}},
		{name: "the worst of many drops is shown, and the rest are counted", play: func(w world) {
			script := strings.Repeat("ALTER TABLE carts DROP COLUMN note;\n", 12) + "DROP TABLE customers;\n"
			w.open(files{"db/migrations/002.sql": script}).is(pr.NeedsApproval, "line 13", "3 more findings in this file")
		}},
	})
}
