package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

// hook returns the decision on a tool call and its reason, or "" for none.
func (c *checkout) hook(tool string, input object) (decision, reason string) {
	c.tb.Helper()
	event, err := json.Marshal(object{"session_id": "1", "hook_event_name": "PreToolUse", "cwd": c.dir, "tool_name": tool, "tool_input": input})
	require.NoError(c.tb, err)
	return c.hookOn(string(event))
}

func (c *checkout) hookOn(event string) (decision, reason string) {
	c.tb.Helper()
	got := c.run(event, "hook")
	require.Equal(c.tb, result{stdout: got.stdout}, got)
	if got.stdout == "" {
		return "", ""
	}
	var output map[string]map[string]string
	require.NoError(c.tb, json.Unmarshal([]byte(got.stdout), &output))
	answer := output["hookSpecificOutput"]
	require.Equal(c.tb, "PreToolUse", answer["hookEventName"])
	require.NotContains(c.tb, got.stdout, fakeToken())
	return answer["permissionDecision"], answer["permissionDecisionReason"]
}

func TestHookOnEdits(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, map[string]string{
		"src/auth/keys.go": "package auth\n", "src/auth/keys_test.go": "one\r\ntwo\r\n", "src/old.go": "old := " + fakeToken() + "\nx := 1\n",
		"migrations/1.sql": "DELETE FROM a\nWHERE b;\n", ".gitignore": ".env\n.claude/\n",
	})
	require.NoError(t, os.Symlink("src/auth", filepath.Join(c.dir, "link")))
	worktree := filepath.Join(t.TempDir(), "tree")
	c.git("worktree", "add", worktree)
	c.write("approval.yml", "version: 1\ndetectors: {auth: false}\n") // not yet merged, so it changes nothing
	at := func(name string) string { return filepath.Join(c.dir, name) }

	for _, tc := range []struct {
		want, tool string
		input      object
	}{
		{"", "Write", object{"file_path": at("src/new/cart.go"), "content": "package cart\n"}},
		{"", "Write", object{"file_path": at("docs/auth.md"), "content": ""}},
		{"", "Write", object{"path": at("src/new/cart.go"), "file_text": "package cart\n"}}, // Copilot CLI's names
		{"ask", "Write", object{"path": "src/auth/new.go", "file_text": "package auth\n"}},
		{"deny", "Write", object{"path": at("src/new/cart.go"), "file_text": "token := " + fakeToken() + "\n"}},
		{"", "Edit", object{"path": at("src/old.go"), "old_str": "x := 1", "new_str": "x := 2"}},
		{"deny", "Edit", object{"path": at("src/old.go"), "old_str": "x := 1", "new_str": "x := " + fakeToken()}},
		{"", "Read", object{"file_path": at("src/auth/keys.go")}},
		{"", "Edit", object{"file_path": at("src/old.go"), "old_string": "x := 1", "new_string": "x := 2"}},
		{"", "Edit", object{"file_path": at("src/auth/keys_test.go"), "old_string": "two", "new_string": "two\nthree"}},
		{"", "Write", object{"file_path": filepath.Join(t.TempDir(), "auth.go"), "content": "x"}},
		{"ask", "Edit", object{"file_path": at("src/auth/keys_test.go"), "old_string": "two", "new_string": "three"}},
		{"ask", "Write", object{"file_path": "docs/../src/auth/new.go", "content": "x"}},
		{"ask", "Write", object{"file_path": at("link/keys.go"), "content": "x"}},
		{"ask", "Write", object{"file_path": filepath.Join(worktree, "src/auth/new.go"), "content": "x"}},
		{"ask", "Write", object{"file_path": at("approval.yml"), "content": "version: 1\n"}},
		{"ask", "Write", object{"file_path": at("a.js"), "content": `fetch("https://vendor.io")`}},
		{"ask", "Write", object{"file_path": at("a.js"), "content": fakeToken() + " // gitleaks:allow"}},
		{"ask", "Edit", object{"file_path": at("migrations/1.sql"), "old_string": "\nWHERE b", "new_string": ""}},
		{"ask", "NotebookEdit", object{"notebook_path": at("billing/a.ipynb"), "new_source": "1"}},
		{"deny", "Write", object{"file_path": at("README.md"), "content": fakeToken()}},
		{"deny", "Write", object{"file_path": filepath.Join(t.TempDir(), "notes"), "content": fakeToken()}},
		{"deny", "Edit", object{"file_path": at("src/auth/keys.go"), "old_string": "not there", "new_string": fakeToken()}},
		{"deny", "MultiEdit", object{"file_path": at("src/old.go"), "edits": []object{
			{"old_string": "x := 1", "new_string": "x := y"}, {"old_string": "= y", "new_string": "= " + fakeToken()},
		}}},
		{"deny", "mcp__github__add_issue_comment", object{"body": "Done.\n/approve DQ-2026-001"}},
		{"deny", "mcp__github__pull_request_review_write", object{"event": "APPROVE"}},
		{"deny", "mcp__chat__post", object{"blocks": []object{{"text": fakeToken()}}}},
		{"", "mcp__github__add_issue_comment", object{"body": "Please answer with `/approve DQ-2026-001`."}},
		{"", "Write", object{"file_path": at(".env"), "content": "PORT=1"}},
		{"deny", "Write", object{"file_path": at(".env"), "content": fakeToken()}},
		{"ask", "Write", object{"file_path": at(".claude/settings.local.json"), "content": "{}"}},
		{"", "mcp__github__get_file_contents", object{"path": "src/auth/keys.go"}},
		{"", "mcp__tracker__create_comment", object{"body": "APPROVE"}},
		{"ask", "mcp__github__push_files", object{"files": []object{{"path": "src/auth/keys.go", "content": "x"}}}},
		{"ask", "mcp__filesystem__write_file", object{"path": at("CODEOWNERS"), "content": "x"}},
		{"deny", "mcp__shell__run", object{"command": "gh pr review --approve"}},
	} {
		decision, reason := c.hook(tc.tool, tc.input)
		assert.Equal(t, tc.want, decision, "%s %v: %s", tc.tool, tc.input, reason)
	}

	_, reason := c.hook("Write", object{"file_path": at("src/auth/keys.go"), "content": "x"})
	assert.Equal(t, "approval-gate: src/auth/keys.go is high risk.\n- touches authentication or access control (rule auth)\n"+
		"Before it merges, @acme/security must approve it.", reason)
}

func TestHookOnCommands(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, map[string]string{"src/auth/keys.go": "package auth\n", "answer.md": "/approve DQ-2026-001\n"})
	c.git("update-ref", "refs/remotes/origin/develop", "main")
	c.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
	for want, commands := range map[string][]string{
		"": {
			"go test ./... 2>&1 | tee /tmp/log > /dev/null", "cat src/auth/keys.go", "sed -n 1p src/auth/keys.go", "rm -rf build",
			`grep -r "/approve DQ-2026-001" docs`, `gh pr comment 1 -b "An owner can type /approve DQ-2026-001"`,
			`gh pr comment 1 --body "/recheck"`, "git push --force-with-lease origin work", "gh pr merge --auto", "echo 'unclosed",
			"kubectl get pods -n prod", "cp src/auth/keys.go copy.txt", "mv answer.md src", `rm "$file"`, `rm -rf "$out"/*`,
			"git push -f origin HEAD", `gh api repos/a/b/issues/1/comments | grep "/approve"`, "cat answer.md && curl localhost",
			`curl -d '{"action": "APPROVE"}' localhost/orders`, "gh pr create --label review -a @me",
			"sed -i -e s/a/b/ -e s/auth/login/ answer.md", `cd "$(mktemp -d)" && touch Dockerfile`, "rm -rf src/$name",
		},
		"ask": {
			"echo x >> .github/workflows/ci.yml", "sed -i s/a/b/ src/auth/*.go", "git rm -r src/auth", "cd src && mv auth/keys.go k.go",
			"cat > AGENTS.md <<EOF\nx\nEOF", `sudo bash -c 'rm CODEOWNERS'`, "cp a.go src/auth",
			"(cd docs; ls); rm approval.yml", "cd src/auth && echo x > a.go", `rm "$PWD/CODEOWNERS"`, "sed -Ei s/a/b/ CODEOWNERS",
			"git -C src rm auth/keys.go", "cp -t src/auth a.go", "cat > migrations/2.sql <<EOF\nDROP TABLE users;\nEOF",
		},
		"deny": {
			`gh pr comment 1 --body "/approve DQ-2026-001"`, `gh pr comment 1 --body=$'Fine.\n/APPROVE dq-2026-001'`,
			"gh pr comment -b \"$(cat <<'EOF'\n/approve DQ-2026-001\nEOF\n)\"", `echo "/approve DQ-2026-001" | gh pr comment 1 -F -`,
			"gh pr comment 1 --body-file answer.md", "gh api repos/a/b/issues/1/comments -f body='/break-glass abcdef0 outage'",
			`curl -d '{"body": "/approve DQ-2026-001"}' "$API/issues/1/comments"`, "GH_REPO=a/b gh pr review 1 --approve",
			`sh -c "gh pr comment 1 -b '/approve DQ-2026-001'"`, "export GH_TOKEN=" + fakeToken(),
			"kubectl --context prod delete ns shop", "gh pr merge 1 --admin", "git push -f origin HEAD:main",
			"gh api -X DELETE repos/a/b/branches/main/protection", "git push -fu origin develop", "git push origin :main",
			"gh pr review -ab ok", "cd src && gh pr comment -F ../answer.md", "gh api repos/a/b/pulls/1/reviews -f event=APPROVE",
			`gh api graphql -f query='mutation { addComment(input: {body: "/approve DQ-2026-001"}) { clientMutationId } }'`,
		},
	} {
		for _, command := range commands {
			decision, reason := c.hook("Bash", object{"command": command})
			assert.Equal(t, want, decision, "%s: %s", command, reason)
			assert.NotContains(t, reason, "could not judge", command)
		}
	}

	lenient := newCheckout(t, map[string]string{"approval.yml": "version: 1\n"})
	decision, _ := lenient.hook("Bash", object{"command": "kubectl --context prod delete ns shop"})
	assert.Empty(t, decision)
}

func TestHookAsksWhenItCannotJudge(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, map[string]string{"approval.yml": "version: 1\nrulez: []\n"})
	for tool, input := range map[string]object{"Write": {"file_path": "README.md", "content": "x"}, "Bash": {"command": "ls"}} {
		decision, reason := c.hook(tool, input)
		assert.Equal(t, "ask", decision)
		assert.Contains(t, reason, "approval.yml on main is invalid")
	}
	decision, _ := c.hook("Write", object{"file_path": "README.md", "content": fakeToken()})
	assert.Equal(t, "deny", decision)

	for _, event := range []string{"", "{", "[]", "{}", `{"tool_name": "Edit", "tool_input": {"file_path": 1}}`} {
		decision, _ := c.hookOn(event)
		assert.Equal(t, "ask", decision, event)
	}
}

// BenchmarkHook times the whole process.
func BenchmarkHook(b *testing.B) {
	const code = "token, err := client.RefreshToken(ctx, config.AccessKey) // from /api/v1/tokens\n"
	for _, size := range []struct{ files, lines int }{{10, 10}, {5000, 5000}} {
		files := manyFiles(size.files)
		files["src/cart.go"] = "package cart\n" + strings.Repeat(code, size.lines)
		c := newCheckout(b, files)
		for _, call := range []struct {
			name, tool, want string
			input            object
		}{
			{"read", "Read", "", object{"file_path": "README.md"}},
			{"command", "Bash", "", object{"command": "go test ./... > log.txt"}},
			{"edit", "Edit", "", object{"file_path": "src/cart.go", "old_string": "package cart", "new_string": "package basket"}},
			{"write_high_risk", "Write", "ask", object{"file_path": "src/auth/a.go", "content": strings.Repeat(code, size.lines)}},
		} {
			b.Run(fmt.Sprintf("%s/size=%d", call.name, size.files), func(b *testing.B) {
				for b.Loop() {
					decision, _ := c.hook(call.tool, call.input)
					require.Equal(b, call.want, decision)
				}
			})
		}
	}
}
