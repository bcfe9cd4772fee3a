package agent_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/agent"
)

func (w *world) status(args ...string) result {
	return w.run("", append([]string{"status"}, args...)...)
}

func TestStatusFollowsTheCheck(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	got := w.status()
	assert.Equal(t, 1, got.exit)
	assert.Contains(t, got.stdout, "has not checked commit")

	w.publish(waiting(w.pull))
	url := w.URL() + "/acme/shop/pull/1"
	for _, name := range []string{"", "1", "#1", "acme/shop#1", url + "/files?w=1"} {
		assert.Equal(t, result{exit: 1, stdout: "acme/shop#1: High risk: DQ-2026-001 is waiting for @acme/security\n" + url + `

DECISION     STATUS                 RISK  OWNERS          FILES
DQ-2026-001  waiting for an answer  high  @acme/security  src/auth/keys.go

An owner answers with the comment: /approve DQ-2026-001
`}, w.status(name), name)
	}

	answered := approved(w.pull)
	answered.Decisions[0].Approvals = []decision.Answer{{Verb: command.Approve, By: pr.Person{Login: "security-owner"}, Note: "fine\x1b[2J\n```json"}}
	w.publish(answered)
	got = w.status()
	assert.Equal(t, 0, got.exit)
	assert.Contains(t, got.stdout, "approve by security-owner: fine")
	assert.NotContains(t, got.stdout, "\x1b")

	var status agent.Status
	require.NoError(t, json.Unmarshal([]byte(w.status("--json").stdout), &status))
	assert.Equal(t, answered.Report().Decisions, status.Decisions)
	assert.True(t, status.MayMerge)

	w.pull.Push(w.author, sandbox.Files{"more.go": "package more\n"})
	assert.Equal(t, 1, w.status().exit, "an earlier commit's green is worth nothing")
}

func TestStatusTrustsOnlyOurApp(t *testing.T) {
	t.Parallel()
	for _, classic := range []bool{false, true} {
		w := newWorld(t)
		forge := func(app *sandbox.App) { w.repo.ReportCheck(app, w.pull.Head(), "approval-gate", sandbox.Success) }
		w.repo.ReportCI(w.pull.Head(), "approval-gate", sandbox.Success)
		assert.Equal(t, 1, w.status().exit)
		assert.Equal(t, 1, w.status("--app", "github-actions").exit)

		other := w.OtherApp("build-service")
		forge(other)
		got := w.status()
		assert.Equal(t, 2, got.exit)
		assert.Contains(t, got.stderr, "--app")

		w.publish(waiting(w.pull))
		forge(other)
		assert.Equal(t, 1, w.status().exit)
		assert.Equal(t, 0, w.status("--app", other.Slug).exit)

		// An App that a branch rule names is ours, whatever it is called.
		w.repo.Require("main", sandbox.RequiredCheck{Name: "approval-gate", AppID: other.ID, Classic: classic})
		assert.Equal(t, 0, w.status().exit)
		assert.Equal(t, 1, w.status("--app", fmt.Sprint(w.App().ID)).exit)
	}
}

func TestStatusTrustsTheAppThatSetupCreatedUnlessThereAreTwo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.repo.ReportCheck(w.OtherApp("approval-gate-x7k2qa"), w.pull.Head(), "approval-gate", sandbox.Failure)
	w.repo.ReportCheck(w.OtherApp("build-service"), w.pull.Head(), "approval-gate", sandbox.Success)
	assert.Equal(t, 1, w.status().exit)
	w.repo.ReportCheck(w.OtherApp("approval-gate-b4m6zz"), w.pull.Head(), "approval-gate", sandbox.Success)
	assert.Equal(t, 2, w.status().exit)
}

func TestStatusMindsTheBase(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.publish(approved(w.pull))
	w.repo.SetBranch(w.author, "release/1", w.repo.Tip("main"))
	w.pull.Retarget(w.author, "release/1")
	assert.Equal(t, 1, w.status().exit)

	onRelease := approved(w.pull)
	onRelease.Check = "approval-gate (release/1)"
	w.publish(onRelease)
	assert.Equal(t, 0, w.status().exit)
}

func TestStatusWaits(t *testing.T) {
	t.Parallel()
	failedCI := func(pull *sandbox.PullRequest) verdict.Verdict {
		v := verdictOn(pull, pr.WaitingForChecks, decision.StatusApproved)
		v.RequiredChecks = []ci.Check{{Name: "unit_tests_pass", State: ci.Failed, Runs: []string{"test"}}}
		return v
	}
	for name, tc := range map[string]struct {
		verdict func(*sandbox.PullRequest) verdict.Verdict
		exit    int
	}{
		"approved": {approved, 0},
		"rejected": {func(pull *sandbox.PullRequest) verdict.Verdict {
			return verdictOn(pull, pr.Rejected, decision.StatusRejected)
		}, 1},
		"CI failed": {failedCI, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.publish(waiting(w.pull))
			w.Fail(sandbox.REST(http.MethodGet, "/check-runs"), sandbox.Status(http.StatusBadGateway)).Times(1)
			var stdout bytes.Buffer
			cmd := w.gate("status", "--wait", "--json")
			cmd.Stdout = &stdout
			stderr, err := cmd.StderrPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			progress, err := bufio.NewReader(stderr).ReadString('\n')
			require.NoError(t, err)
			assert.Contains(t, progress, "is waiting for @acme/security")

			w.publish(tc.verdict(w.pull))
			_ = cmd.Wait()
			assert.Equal(t, tc.exit, cmd.ProcessState.ExitCode())
			assert.Contains(t, stdout.String(), fmt.Sprintf(`"outcome":%q`, tc.verdict(w.pull).Outcome))
		})
	}
}

func TestStatusStopsWaiting(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.publish(waiting(w.pull))
	got := w.status("--timeout", "2s", "--json")
	assert.Equal(t, 1, got.exit)
	assert.Contains(t, got.stdout, `"timed_out":true`)

	w.pull.Close(w.author)
	assert.Contains(t, w.status("--wait", "1").stdout, "(closed)")
}

func TestStatusMine(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.publish(waiting(w.pull))
	w.publish(approved(w.repo.Open(w.author, sandbox.Proposal{}, sandbox.Files{"a": "a"})))
	barred := waiting(w.repo.Open(w.owner, sandbox.Proposal{}, sandbox.Files{"b": "b"}))
	barred.Decisions[0].Approvers.Barred = pr.People{{Login: "security-owner"}}
	w.publish(barred)
	assert.Contains(t, w.status("--mine").stdout, "No decision is waiting for you in acme/shop;")
	assert.Equal(t, "[]\n", w.status("--mine", "--json").stdout)

	w.env = append(w.env, "GH_TOKEN="+w.owner.Token())
	got := w.status("--mine")
	assert.Regexp(t, `^DECISION .*\nDQ-2026-001 +high +\S+/pull/1 +src/auth/keys.go\n$`, got.stdout, got.stderr)

	// One repository that cannot be read does not hide the others.
	site := w.Organization("other").CreateRepository("site", sandbox.Files{"a": "a"})
	site.Grant(w.owner, sandbox.Write)
	site.ReportCheck(w.OtherApp("build-service"), site.Open(w.owner, sandbox.Proposal{}, sandbox.Files{"b": "b"}).Head(), "approval-gate", sandbox.Success)
	all := w.status("--mine", "--all")
	assert.Equal(t, result{got.stdout, all.stderr, 2}, all)
	assert.Contains(t, all.stderr, "other/site")
	w.dir = t.TempDir()
	assert.Equal(t, all, w.status("--mine"))
}

func TestStatusMineFindsAnAdminWhoIsNotNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	unowned := waiting(w.pull)
	unowned.Decisions[0].Approvers = approvers.Approvers{Tier: approvers.TierAdmins, Owners: []policy.Owner{"@another-admin"}}
	w.publish(unowned)
	w.env = append(w.env, "GH_TOKEN="+w.owner.Token())
	assert.NotContains(t, w.status("--mine").stdout, "DQ-2026-001")
	w.repo.Grant(w.owner, sandbox.Admin)
	assert.Contains(t, w.status("--mine").stdout, "DQ-2026-001")
}

func TestStatusSaysWhyItCannotTell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	base := w.env
	for _, tc := range []struct{ variable, argument, want string }{
		{"GH_TOKEN=", "1", "GH_TOKEN is not set"},
		{"GH_TOKEN=stale", "1", "does not accept GH_TOKEN"},
		{"GH_TOKEN=" + w.author.FineGrainedToken(), "1", "set GH_TOKEN to a classic token"},
		{"GITHUB_V3_API_URL=github", "1", "is not an http or https URL"},
		{"GH_REPO=acme/..", "1", "cannot read OWNER/NAME"},
		{"A=", "99", "acme/shop#99 does not exist"},
		{"A=", "main", "is not a pull request"},
	} {
		w.env = slices.Concat(base, []string{tc.variable})
		got := w.status("--wait", tc.argument)
		assert.Equal(t, 2, got.exit)
		assert.Contains(t, got.stderr, tc.want)
	}
	w.env = slices.Concat(base, []string{"GITHUB_V3_API_URL=", "GITHUB_V4_API_URL=" + w.GraphQLURL()})
	assert.Equal(t, 1, w.status("1").exit)
}
