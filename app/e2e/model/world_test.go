package model_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server"
	"github.com/approval-gate/approval-gate/app/server/config"
	"github.com/approval-gate/approval-gate/app/server/store"
)

// floor is what the repository tries against its organization's floor, if there is one.
type floor int

const (
	noFloor floor = iota
	laxUnderFloor
	observingUnderFloor
)

// world is one run: the real server, the sandbox, and the oracle's record of both.
type world struct {
	history

	reviewed bool
	t        *rapid.T
	floor    floor
	clock    *sandbox.Clock
	gh       *sandbox.GitHub
	settings config.Config
	db       *store.DB
	server   *server.Server

	repo *sandbox.Repository
	// governing holds the contract that binds.
	governing *sandbox.Repository
	teams     [teams]*sandbox.Team
	root      *commit
	commits   []*commit
	pulls     []*sandbox.PullRequest
	comments  map[*answer]*sandbox.Comment
	// visited has the commands whose writers have been to the page that confirms them.
	visited map[*answer]bool
	runs    map[*commit]*workflowRun
	// approvedLines is how many approvals each merged pull request's comments must go on showing.
	approvedLines [maxPulls]int

	// storyMu guards the story, which the server's log joins.
	storyMu sync.Mutex
	// mu is held in hooks, because the App makes some calls at once.
	mu           sync.Mutex
	read         map[int64]bool
	underway     []delivery
	faults       []*sandbox.Rule
	interruption *interruption
	// troubled is set from the first fault, delay or restart until the next settling.
	troubled, crashed       bool
	interrupting            bool
	opening                 []func(step)
	calmOpening             int
	turnedGreen, settleNext bool
	catchUps                []func()
	standingUsers           map[int]bool
	story, violations       []string
	tally                   tally
}

func (f features) contract() string {
	lines := []string{"version: 1"}
	for _, key := range []struct {
		on   bool
		line string
	}{
		{f.carryOver, "carry_over: true"},
		{f.acceptReviews, "accept_reviews: true"},
		{f.standing, "standing_approvals: {max: 30d}"},
		{f.breakGlass, `break_glass: ["@acme/sre"]`},
		{f.sample, "sample: 100%"},
		{f.strikes, "strikes: {in_a_row: 1, in_30_days: 20}"},
	} {
		if key.on {
			lines = append(lines, key.line)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func (w *world) bindingContract() string {
	text := w.contract()
	if w.floor != noFloor {
		text += "floor: true\n"
	}
	var beside string
	if w.ci {
		beside = "required_checks: [unit_tests_pass], "
		text += "checks: {unit_tests_pass: ['test*']}\n"
	}
	if w.reviewed {
		text += "auto_approve: [{risk: low, " + beside + "}, {risk: medium, " + beside + "reviewer: true}]\n"
	} else if w.ci {
		text += "auto_approve: [{risk: low, " + beside + "}]\n"
	}
	if proof := string(w.present().proof); w.ci || proof != "" {
		text += "require_human_approval: [{risk: medium, " + proof + "}, {risk: high, " + beside + proof + "}]\n"
	}
	if w.present().docsGated {
		text += "rules: [{name: guide, risk: medium, paths: [" + guideFile + "]}]\n"
	}
	return text
}

// create makes the sandbox, and starts a server on a copy of an empty database.
func (w *world) create(quirks sandbox.Quirks, required proof, directory string, empty []byte) {
	w.clock = sandbox.NewClock(time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC))
	w.comments, w.read, w.standingUsers, w.tally = map[*answer]*sandbox.Comment{}, map[int64]bool{}, map[int]bool{}, tally{}
	w.runs, w.visited = map[*commit]*workflowRun{}, map[*answer]bool{}
	w.frames = []frame{{time: w.clock.Now(), proof: required, moverIn: [teams]bool{true, true, true}, quiet: true, reviewed: w.reviewed}}
	w.gh = sandbox.New(sandbox.Options{Key: gatetest.Key(), Now: w.clock.Now, Quirks: quirks})
	w.populate()
	w.note("contract %q, floor %d, own events %t", w.bindingContract(), w.floor, !quirks.NoOwnEvents)

	w.settings = gatetest.Settings(w.gh)
	w.settings.PublicURL, w.settings.App.ClientID, w.settings.App.ClientSecret = pagesURL, w.gh.App().ClientID, w.gh.App().ClientSecret
	if w.reviewed {
		w.startHostileReviewer()
	}
	w.settings.Database = filepath.Join(directory, "model.db")
	require.NoError(w.t, os.WriteFile(w.settings.Database, empty, 0o600))
	w.start()
	w.t.Cleanup(func() { _ = w.db.Close() })
	w.gh.Hold()
	w.gh.Before(sandbox.Any, w.beforeCall)
	w.gh.After(sandbox.Any, w.afterCall)
	w.sweep()
	w.work(0)
}

func (w *world) populate() {
	acme := w.gh.Organization("acme")
	own := w.bindingContract()
	if w.floor != noFloor {
		w.governing = acme.CreateRepository(".github", sandbox.Files{"approval.yml": own})
		own = features{carryOver: true, acceptReviews: true, standing: true, breakGlass: true}.contract() + "auto_approve: [{risk: low}, {risk: medium}]\n"
	}
	if w.floor == observingUnderFloor {
		own += "mode: observe\n"
	}
	w.repo = acme.CreateRepository("shop", sandbox.Files{"approval.yml": own, ".github/CODEOWNERS": gatetest.Codeowners, deletedFile: "package cart\n"})
	if w.floor == noFloor {
		w.governing = w.repo
	}
	w.root = &commit{sha: w.repo.Tip("main"), diff: map[string]string{}}
	w.repo.SetBranch(w.user(admin), "release", "main")
	for t := range teams {
		w.teams[t] = acme.CreateTeam(t.slug(), w.user(t.fixedMember()), w.user(mover))
		w.repo.GrantTeam(w.teams[t], sandbox.Write)
	}
	for _, who := range []person{author, writer, mover} {
		w.repo.Grant(w.user(who), sandbox.Write)
	}
	w.repo.Grant(w.user(admin), sandbox.Admin)
	w.repo.Require("main", sandbox.RequiredCheck{Name: gatetest.Check, AppID: w.gh.App().ID})
	acme.Install()
}

func (w *world) user(who person) *sandbox.Account { return w.gh.User(string(who)) }

func (w *world) start() {
	var err error
	w.db, err = store.OpenScratch(context.Background(), w.settings.Database)
	require.NoError(w.t, err)
	w.server, err = w.newServer()
	require.NoError(w.t, err)
	w.gh.DeliverTo(w.server)
}

func (w *world) newServer() (*server.Server, error) {
	return server.New(w.settings, w.db, server.Options{Now: w.clock.Now, Log: zerolog.New(serverLog{w}).Level(zerolog.WarnLevel), Transport: sandbox.Transport(w.gh)})
}

// serverLog puts the server's log into the story of a failing run.
type serverLog struct{ *world }

func (l serverLog) Write(line []byte) (int, error) {
	l.note("      %s", bytes.TrimSpace(line))
	return len(line), nil
}

func (w *world) restart() {
	w.note("restart")
	require.NoError(w.t, w.db.Close())
	w.clock.Advance(time.Second)
	w.crashed = false
	w.start()
}

func (w *world) sweep() { require.NoError(w.t, w.server.Sweep(context.Background())) }

// work lets time pass, then lets the App do all that is due.
func (w *world) work(after time.Duration) {
	w.clock.Advance(after)
	err := w.server.Drain(context.Background())
	if w.crashed {
		w.restart()
		return
	}
	require.NoError(w.t, err)
}

func (w *world) note(format string, args ...any) {
	w.storyMu.Lock()
	defer w.storyMu.Unlock()
	w.story = append(w.story, w.clock.Now().Format("Jan _2 15:04:05 ")+fmt.Sprintf(format, args...))
}

// count notes that the run has reached a case.
func (w *world) count(name string, reached bool) {
	if reached {
		w.tally[name]++
	}
}

// violate records a broken promise. Hooks cannot fail the test: they run on the App's goroutines.
func (w *world) violate(format string, args ...any) {
	w.note("VIOLATION: "+format, args...)
	w.violations = append(w.violations, fmt.Sprintf(format, args...))
}

func (w *world) requireSound() {
	if len(w.violations) > 0 {
		w.t.Fatalf("%s\n%s", w.violations[0], strings.Join(w.story, "\n"))
	}
}
