package server_test

import (
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/store/storetest"
)

func TestTheProgramMovesFromSQLiteToPostgreSQLWithWorkDue(t *testing.T) {
	t.Parallel()
	target, w := storetest.Postgres(t), gatetest.Live(t, gatetest.Options{})
	first := w.Start()
	require.Eventually(t, func() bool { return strings.Contains(first.Log(), "Next step: require the check") }, patience, 20*time.Millisecond)
	asked := propose(w)
	awaitQuestions(t, w, asked)
	fault := w.GitHub.Fail(postsComment, sandbox.Status(http.StatusBadGateway))
	unposted := propose(w)
	await(t, w, func() bool { return len(w.GitHub.Calls(postsComment)) > 1 })
	first.Terminate()
	fault.Remove()
	require.Empty(t, unposted.AppComments())

	command := exec.CommandContext(t.Context(), gatetest.Binary(t), "db", "copy", "--to", target)
	command.Env = first.Command.Env
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)

	w.Settings.Database = target
	w.Start()
	awaitQuestions(t, w, unposted)
	asked.Comment(w.SecurityOwner, "/approve "+regexp.MustCompile(`DQ-\d+-\d+`).FindString(asked.Check(gatetest.Check).Title))
	await(t, w, func() bool { return asked.Check(gatetest.Check).Conclusion == sandbox.Success })
	require.Len(t, asked.AppComments(), 1, "it was not asked again")
}
