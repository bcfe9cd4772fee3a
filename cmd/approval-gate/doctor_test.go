package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

func TestDoctorExitStatus(t *testing.T) {
	gh := sandbox.New(sandbox.Options{})
	t.Cleanup(gh.Listen(gh))
	acme := gh.Organization("acme")
	repo := acme.CreateRepository("shop", sandbox.Files{"approval.yml": "version: 1\n"})
	acme.Install()
	examine := func() (string, error) {
		var output strings.Builder
		command := doctorCommand()
		command.SetOut(&output)
		command.SetContext(t.Context())
		err := command.RunE(command, []string{"acme/shop"})
		return output.String(), err
	}
	t.Setenv("GITHUB_WEB_URL", gh.URL())
	t.Setenv("GITHUB_V3_API_URL", gh.RESTURL())
	t.Setenv("GITHUB_V4_API_URL", gh.GraphQLURL())
	t.Setenv("APPROVAL_GATE_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "none.json"))

	_, err := examine()
	require.ErrorContains(t, err, "set GITHUB_APP_INTEGRATION_ID")

	t.Setenv("GITHUB_APP_INTEGRATION_ID", fmt.Sprint(gh.App().ID))
	t.Setenv("GITHUB_APP_PRIVATE_KEY", gh.App().PrivateKey())
	t.Setenv("GITHUB_APP_WEBHOOK_SECRET", gh.App().WebhookSecret)
	output, err := examine()
	require.ErrorIs(t, err, errBlocked)
	assert.Contains(t, output, `PROBLEM  main does not require the check "approval-gate"`)

	repo.Require("main", sandbox.RequiredCheck{Name: "approval-gate", AppID: gh.App().ID})
	output, err = examine()
	require.NoError(t, err)
	assert.Contains(t, output, "acme/shop is gated")

	gh.Fail(sandbox.Reads, sandbox.Status(http.StatusBadGateway))
	_, err = examine()
	require.ErrorContains(t, err, "GitHub answered 502")
}
