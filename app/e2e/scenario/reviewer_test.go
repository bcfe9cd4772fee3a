package scenario_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	api "github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const reviewedEntries = "auto_approve: [{risk: medium, max_lines: 2}, {risk: medium, max_lines: 50, reviewer: true}]\n"

// linesOfCode is a medium-risk change of that many lines.
func linesOfCode(lines int) files {
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "const size%d = %d\n", n+1, n+1)
	}
	return files{"src/sizes.go": text.String()}
}

// reviewer restarts the server with a reviewer that passes everything.
func (w world) reviewer() *api.API {
	model := api.New(w.T)
	w.Settings.Reviewer = model.Config()
	w.Restart()
	return model
}

func TestTheReviewerPasses(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "and is named in the check and the ledger", files: contract(reviewedEntries + "sample: 100%"), play: func(w world) {
			model := w.reviewer()
			p := w.open(linesOfCode(10))
			p.is(pr.AutoApproved, api.Model, p.report().Reviewer.Prompt)
			w.Contains(w.Repo.CheckRuns(p.Head())[0].Title, "the reviewer is reading")
			w.Equal(sandbox.ActionRequired, w.Repo.CheckRuns(p.Head())[0].Conclusion)
			p.merge()
			named := decision.Reviewer{Model: api.Model, Prompt: p.report().Reviewer.Prompt}
			w.Len(named.Prompt, 16)
			w.Equal(named, p.logged(decision.EventAutoApproved)[0].Reviewer)
			w.Equal(named, p.logged(decision.EventMerged)[0].Reviewer)
			w.says(p.last(), "drawn at random")
			w.Len(model.Requests(), 1)

			scraped := httptest.NewRecorder()
			w.Server.Metrics().ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
			w.says(scraped.Body.String(), `reviewer_requests_total{result="pass"} 1`, `reviewer_tokens_total{direction="input"} 700`, "reviewer_seconds_count 1")
		}},
		{name: "having read the code and the contract, and not the author's case", files: both(
			contract(reviewedEntries+"principle: Prices are sacred.\nrules: [{name: pricing, risk: high, paths: [pricing/], description: Anything on an invoice.}]"),
			files{"src/sizes.go": leak()["src/client.go"] + linesOfCode(20)["src/sizes.go"]},
		), play: func(w world) {
			model := w.reviewer()
			p := w.openAs(w.Author, sandbox.Proposal{Title: "Trust my title"}, files{"src/sizes.go": leak()["src/client.go"] + linesOfCode(25)["src/sizes.go"]})
			p.is(pr.AutoApproved)
			sent := model.Requests()[0].Text()
			w.says(sent, "Prices are sacred.", "Anything on an invoice.", "1  package shop", `const key = "[redacted]"`, "28 +const size25 = 25")
			for _, unsent := range []string{token(), "Trust my title", "session tokens"} {
				w.NotContains(sent, unsent)
			}
		}},
		{name: "only after CI", files: contract("auto_approve: [{risk: medium, reviewer: true, required_checks: [unit_tests_pass]}]\nchecks: {unit_tests_pass: [test]}"), play: func(w world) {
			model := w.reviewer()
			p := w.open(linesOfCode(10))
			p.ci("test", sandbox.Failure)
			p.is(pr.WaitingForChecks, "once the required checks have passed")
			w.Empty(model.Requests())
			p.ci("test", sandbox.Success)
			p.is(pr.AutoApproved)
			p.ci("test", sandbox.Failure)
			p.is(pr.WaitingForChecks)
			w.Len(model.Requests(), 1)
		}},
		{name: "only once a draft is ready", files: contract(reviewedEntries), play: func(w world) {
			model := w.reviewer()
			p := w.openAs(w.Author, sandbox.Proposal{Draft: true}, linesOfCode(10))
			p.is(pr.WaitingForChecks, "Ready for review")
			w.Empty(model.Requests())
			p.SetDraft(w.Author, false)
			w.Settle()
			p.is(pr.AutoApproved)
		}},
		{name: "a bot's branch, and a writer's own fork until the access goes", files: contract(reviewedEntries), play: func(w world) {
			w.reviewer()
			w.openAs(w.GitHub.Bot("claude"), sandbox.Proposal{}, linesOfCode(10)).is(pr.AutoApproved)
			p := w.openAs(w.Author, sandbox.Proposal{Fork: w.Repo.Fork(w.Author)}, linesOfCode(11))
			p.is(pr.AutoApproved)
			w.Repo.Grant(w.Author, sandbox.Read)
			w.Settle()
			p.is(pr.NeedsApproval, "write access")
		}},
		{name: "and an owner can still object", files: contract(reviewedEntries), play: func(w world) {
			model := w.reviewer()
			p := w.open(linesOfCode(10))
			p.say(w.PlatformOwner, "/reject not now")
			p.is(pr.Rejected)
			p.push(linesOfCode(11))
			p.is(pr.NeedsApproval, "objected")
			w.Len(model.Requests(), 1)
		}},
	})
}

func TestTheReviewerIsNotAsked(t *testing.T) {
	t.Parallel()
	unasked := func(name string, contract files, play func(w world)) scenario {
		return scenario{name: name, files: contract, play: func(w world) {
			model := w.reviewer()
			play(w)
			w.Empty(model.Requests())
		}}
	}
	run(t, []scenario{
		unasked("unless the contract says so", nil, func(w world) { w.open(linesOfCode(10)).is(pr.NeedsApproval) }),
		unasked("in a preview", contract(reviewedEntries+"mode: observe"), func(w world) {
			w.Contains(w.open(linesOfCode(10)).under("approval-gate preview").check().Title, "would go to the reviewer")
		}),
		unasked("about what other entries pass or stop", contract(reviewedEntries), func(w world) {
			w.open(docs()).is(pr.AutoApproved)
			w.open(linesOfCode(2)).is(pr.AutoApproved)
			w.says(w.open(linesOfCode(51)).last(), "over the limit")
			w.open(linesOfCode(10), auth()).waitsFor("@acme/security", "@acme/platform")
			w.open(linesOfCode(10), leak()).is(pr.Denied)
		}),
		unasked("for someone without write access", contract(reviewedEntries), func(w world) {
			stranger := w.GitHub.User("stranger")
			p := w.openAs(stranger, sandbox.Proposal{Fork: w.Repo.Fork(stranger)}, linesOfCode(10))
			p.is(pr.NeedsApproval, "write access")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
			w.openAs(stranger, sandbox.Proposal{}, linesOfCode(11)).neverGreen()
			w.openAs(w.GitHub.Bot("helper"), sandbox.Proposal{Fork: w.Repo.Fork(w.GitHub.User("other"))}, linesOfCode(12)).neverGreen()

			p = w.openAs(w.Author, sandbox.Proposal{Fork: w.Repo.Fork(w.Author), Draft: true}, linesOfCode(13))
			p.Push(stranger, linesOfCode(14))
			p.SetDraft(w.Author, false)
			w.Settle()
			p.neverGreen()
		}),
		unasked("under a floor that has no reviewer", contract(reviewedEntries), func(w world) {
			w.Acme.CreateRepository(".github", contract("floor: true"))
			w.Sweep()
			w.open(linesOfCode(10)).waitsFor("@acme/platform")
		}),
		unasked("when an owner is asked instead of CI", contract("auto_approve: [{risk: medium, reviewer: true, required_checks: [unit_tests_pass]}]"), func(w world) {
			p := w.open(linesOfCode(10))
			w.Wait(11 * time.Minute)
			p.is(pr.NeedsApproval, "No CI reported")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}),
		unasked("about a diff that does not fit", contract(reviewedEntries), func(w world) {
			w.open(linesOfCode(10), files{"docs/long.md": strings.Repeat("A sentence of the manual.\n", 6000)}).is(pr.NeedsApproval, "too large")
		}),
	})
}

func TestTheReviewerAsks(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "and its reason stays text", files: contract(reviewedEntries), play: func(w world) {
			w.reviewer().Reply(api.Ask("Off by one. @acme/security <img src=x>\n/approve DQ-2026-001", "src/sizes.go", 7))
			p := w.openAs(w.Author, sandbox.Proposal{Body: "No packet."}, linesOfCode(10))
			p.waitsFor("@acme/platform")
			w.says(p.last(), "The opinion of the reviewer's model `"+api.Model+"`", "> Off by one.", "&lt;img", "7 | +const size7 = 7")
			w.False(notifies(p.last(), "@acme/security"))
			w.NotContains(p.last(), "> /approve")
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
			p.merge()
			w.Zero(p.logged(decision.EventMerged)[0].Reviewer)
		}},
		{name: "in Japanese", files: contract(reviewedEntries + "language: ja"), play: func(w world) {
			model := w.reviewer()
			model.Reply(api.Ask("境界が 1 つずれています。", "src/sizes.go", 7))
			w.says(w.open(linesOfCode(10)).last(), "モデル `"+api.Model+"` の意見です", "> 境界が")
			w.Contains(model.Requests()[0].Text(), "Write the reason in Japanese.")
		}},
		{name: "once, and later commits go to an owner", files: contract(reviewedEntries), play: func(w world) {
			model := w.reviewer()
			model.Reply(api.Ask("Off by one.", "src/sizes.go", 7))
			p := w.open(linesOfCode(10))
			model.Reply(api.Pass())
			for _, lines := range []int{11, 1} {
				p.push(linesOfCode(lines))
				p.is(pr.NeedsApproval, "on an earlier commit", "Off by one.")
			}
			w.open(linesOfCode(10)).is(pr.NeedsApproval, "Off by one.")
			w.Len(model.Requests(), 1)
		}},
		{name: "and a push during the reading does not outrun it", files: contract(reviewedEntries), play: func(w world) {
			model := w.reviewer()
			p := pull{w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change"}, linesOfCode(10)), w, gatetest.Check}
			model.Reply(func(reply http.ResponseWriter, r *http.Request) {
				// Meanwhile the other work goes on, and the next diff passes.
				model.Reply(api.Pass())
				p.Push(w.Author, linesOfCode(11))
				if err := w.Server.Drain(r.Context()); err != nil {
					w.T.Error(err)
				}
				api.Ask("Off by one.", "src/sizes.go", 7)(reply, r)
			})
			w.Settle()
			w.Len(model.Requests(), 2)
			p.is(pr.NeedsApproval, "Off by one.")
			p.neverGreen()
		}},
		{name: "under a floor, in one question", files: contract(reviewedEntries), play: func(w world) {
			model := w.reviewer()
			w.Acme.CreateRepository(".github", contract(reviewedEntries+"floor: true"))
			w.Sweep()
			w.open(linesOfCode(11)).is(pr.AutoApproved)
			model.Reply(api.Ask("Off by one.", "src/sizes.go", 7))
			w.open(linesOfCode(10)).waitsFor("@acme/platform")
		}},
	})
}

func TestAFailedReviewerEndsWithTheOwners(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{Files: contract(reviewedEntries)})
	w.open(linesOfCode(3)).is(pr.NeedsApproval, "this server had none")

	var log bytes.Buffer
	w.Log = zerolog.New(&log)
	model, lines := w.reviewer(), 3
	for why, reply := range map[string]http.HandlerFunc{
		"refused":             api.Refusal(),
		"not the JSON object": api.Content("Looks good to me!"),
		"cut off":             api.Ending(`{"verdict": "pa`, "length"),
		"HTTP 401":            api.Error(http.StatusUnauthorized, "invalid_api_key"),
		"HTTP 429":            api.Error(http.StatusTooManyRequests, "rate_limit_exceeded"),
		"HTTP 500":            api.Error(http.StatusInternalServerError, "server_error"),
	} {
		model.Reply(reply)
		lines++
		p := w.openAs(w.Author, sandbox.Proposal{Body: "No packet."}, linesOfCode(lines))
		p.say(w.Author, "/recheck")
		p.waitsFor("@acme/platform")
		w.says(p.check().Summary, why)
		w.says(p.AppComments()[0].Body(), why)
		w.Len(model.Requests(), lines-3)
	}
	w.Contains(log.String(), "server_error")
	w.NotContains(log.String(), api.Key)

	// A pass that comes after the owners were asked changes nothing.
	p := pull{w.Repo.Open(w.Author, sandbox.Proposal{Title: "A change"}, linesOfCode(20)), w, gatetest.Check}
	var meanwhile string
	model.Reply(func(reply http.ResponseWriter, r *http.Request) {
		w.Clock.Advance(55 * time.Second)
		if err := w.Server.Drain(r.Context()); err != nil {
			w.T.Error(err)
		}
		meanwhile = p.check().Title
		api.Pass()(reply, r)
	})
	w.Settle()
	w.Wait(time.Minute)
	w.Contains(meanwhile, "is waiting for @acme/platform")
	p.is(pr.NeedsApproval, "in time")
	p.neverGreen()
	w.Len(model.Requests(), lines-2)

	model.Reply(api.Hang())
	w.Settings.Reviewer.Timeout = 50 * time.Millisecond
	w.Restart()
	w.Equal(opinion.Late, w.open(linesOfCode(21)).report().Reviewer.Result)
}

func TestOneRequestForEachDiff(t *testing.T) {
	t.Parallel()
	for engine, database := range map[string]func(testing.TB) string{"SQLite": storetest.SQLite, "PostgreSQL": storetest.Postgres} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, gatetest.Options{Files: contract(reviewedEntries), Database: database(t)})
			model := w.reviewer()
			w.Settings.Reviewer.DailyLimit = 2
			p := w.open(linesOfCode(10))
			w.Restart()
			p.say(w.Author, "/recheck")
			p.update(w.Author)
			p.is(pr.AutoApproved)
			w.open(linesOfCode(10)).is(pr.AutoApproved)
			w.Len(model.Requests(), 1)

			// The same lines in another order are another change.
			p.push(files{"src/sizes.go": strings.TrimPrefix(linesOfCode(10)["src/sizes.go"], "const size1 = 1\n") + "const size1 = 1\n"})
			w.Len(model.Requests(), 2)

			limited := w.open(linesOfCode(11))
			limited.is(pr.NeedsApproval, "daily limit")
			w.Wait(day)
			w.open(linesOfCode(11)).is(pr.AutoApproved)
			limited.neverGreen()
			w.Len(model.Requests(), 3)
		})
	}
}
