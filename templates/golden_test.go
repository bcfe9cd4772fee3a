package templates

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata/golden")

func golden(t *testing.T, language policy.Language, name, text string) {
	t.Helper()
	path := filepath.Join("../testdata/golden", string(language), name+".md")
	if *update {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text+"\n"), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err, "run go test ./templates -update")
	assert.Equal(t, string(want), text+"\n", path)
	assert.NotContains(t, renderPage(text).prose, "**", "%s: emphasis that does not close", path)
	assertNoCommand(t, text)
}

func mustComment(t require.TestingT, notice notice.Notice, language policy.Language) string {
	body, err := Comment(notice, language, sampleLinks())
	require.NoError(t, err)
	return body
}

func checkIn(v verdict.Verdict, language policy.Language) verdict.Output {
	v.Language = language
	return Check(v, sampleLinks())
}

func showCheck(output verdict.Output) string {
	blocks := []string{"# " + output.Title, strings.TrimSpace(fmt.Sprintf("Conclusion: %s %s", output.Conclusion, output.DetailsURL))}
	for _, a := range output.Annotations {
		blocks = append(blocks, fmt.Sprintf("Annotation: %s:%d %s [%s] %s", a.Path, a.Line, a.Level, a.Title, a.Message))
	}
	return strings.TrimSpace(strings.Join(append(blocks, "---", output.Summary, output.Text), "\n\n"))
}

func TestComments(t *testing.T) {
	for _, language := range languages() {
		for name, n := range sampleNotices() {
			body := mustComment(t, n, language)
			marker, _ := notice.FindMarker(body)
			assert.Equal(t, n.Marker, marker)
			golden(t, language, "comment-"+name, body)
		}
	}
}

func TestChecks(t *testing.T) {
	for _, language := range languages() {
		for name, verdict := range sampleVerdicts() {
			output := checkIn(verdict, language)
			assert.True(t, strings.HasPrefix(output.Title, In(language).Risk(verdict.Risk)), output.Title)
			assert.Equal(t, verdict.Conclusion(), output.Conclusion)
			golden(t, language, "check-"+name, showCheck(output))
		}
	}
}

func TestCheckVariations(t *testing.T) {
	for _, language := range languages() {
		stored := checkIn(sampleVerdicts()["waiting"], language)
		outputs := map[string]verdict.Output{
			"ledger":        WithLedger(stored, strings.Repeat("5e", 32)),
			"blocked-by":    BlockedBy(stored, 12),
			"withdrawn":     Withdrawn(language),
			"objection":     Objection(language),
			"unreadable":    Unreadable(language),
			"group":         Group(language, []int{12, 13}, nil),
			"group-blocked": Group(language, []int{12, 13}, []int{12}),
			"group-unknown": GroupUnknown(language),
		}
		for _, name := range slices.Sorted(maps.Keys(outputs)) {
			output := outputs[name]
			assert.Equal(t, name == "group", output.Conclusion == verdict.Success, name)
			golden(t, language, "check-"+name, showCheck(output))
		}
	}
}

// The golden file holds the first part of each reply. The rest is the same for all.
func TestEveryRefusalSaysWhatToType(t *testing.T) {
	verbs := map[command.Reason]command.Verb{
		command.ReasonOldCommit: command.Reject, command.ReasonBadAsk: command.AskQuestion, command.ReasonNothingToRevoke: command.Revoke,
		command.ReasonNoReason: command.BreakGlass, command.ReasonNotListed: command.BreakGlass, command.ReasonBreakGlassOff: command.BreakGlass,
		command.ReasonNotInvolved: command.Reopen, command.ReasonNotBlocker: command.Reopen, command.ReasonNothingToReopen: command.Reopen,
	}
	var faults []command.AskFault
	for _, kind := range constants[command.AskFaultKind](t, "checks/command", "AskFaultKind") {
		faults = append(faults, command.AskFault{Kind: kind, Text: "line 2: did not find expected key"})
	}
	reasons := slices.Sorted(slices.Values(constants[command.Reason](t, "checks/command", "Reason")))
	for _, language := range languages() {
		var all []string
		for _, reason := range reasons {
			refusal := command.Refusal{Verb: command.Approve, Reason: reason, ID: "DQ-2026-001", Text: "--for soon", Max: 30 * 24 * time.Hour, Faults: faults}
			if verb, ok := verbs[reason]; ok {
				refusal.Verb, refusal.ID = verb, ""
			}
			switch reason {
			case command.ReasonNoID:
				refusal.ID = ""
			case command.ReasonUnknownID, command.ReasonSuperseded, command.ReasonOldCommit:
				refusal.ID = "DQ-2025-140"
			case command.ReasonNotOwner, command.ReasonNotListed, command.ReasonAuthor:
				refusal.Owners = []policy.Owner{"@acme/security"}
			}
			body := mustComment(t, replyOf(sampleVerdicts()["waiting"], refusal), language)
			if needsTheState(refusal) {
				assert.Contains(t, body, "`/approve DQ-2026-001`", reason)
			}
			assert.Equal(t, []string{"@commenter"}, renderPage(body).mentions(), reason)
			said, _, _ := strings.Cut(body[strings.Index(body, "\n")+1:], "\n\n"+string(bold(In(language).word("reply.now"))))
			all = append(all, "### "+string(reason), said)
		}
		golden(t, language, "comment-refusals", strings.Join(all, "\n\n"))
	}
}

func TestWithoutPagesNothingLinksToThem(t *testing.T) {
	links := Links{Repository: sampleLinks().Repository}
	output := Check(sampleVerdicts()["several"], links)
	assert.Empty(t, output.DetailsURL)

	body, err := Comment(sampleNotices()["question-strict"], policy.English, links)
	require.NoError(t, err)
	assert.NotContains(t, body, "/decisions/")
	assert.Contains(t, body, "`APPROVAL_GATE_PUBLIC_URL`", "browser confirmation is impossible, so the way out is named")
}

func TestWhatCannotBeWrittenIsAnError(t *testing.T) {
	_, err := Comment(notice.Notice{Marker: "m1"}, policy.English, Links{})
	require.ErrorContains(t, err, "no view")
}

func TestAStoredCheckInAnUnknownLanguageIsStillWritten(t *testing.T) {
	assert.Equal(t, WithLedger(verdict.Output{}, "5e").Summary, WithLedger(verdict.Output{Language: "fr"}, "5e").Summary)
}
