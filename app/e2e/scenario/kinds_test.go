package scenario_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const everyKind = "[translations, styles, images, test_edits, own_version, patch_update, minor_update, pin_update]"

const starterKeys = "auto_approve:\n- risk: medium\n  changes: " + everyKind + "\n  max_lines: 40\n"

func numberedLines(path, format string, count int) files {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n\n", i)
	}
	return files{path: text.String()}
}

func codeLines(path string, count int) files { return numberedLines(path, "const n%d = 1", count) }

func lodashAt(version string) files {
	return files{
		"package.json": "{\n\"dependencies\": {\n\"lodash\": \"^" + version + "\"\n}\n}\n",
		"package-lock.json": "{\"lockfileVersion\": 3, \"packages\": {\n\"\": {\"dependencies\": {\"lodash\": \"*\"}},\n" +
			"\"node_modules/lodash\": {\n\"version\": \"" + version + "\"\n}}}\n",
	}
}

func checkoutAt(version string) files {
	return files{".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@" + version + "\n"}
}

func TestKindsAndSize(t *testing.T) {
	t.Parallel()
	french := numberedLines("locales/fr.yml", "key%d: Bonjour", 200)
	run(t, []scenario{
		{name: "a kind passes at any size, once tests pass", files: contract(starterKeys + "  required_checks: [unit_tests_pass]\nchecks: {unit_tests_pass: [test]}"), play: func(w world) {
			p := w.open(french, codeLines("src/cart.go", 40), numberedLines("docs/long.md", "Line %d.", 100))
			p.is(pr.WaitingForChecks)
			p.ci("test", sandbox.Success)
			p.is(pr.AutoApproved)
		}},
		{name: "lines add up, and the question says so", files: contract(starterKeys), play: func(w world) {
			p := w.open(french, codeLines("src/cart.go", 30), codeLines("src/list.go", 11))
			p.neverGreen()
			w.says(p.last(), "30 of 41 changed lines, over the limit of 40")
			w.Len(p.report().Decisions[0].Files, 3, "an entry covers all of a pull request or none")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "a push that grows past the limit takes the green away", files: contract(starterKeys), play: func(w world) {
			p := w.open(codeLines("src/cart.go", 40))
			p.is(pr.AutoApproved)
			p.push(codeLines("src/cart.go", 84))
			p.is(pr.NeedsApproval)
			w.says(p.last(), "84 changed lines, over the limit of 40")
		}},
		{
			name: "what size never passes",
			files: both(contract(starterKeys), both(lodashAt("4.17.20"), files{
				"src/old.go": "package shop\n", "src/cart_test.go": "func TestCart(t *testing.T) {\n\tassert.True(t, ok)\n}\n",
			})),
			play: func(w world) {
				for _, edit := range []sandbox.Edit{
					lodashAt("5.0.0"), sandbox.Delete("src/old.go"), sandbox.Executable("src/old.go"), files{"tool.bin": "\x00\x01"},
					files{"migrations/2.sql": "ALTER TABLE carts ADD COLUMN note text;\n"},
					files{"src/cart_test.go": "func TestCart(t *testing.T) {\n}\n"},
					files{"src/cart_test.go": "func TestCart(t *testing.T) {\n\tt.Skip()\n\tassert.True(t, ok)\n}\n"},
					files{"locales/fr.yml": "a: <script>go()</script>\n"},
				} {
					w.open(edit).neverGreen()
				}
				w.open(files{"web/flag.png": "\x89PNG\x00"}).is(pr.AutoApproved)
			},
		},
		{name: "a floor holds", files: both(contract(starterKeys), both(lodashAt("4.17.20"), checkoutAt("v3"))), play: func(w world) {
			w.organization("floor: true\nauto_approve: [{risk: medium, changes: [patch_update], max_lines: 10}]")
			w.open(codeLines("src/cart.go", 10), lodashAt("4.17.21")).is(pr.AutoApproved)
			w.open(codeLines("src/cart.go", 11)).neverGreen()
			w.open(lodashAt("4.18.0")).neverGreen()
			w.openAs(w.GitHub.Bot("dependabot[bot]"), sandbox.Proposal{}, checkoutAt("v4")).is(pr.NeedsApproval, "High risk")
		}},
		{name: "two entries do not add up", files: contract("auto_approve: [{risk: medium, changes: [translations]}, {risk: medium, max_lines: 5}]"), play: func(w world) {
			w.open(french).is(pr.AutoApproved)
			w.open(codeLines("src/cart.go", 5)).is(pr.AutoApproved)
			w.open(french, codeLines("src/cart.go", 5)).neverGreen()
		}},
	})
}

func TestDependencyUpdates(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "a patch passes, and an owner reads a major step", files: both(contract(starterKeys), lodashAt("4.17.20")), play: func(w world) {
			w.open(lodashAt("4.17.21")).is(pr.AutoApproved)
			p := w.open(lodashAt("5.0.0"))
			p.neverGreen()
			w.Equal(1, strings.Count(p.last(), "lodash 4.17.20 → 5.0.0, major"), p.last())
		}},
		{name: "the default reads no whole file, and still shows the step", files: lodashAt("4.17.20"), play: func(w world) {
			p := w.open(lodashAt("4.17.21"))
			p.neverGreen()
			w.says(p.last(), "lodash 4.17.20 → 4.17.21, patch")
			w.Empty(w.GitHub.Calls(sandbox.GraphQL("query Blobs")))
		}},
		{name: "a failed read passes nothing", files: both(contract(starterKeys), lodashAt("4.17.20")), play: func(w world) {
			failing := w.GitHub.Fail(sandbox.GraphQL("query Blobs"), sandbox.Status(http.StatusBadGateway))
			p := w.open(lodashAt("4.17.21"))
			w.Positive(failing.Hits())
			w.NotEqual(sandbox.Success, p.check().Conclusion)
			failing.Remove()
			w.Wait(day)
			p.is(pr.AutoApproved)
		}},
		{name: "a pin is medium only in a dependency bot's commits", files: both(contract(starterKeys), checkoutAt("v3")), play: func(w world) {
			bot := w.GitHub.Bot("dependabot[bot]")
			p := w.openAs(bot, sandbox.Proposal{}, checkoutAt("v4"))
			p.is(pr.AutoApproved, "Medium risk")
			p.Push(w.Writer, checkoutAt("v5"), sandbox.AuthoredBy(bot))
			w.Settle()
			p.is(pr.NeedsApproval, "High risk")
			w.open(checkoutAt("v4.1")).is(pr.NeedsApproval, "High risk")
			w.openAs(w.GitHub.Bot("other[bot]"), sandbox.Proposal{}, checkoutAt("v4.2")).is(pr.NeedsApproval, "High risk")
		}},
		{name: "a contract that does not list pins keeps them high", files: both(contract("auto_approve: [{risk: medium}]"), checkoutAt("v3")), play: func(w world) {
			p := w.openAs(w.GitHub.Bot("dependabot[bot]"), sandbox.Proposal{}, checkoutAt("v4"))
			p.neverGreen()
			w.Equal(policy.High, p.report().Risk)
		}},
	})
}

func TestThePacketSaysWhyAnAnswerDoesNotCount(t *testing.T) {
	t.Parallel()
	run(t, []scenario{{name: "too short, then mended", play: func(w world) {
		const body = "Adds a cart.\n\n## How I tested this on staging\nBought a hat.\n\n## Rollback\n"
		p := w.openAs(w.Author, sandbox.Proposal{Body: body + "Revert."}, cart())
		p.is(pr.NeedsApproval, "`Revert.` is too short")
		w.says(p.last(), "`Revert.` is too short")
		p.describe(body + "N/A")
		w.says(p.last(), "`N/A` is not an answer")
		p.describe(body + "Revert this commit.")
		p.waitsFor("@acme/platform")
	}}})
}
