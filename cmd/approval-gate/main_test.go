package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/script")

// TestMain puts this binary on the PATH of the tests, as approval-gate.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"approval-gate": main})
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolatedGit()...)
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("TOKEN", "ghp"+"_"+"R7x2LqP9vZk4Tn8WbY3cHs6JdF1mGa5EuX0o")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[reviewerKey{}] = reviewertest.New(t)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"gate": gateCommand, "commit": commitCommand, "append": appendCommand, "reviewer": reviewerCommand},
	})
}

// isolatedGit is an environment in which git ignores the machine's configuration.
func isolatedGit() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=author", "GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=author", "GIT_COMMITTER_EMAIL=author@example.com",
	}
}

// gateCommand is "gate STATUS ARG...": it runs approval-gate and requires that exit status.
func gateCommand(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec("approval-gate", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, not %s", status, args[0])
	}
}

// commitCommand is "commit SUBJECT": it commits the whole working tree.
func commitCommand(script *testscript.TestScript, _ bool, args []string) {
	script.Check(script.Exec("git", "add", "--all"))
	script.Check(script.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[0]))
}

// appendCommand is "append FILE TEXT...": it adds a line for each TEXT, which may hold Go escapes.
func appendCommand(script *testscript.TestScript, _ bool, args []string) {
	unescape := func(text string) string {
		unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		script.Check(err)
		return unquoted
	}
	name := script.MkAbs(unescape(args[0]))
	script.Check(os.MkdirAll(filepath.Dir(name), 0o777))
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	script.Check(err)
	_, err = file.WriteString(unescape(strings.Join(args[1:], `\n`)) + "\n")
	script.Check(errors.Join(err, file.Close()))
}
