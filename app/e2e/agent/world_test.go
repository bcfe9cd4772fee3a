// Package agent_test runs the built binary as coding agents do: as a hook, as
// an MCP server, and as the status command against the sandbox GitHub.
package agent_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
	"github.com/approval-gate/approval-gate/checks/approvers"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

const binaryVariable = "APPROVAL_GATE_TEST_BINARY"

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "agent")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "approval-gate")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "../../../cmd/approval-gate").CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, output)
	}
	if err := os.Setenv(binaryVariable, binary); err != nil {
		return err
	}
	m.Run()
	return nil
}

const (
	contract   = "version: 1\nalways_deny: [run_production_delete, bypass_branch_protection, ask_for_secret_in_chat]\n"
	codeowners = "* @acme/web\nsrc/auth/ @acme/security\n"
)

// checkout is a clone of acme/shop, on the branch "work".
type checkout struct {
	tb  testing.TB
	dir string
	env []string
}

func newCheckout(tb testing.TB, files map[string]string) *checkout {
	tb.Helper()
	c := &checkout{tb: tb, dir: tb.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + tb.TempDir(), "GITHUB_V3_API_URL=http://127.0.0.1:1",
	}}
	c.write("approval.yml", contract)
	c.write("CODEOWNERS", codeowners)
	for name, text := range files {
		c.write(name, text)
	}
	c.git("init", "-b", "main")
	c.git("add", ".")
	c.git("-c", "user.name=author", "-c", "user.email=author@example.com", "commit", "-m", "Start")
	c.git("switch", "-c", "work")
	c.git("remote", "add", "origin", "git@github.example.com:acme/shop.git")
	return c
}

func (c *checkout) write(name, text string) {
	c.tb.Helper()
	path := filepath.Join(c.dir, name)
	require.NoError(c.tb, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(c.tb, os.WriteFile(path, []byte(text), 0o600))
}

func (c *checkout) git(args ...string) {
	c.tb.Helper()
	output, err := c.program("git", args...).CombinedOutput()
	require.NoError(c.tb, err, string(output))
}

func (c *checkout) program(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.tb.Context(), name, args...)
	cmd.Dir, cmd.Env = c.dir, c.env
	return cmd
}

func (c *checkout) gate(args ...string) *exec.Cmd {
	return c.program(os.Getenv(binaryVariable), args...)
}

type result struct {
	stdout, stderr string
	exit           int
}

func (c *checkout) run(stdin string, args ...string) result {
	c.tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.gate(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(c.tb, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// world is a checkout, and its repository on the sandbox with one open pull request.
type world struct {
	*checkout
	*sandbox.GitHub

	repo          *sandbox.Repository
	pull          *sandbox.PullRequest
	author, owner *sandbox.Account
	app           *github.Client
}

func newWorld(tb testing.TB) *world {
	tb.Helper()
	key, err := appKey()
	require.NoError(tb, err)
	w := &world{checkout: newCheckout(tb, nil), GitHub: sandbox.New(sandbox.Options{Key: key})}
	tb.Cleanup(w.Listen(conformance.Wrap(tb, w.GitHub)))

	acme := w.Organization("acme")
	w.author, w.owner = w.User("author"), w.User("security-owner")
	w.repo = acme.CreateRepository("shop", sandbox.Files{"approval.yml": contract})
	w.repo.GrantTeam(acme.CreateTeam("web", w.author), sandbox.Write)
	w.repo.GrantTeam(acme.CreateTeam("security", w.owner), sandbox.Write)
	w.pull = w.repo.Open(w.author, sandbox.Proposal{Title: "Rotate keys", Branch: "work"}, sandbox.Files{"src/auth/keys.go": "package auth\n"})
	w.env = append(w.env, "GITHUB_V3_API_URL="+w.RESTURL(), "GH_TOKEN="+w.author.Token())

	app, err := github.NewApp(github.Config{
		AppID: w.App().ID, PrivateKey: []byte(w.App().PrivateKey()), WebURL: w.URL(), V3URL: w.RESTURL(), V4URL: w.GraphQLURL(),
	})
	require.NoError(tb, err)
	w.app = app.Repository(github.Repo{ID: w.repo.ID, InstallationID: acme.Install().ID, Owner: "acme", Name: "shop"})
	return w
}

// verdictOn is that on a pull request whose one decision stands as given.
func verdictOn(pull *sandbox.PullRequest, outcome pr.Outcome, status decision.Status) verdict.Verdict {
	file := policy.FileRisk{
		FileChange: policy.FileChange{Path: "src/auth/keys.go"}, Risk: policy.High,
		Findings: []policy.Finding{{Rule: policy.RuleAuth, Risk: policy.High}},
	}
	d := decision.Decision{
		ID: pr.NewDecisionID(2026, pull.Number), Head: pr.SHA(pull.Head()),
		Need: plan.Need{Kind: plan.KindChange, Risk: policy.High, Files: []policy.FileRisk{file}, FileCount: 1},
	}
	d.Status, d.Approvers = status, approvers.Approvers{Tier: approvers.TierOwners, Owners: []policy.Owner{"@acme/security"}}
	return verdict.Verdict{
		Check: plan.GateCheck, Pull: pull.Number, Head: d.Head, Risk: policy.High, Outcome: outcome,
		Files: []plan.File{{FileRisk: file}}, Decisions: []decision.Decision{d},
	}
}

func waiting(pull *sandbox.PullRequest) verdict.Verdict {
	return verdictOn(pull, pr.NeedsApproval, decision.StatusWaiting)
}

func approved(pull *sandbox.PullRequest) verdict.Verdict {
	return verdictOn(pull, pr.Approved, decision.StatusApproved)
}

// publish puts a verdict on GitHub as the server does.
func (w *world) publish(v verdict.Verdict) {
	w.tb.Helper()
	output := templates.Check(v, templates.Links{Repository: w.URL() + "/acme/shop"})
	require.NoError(w.tb, w.app.CreateCheck(w.tb.Context(), github.CheckRun{
		Name: v.Check, Head: v.Head, Conclusion: output.Conclusion, Title: output.Title, Summary: output.Summary, Text: output.Text,
	}))
}

func fakeToken() string { return "ghp" + "_" + "x7Kq2Lm9Zr4Tb8Wn1Vc5" + "Yd3Hf6Js0Pg2Ua4E" }

// manyFiles are the files of a large repository, with a CODEOWNERS line each.
func manyFiles(count int) map[string]string {
	files := map[string]string{}
	var owners strings.Builder
	for i := range count {
		files[fmt.Sprintf("src/part%d/file%d.go", i%100, i)] = "package part\n"
		fmt.Fprintf(&owners, "/src/part%d/file%d.go @acme/team%d\n", i%100, i, i%10)
	}
	files["CODEOWNERS"] = owners.String() + codeowners
	return files
}
