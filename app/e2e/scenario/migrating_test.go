package scenario_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Each contract in the migration guide does what its heading says.
func TestMigrationGuide(t *testing.T) {
	t.Parallel()
	const manifest = "{\n  \"dependencies\": {\n    \"left-pad\": \"1.0.0\"\n  }\n}\n"
	plays := map[string]func(w world){
		"Every change needs two reviews": func(w world) {
			second, p := w.member(w.Platform, "second"), w.open(docs())
			p.review(w.PlatformOwner, sandbox.Approve, "")
			p.neverGreen()
			p.review(second, sandbox.Approve, "")
			p.is(pr.Approved)
		},
		"Some paths need a team": func(w world) {
			_, finance := w.team("finance", "fay", "finn")
			p := w.open(files{"src/pricing/rates.go": "package pricing\n"})
			for _, who := range append(finance, w.PlatformOwner) {
				p.neverGreen()
				p.do(who, "/approve {id}")
			}
			p.is(pr.Approved)
		},
		"Some paths need nobody": func(w world) {
			example := files{"examples/main.go": "package main\n"}
			w.open(example).is(pr.AutoApproved)
			w.open(example, cart()).neverGreen()
		},
		"Dependabot's updates merge once CI passes": func(w world) {
			w.land(files{"package.json": manifest})
			update := files{"package.json": strings.Replace(manifest, "1.0.0", "1.0.1", 1)}
			p := w.openAs(w.GitHub.Bot("dependabot[bot]"), sandbox.Proposal{}, update)
			p.is(pr.WaitingForChecks)
			p.ci("test", sandbox.Success)
			p.is(pr.AutoApproved)
			w.open(update).is(pr.NeedsApproval)
		},
		"CI must pass too": func(w world) {
			w.open(docs()).is(pr.WaitingForChecks)
			p := w.open(cart())
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.WaitingForChecks)
			p.ci("test", sandbox.Success)
			p.is(pr.Approved)
		},
		"A label or a title holds the merge": func(w world) {
			p := w.openAs(w.Author, sandbox.Proposal{Title: "WIP: a guide"}, docs())
			p.is(pr.Denied, "edits the title")
			p.EditTitle(w.Author, "A guide")
			w.Settle()
			p.is(pr.AutoApproved)
			p.label("hold", true)
			p.is(pr.Denied)
		},
		"A large change needs more reviews": func(w world) {
			w.open(files{"docs/short.md": strings.Repeat("A line.\n", 499)}).is(pr.AutoApproved)
			second, p := w.member(w.Platform, "second"), w.open(files{"docs/long.md": strings.Repeat("A line.\n", 500)})
			p.do(w.PlatformOwner, "/approve {id}")
			p.neverGreen()
			p.do(second, "/approve {id}")
			p.is(pr.Approved)
		},
		"Release branches need the release team": func(w world) {
			w.team("release", "rene")
			w.Repo.SetBranch(w.Admin, "release/1.0", "main")
			w.open(docs()).is(pr.AutoApproved)
			w.openAs(w.Author, sandbox.Proposal{Base: "release/1.0"}, files{"docs/notes.md": "Notes\n"}).waitsFor("@acme/platform", "@acme/release")
		},
		"Some authors always need a review": func(w world) {
			_, contractors := w.team("contractors", "casey")
			p := w.open(docs())
			p.is(pr.AutoApproved)
			p.Push(contractors[0], files{"docs/more.md": "More\n"})
			w.Settle()
			p.waitsFor("@acme/platform")
		},
		"An approval survives an update, and the author cannot give it": func(w world) {
			w.Platform.Add(w.Author)
			p := w.open(cart())
			p.refused(w.Author, "/approve {id}", command.ReasonAuthor)
			p.do(w.PlatformOwner, "/approve {id}")
			p.update(w.Author)
			p.is(pr.Approved)
			p.push(files{"src/cart.go": "package cart\n"})
			p.neverGreen()
		},
	}

	guide, err := os.ReadFile("../../../docs/migrating.md")
	require.NoError(t, err)
	var scenarios []scenario
	for _, rule := range regexp.MustCompile("(?s)### \\d+\\. ([^\n]+).*?```yaml\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		require.Contains(t, plays, rule[1])
		scenarios = append(scenarios, scenario{name: rule[1], files: contract(rule[2]), play: plays[rule[1]]})
	}
	require.Len(t, scenarios, len(plays))
	run(t, scenarios)
}
