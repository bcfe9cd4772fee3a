package main

import (
	"net/http"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	api "github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
)

type reviewerKey struct{}

// reviewerCommand is "reviewer pass|ask|fail", which sets the variables and the
// loopback API's next replies, or "reviewer requests N", which requires that many so far.
func reviewerCommand(script *testscript.TestScript, _ bool, args []string) {
	model, _ := script.Value(reviewerKey{}).(*api.API)
	if args[0] == "requests" {
		if sent := strconv.Itoa(len(model.Requests())); sent != args[1] {
			script.Fatalf("%s requests, not %s", sent, args[1])
		}
		return
	}
	script.Setenv("APPROVAL_GATE_REVIEWER_URL", model.URL)
	script.Setenv("APPROVAL_GATE_REVIEWER_MODEL", api.Model)
	script.Setenv("APPROVAL_GATE_REVIEWER_KEY", api.Key)
	model.Reply(map[string]http.HandlerFunc{
		"pass": api.Pass(), "ask": api.Ask("Off by\none.\x1b[2J", "src/sizes.go", 3), "fail": api.Error(http.StatusInternalServerError, "server_error"),
	}[args[0]])
}
