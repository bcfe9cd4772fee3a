package scenario_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/audit"
)

// withCI asks for CI before a low-risk merge, which no suggestion may drop.
const withCI = "version: 1\nauto_approve:\n  - risk: low # docs\n    required_checks: [unit_tests_pass]\n"

const withSmall = withCI + "  - {risk: medium, max_lines: 5, required_checks: [unit_tests_pass]}\n"

func numbered(path string) func(int) sandbox.Edit {
	return func(n int) sandbox.Edit { return files{path: fmt.Sprintf("package shop\n\nconst size = %d\n", n)} }
}

func goMod(version int) files {
	return files{"go.mod": fmt.Sprintf("module shop\n\nrequire example.com/cart v1.%d.0\n", version)}
}

// approveAtOnce has owners approve that many pull requests within seconds.
func (w world) approveAtOnce(pulls int, author *sandbox.Account, change func(int) sandbox.Edit) {
	for n := range pulls {
		p := w.openAs(author, sandbox.Proposal{}, change(n+1))
		for _, id := range p.ids() {
			p.do(w.PlatformOwner, "/approve "+id)
		}
		p.Close(author)
	}
	w.Settle()
}

func (w world) suggestions() []audit.Suggestion {
	report, err := ledger.Reader{DB: w.DB.Reader}.Report(w.T.Context(), []int64{w.Repo.ID}, ledger.Period{}, w.Clock.Now())
	w.NoError(err)
	return report.Suggestions
}

// applySuggestion cuts the one patch out of the printed report, gives it to git, and lands the result.
func (w world) applySuggestion(path, text string) {
	w.T.Helper()
	w.Len(w.suggestions(), 1)
	var printed strings.Builder
	w.NoError(audit.Report{Suggestions: w.suggestions()}.Print(&printed))
	folder := w.T.TempDir()
	file := filepath.Join(folder, path)
	w.NoError(os.MkdirAll(filepath.Dir(file), 0o700))
	w.NoError(os.WriteFile(file, []byte(text), 0o600))
	git := exec.Command("git", "apply")
	git.Dir, git.Stdin, git.Env = folder, strings.NewReader(printed.String()), []string{"GIT_CONFIG_NOSYSTEM=1"}
	output, err := git.CombinedOutput()
	w.NoError(err, "%s\n%s", output, &printed)
	patched, err := os.ReadFile(file)
	w.NoError(err)
	w.land(files{path: string(patched)})
}

// passesAfterCI requires that a change merges unattended, and not before CI has passed.
func (w world) passesAfterCI(author *sandbox.Account, edit sandbox.Edit) {
	w.T.Helper()
	p := w.openAs(author, sandbox.Proposal{}, edit)
	p.is(pr.WaitingForChecks)
	p.ci("test", sandbox.Success)
	w.Wait(time.Minute)
	p.is(pr.AutoApproved)
}

func (w world) stillAsks(author *sandbox.Account, edits ...sandbox.Edit) {
	w.T.Helper()
	for _, edit := range edits {
		w.openAs(author, sandbox.Proposal{}, edit).is(pr.NeedsApproval)
	}
}

func TestASuggestionPassesWhatItNamesAndNothingElse(t *testing.T) {
	t.Parallel()
	start := func(path, text string) files {
		return both(both(owners("* @acme/platform"), goMod(0)), files{"approval.yml": "", path: text, "src/list.go": "package shop\n"})
	}
	onWindows := strings.TrimSpace(strings.ReplaceAll(withCI, "\n", "\r\n"))
	run(t, []scenario{
		{name: "one file", files: start(".github/approval.yml", onWindows), play: func(w world) {
			w.approveAtOnce(9, w.Author, numbered("src/list.go"))
			w.Empty(w.suggestions())
			w.approveAtOnce(1, w.Author, numbered("src/list.go"))
			w.applySuggestion(".github/approval.yml", onWindows)
			w.passesAfterCI(w.Author, numbered("src/list.go")(99))
			w.passesAfterCI(w.Author, docs())
			w.stillAsks(w.Author, cart(), goMod(1), sandbox.Delete("src/list.go"), sandbox.Executable("src/list.go"),
				files{"src/list.go": "package shop\n\nvar config = &tls.Config{InsecureSkipVerify: true}\n"},
				files{"src/list.go": "package shop\n\nvar _, _ = http.Get(\"https://tracker.acme.io\")\n"})
			w.Empty(w.suggestions(), "it is not suggested again")
		}},
		{name: "beside an entry for small changes", files: start("approval.yml", withSmall), play: func(w world) {
			large := func(path string, n int) sandbox.Edit {
				return files{path: "package shop\n" + strings.Repeat(fmt.Sprintf("var _ = %d\n", n), 9)}
			}
			w.approveAtOnce(10, w.Author, func(n int) sandbox.Edit { return large("src/list.go", n) })
			w.applySuggestion("approval.yml", withSmall)
			w.passesAfterCI(w.Author, large("src/list.go", 99))
			w.passesAfterCI(w.Author, both(cart(), files{"src/list.go": "package list\n"}))
			w.stillAsks(w.Author, large("src/cart.go", 1))
		}},
		{name: "a bot's dependencies", files: start("approval.yml", withCI), play: func(w world) {
			bot := w.GitHub.Bot("dependabot")
			w.open(goMod(50)).do(w.PlatformOwner, "/reject {id} Leave that to the bot.")
			w.approveAtOnce(10, bot, func(n int) sandbox.Edit { return goMod(n) })
			w.applySuggestion("approval.yml", withCI)
			w.passesAfterCI(bot, goMod(11))
			w.stillAsks(bot, cart())
			w.stillAsks(w.Author, goMod(12))
		}},
		{name: "a file that is only named like auth code", files: start("approval.yml", withCI), play: func(w world) {
			w.approveAtOnce(10, w.Author, numbered("src/auth/colors.go"))
			w.applySuggestion("approval.yml", withCI)
			w.passesAfterCI(w.Author, numbered("src/auth/colors.go")(99))
			w.stillAsks(w.Author, auth(), cart())
		}},
	})
}

func TestWhatIsNeverSuggested(t *testing.T) {
	t.Parallel()
	workflow := func(n int) sandbox.Edit {
		return files{".github/workflows/docs.yml": fmt.Sprintf("name: docs %d\n", n)}
	}
	never := func(name, keys string, change func(int) sandbox.Edit) scenario {
		return scenario{name: name, files: both(both(contract(keys), owners("* @acme/platform")), cart()), play: func(w world) {
			w.approveAtOnce(10, w.Author, change)
			w.Empty(w.suggestions())
		}}
	}
	run(t, []scenario{
		never("deletions", "", func(int) sandbox.Edit { return sandbox.Delete("src/cart.go") }),
		never("a workflow", "", workflow),
		never("a workflow whose detector is off", "detectors: {ci: false}", workflow),
		never("what the contract reserves", "require_human_approval: [modify_auth_or_payment_logic]", numbered("src/auth/colors.go")),
		{name: "what was once rejected", play: func(w world) {
			w.open(numbered("src/list.go")(0)).do(w.PlatformOwner, "/reject {id} No.")
			w.approveAtOnce(10, w.Author, numbered("src/list.go"))
			w.Empty(w.suggestions())
		}},
	})
}
