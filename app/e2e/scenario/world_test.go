package scenario_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const (
	day            = 24 * time.Hour
	codeownersPath = ".github/CODEOWNERS"
	outsideData    = "../../../../shared"
)

type files = sandbox.Files

// Changes of each risk. The auth code is @acme/security's, the rest @acme/platform's.
func docs() files   { return files{"docs/guide.md": "# Guide\n"} }
func cart() files   { return files{"src/cart.go": "package shop\n"} }
func auth() files   { return files{"src/auth/token.go": "package auth\n"} }
func reAuth() files { return files{"src/auth/token.go": "package auth\n\nconst ttl = 1\n"} }

// token is made at run time, so that no scanner finds it in this file.
func token() string { return "ghp_" + "wJ4mZ8qT1xLc7Rv2" + "Nb5Yh9Kd3Fs6Gp0AeUo4" }

func leak() files { return files{"src/client.go": "package shop\n\nconst key = \"" + token() + "\"\n"} }

func contract(keys string) files { return files{"approval.yml": "version: 1\n" + keys + "\n"} }

// high is a contract with more terms for high risk.
func high(terms string) files {
	return contract("require_human_approval: [{risk: high, " + terms + "}]")
}

func owners(lines string) files { return files{codeownersPath: lines + "\n"} }

func both(a, b files) files {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

// world is a gatetest.World with the words that scenarios are told in.
type world struct {
	*gatetest.World
	*require.Assertions
}

func newWorld(t *testing.T, options gatetest.Options) world {
	t.Helper()
	return world{gatetest.New(t, options), require.New(t)}
}

// scenario is a story that starts from a repository with these files.
type scenario struct {
	name   string
	files  files
	quirks sandbox.Quirks
	play   func(w world)
}

func run(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.play(newWorld(t, gatetest.Options{Files: s.files, Quirks: s.quirks}))
		})
	}
}

// runBothWays also runs them on a GitHub that does otherwise what it does not document of queues, runs and reviews.
func runBothWays(t *testing.T, scenarios []scenario) {
	t.Helper()
	run(t, scenarios)
	for _, s := range scenarios {
		s.name += ", the other way"
		s.quirks.QueueRefNamesHead, s.quirks.LatestRunByStart, s.quirks.ReviewsKeepCommit = true, true, true
		run(t, []scenario{s})
	}
}

// outside reads a file of the outside data, or skips the test.
func outside(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(outsideData, path))
	if os.IsNotExist(err) {
		t.Skipf("the outside data has no %s", path)
	}
	require.NoError(t, err)
	return string(text)
}

func (w world) open(edits ...sandbox.Edit) pull {
	return w.openAs(w.Author, sandbox.Proposal{}, edits...)
}

// openAs fills in a title and a whole packet where the proposal has none.
func (w world) openAs(author *sandbox.Account, proposal sandbox.Proposal, edits ...sandbox.Edit) pull {
	if proposal.Title == "" {
		proposal.Title = "A change"
	}
	if proposal.Body == "" {
		proposal.Body = gatetest.Packet
	}
	p := pull{w.Repo.Open(author, proposal, edits...), w, gatetest.Check}
	w.Settle()
	return p
}

// land changes the default branch.
func (w world) land(edits ...sandbox.Edit) {
	w.Repo.Push(w.Admin, "main", edits...)
	w.Settle()
}

// member adds someone to a team.
func (w world) member(team *sandbox.Team, login string) *sandbox.Account {
	person := w.GitHub.User(login)
	team.Add(person)
	return person
}

// unheard does things whose webhooks are kept back, and returns those.
func (w world) unheard(act func()) []*sandbox.Delivery {
	w.GitHub.Hold()
	act()
	held := w.GitHub.TakeHeld()
	w.GitHub.Release()
	return held
}

func (w world) deliver(deliveries []*sandbox.Delivery) {
	for _, delivery := range deliveries {
		delivery.Send()
		w.Settle()
	}
}

// pull is a pull request, and the name of the check that it is judged under.
type pull struct {
	*sandbox.PullRequest

	w     world
	named string
}

func (p pull) under(name string) pull {
	p.named = name
	return p
}

func (p pull) check() sandbox.CheckRun { return p.Check(p.named) }

var verdictJSON = regexp.MustCompile("(?s)```json\n(.*)\n```")

// report is the JSON at the end of the check, as an agent reads it.
func (p pull) report() verdict.Report {
	p.w.T.Helper()
	match := verdictJSON.FindStringSubmatch(p.check().Text)
	p.w.NotNil(match, "the check has no verdict: %+v", p.check().Title)
	var report verdict.Report
	p.w.NoError(json.Unmarshal([]byte(match[1]), &report))
	return report
}

// ids are those of the live decisions.
func (p pull) ids() []string {
	p.w.T.Helper()
	var ids []string
	for _, d := range p.report().Decisions {
		if d.ID != "" {
			ids = append(ids, string(d.ID))
		}
	}
	return ids
}

func (p pull) id() string {
	p.w.T.Helper()
	p.w.Len(p.ids(), 1)
	return p.ids()[0]
}

// is requires an outcome, the conclusion that goes with it, and words in the check.
func (p pull) is(outcome pr.Outcome, words ...string) {
	p.w.T.Helper()
	conclusion, run := sandbox.Failure, p.check()
	switch outcome {
	case pr.AutoApproved, pr.Approved, pr.BrokeGlass:
		conclusion = sandbox.Success
	case pr.NeedsApproval, pr.WaitingForChecks:
		conclusion = sandbox.ActionRequired
	default:
	}
	p.w.Equal(outcome, p.report().Outcome, run.Summary)
	p.w.Equal(conclusion, run.Conclusion)
	p.w.says(run.Title+"\n"+run.Summary, words...)
}

func (p pull) waitsFor(owners ...policy.Owner) {
	p.w.T.Helper()
	p.is(pr.NeedsApproval)
	var asked []policy.Owner
	for _, d := range p.report().Decisions {
		if d.Status == decision.StatusWaiting {
			asked = append(asked, d.Owners...)
		}
	}
	p.w.ElementsMatch(owners, asked)
}

// neverGreen requires that the head is judged, and that no success was ever written for it.
func (p pull) neverGreen() {
	p.w.T.Helper()
	p.w.NotEmpty(p.w.Repo.CheckRuns(p.Head()))
	for _, run := range p.w.Repo.CheckRuns(p.Head()) {
		p.w.NotEqual(sandbox.Success, run.Conclusion, run.Title)
	}
	p.w.Error(p.CanMerge(p.w.Writer))
}

func (w world) says(text string, words ...string) {
	w.T.Helper()
	for _, word := range words {
		w.Contains(text, word)
	}
}

// fill puts the live decision's id for {id}, and the head for {sha}.
func (p pull) fill(text string) string {
	p.w.T.Helper()
	if strings.Contains(text, "{id}") {
		text = strings.ReplaceAll(text, "{id}", p.id())
	}
	return strings.ReplaceAll(text, "{sha}", p.Head()[:7])
}

func (p pull) say(who *sandbox.Account, text string) *sandbox.Comment {
	p.w.T.Helper()
	return p.w.Say(p.PullRequest, who, p.fill(text))
}

// do says a command, and requires the reaction that shows it was accepted.
func (p pull) do(who *sandbox.Account, text string) *sandbox.Comment {
	p.w.T.Helper()
	comment := p.say(who, text)
	p.w.Equal([]string{"+1"}, comment.Reactions(), "%s\nwas answered with\n%s", text, p.last())
	return comment
}

// refused says a command, and requires one reply with the reason and the words.
func (p pull) refused(who *sandbox.Account, text string, reason command.Reason, words ...string) {
	p.w.T.Helper()
	before := len(p.AppComments())
	p.w.Empty(p.say(who, text).Reactions())
	p.w.Len(p.AppComments(), before+1)
	p.replied(reason, words...)
}

func (p pull) replied(reason command.Reason, words ...string) {
	p.w.T.Helper()
	p.w.Contains(p.last(), templates.In(policy.English).Reason(reason))
	for _, word := range words {
		p.w.Contains(p.last(), p.fill(word))
	}
}

func (p pull) review(who *sandbox.Account, verdict sandbox.Verdict, text string) *sandbox.Comment {
	review := p.Review(who, verdict, p.fill(text))
	p.w.Settle()
	return review
}

func (p pull) push(edits ...sandbox.Edit) {
	p.Push(p.Author, edits...)
	p.w.Settle()
}

func (p pull) describe(body string) {
	p.EditBody(p.Author, body)
	p.w.Settle()
}

// update moves the base on, and presses Update branch.
func (p pull) update(who *sandbox.Account, slipped ...sandbox.Edit) {
	p.w.land(files{"NEWS.md": p.Head()})
	p.w.NoError(p.UpdateBranch(who, slipped...))
	p.w.Settle()
}

func (p pull) ci(name string, conclusion sandbox.Conclusion) {
	p.w.Repo.ReportCI(p.Head(), name, conclusion)
	p.w.Settle()
}

func (p pull) merge() {
	p.w.T.Helper()
	p.w.NoError(p.Merge(p.w.Writer))
	p.w.Settle()
}

// last is the App's newest comment.
func (p pull) last() string {
	comments := p.AppComments()
	if len(comments) == 0 {
		return ""
	}
	return comments[len(comments)-1].Body()
}

var codeSpan = regexp.MustCompile("`[^`\n]*`")

// notifies reports whether a comment mentions the owner outside code.
func notifies(comment, owner string) bool {
	return strings.Contains(codeSpan.ReplaceAllString(comment, ""), owner)
}

// logged returns the pull request's ledger entries of one kind, oldest first.
func (p pull) logged(kind decision.EventKind) []ledger.Record {
	p.w.T.Helper()
	filter := ledger.Filter{Repositories: []int64{p.Repository.ID}, Pull: p.Number}
	records, err := ledger.Reader{DB: p.w.DB.Reader}.Newest(p.w.T.Context(), filter, 0, 1000)
	p.w.NoError(err)
	slices.Reverse(records)
	return slices.DeleteFunc(records, func(r ledger.Record) bool { return r.Kind != kind })
}

// approvedThrough requires the sources of the approvals in the ledger.
func (p pull) approvedThrough(sources ...decision.Source) {
	p.w.T.Helper()
	var logged []decision.Source
	for _, record := range p.logged(decision.EventApproved) {
		logged = append(logged, record.Source)
	}
	p.w.Equal(sources, logged)
}
