package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/app/reviewer/reviewertest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/app/server/config"
)

func TestTheModelsOpinionIsMarkedAndStaysText(t *testing.T) {
	t.Parallel()
	model := reviewertest.New(t)
	g := newGate(t, `version: 1
auto_approve: [{risk: medium, max_lines: 50, reviewer: true}]
require_human_approval: [{risk: medium, required_packet: [summary]}]
`, func(settings *config.Config) { settings.Reviewer = model.Config() })
	model.Reply(reviewertest.Ask("The limit <img src=x> is now ten times as high.", "search/limit.go", 3))
	g.open("Show more results", sandbox.Files{"search/limit.go": "package search\n\nconst most = 1000\n"})
	model.Reply(reviewertest.Error(http.StatusUnauthorized, "invalid_api_key"))
	g.open("Rank results", sandbox.Files{"search/rank.go": "package search\n"})

	v := g.signedIn("security-owner")
	asked := v.get(firstDecision).section("cause")
	assert.Regexp(t, "The opinion of the reviewer's model .*, which may be wrong: The limit <img src=x> is now.*search/limit.go, line 3.*const most = 1000", asked.text())
	assert.NotContains(t, asked.body, "<img")
	assert.Regexp(t, "gave no verdict.*HTTP 401", v.get(secondDecision).section("cause").text())
}
