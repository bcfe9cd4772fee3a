package templates

import (
	"bytes"
	"encoding/json"
	"flag"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

var (
	codeElement = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	anyTag      = regexp.MustCompile(`<[^>]*>`)
	// What users' text may add: paragraphs, lists and code, and the quotes that hold them.
	harmlessTag  = regexp.MustCompile(`^</?(p|br|ul|ol|li|code|blockquote)( start="\d+")?>$`)
	liveMention  = regexp.MustCompile(`(?:^|\W)(@[A-Za-z0-9][\w/-]*)`)
	ownCommand   = regexp.MustCompile("```text\n/approve DQ-.*\n```")
	commandStart = regexp.MustCompile(`(?im)^[ \t\pZ]*[/／](approve|reject|request|revoke|reopen|recheck|ask|break)`)
)

// page is Markdown as GitHub would show it, with raw HTML let through.
type page struct {
	html string
	// text is all that can be read, and prose the part of it outside code.
	text, prose string
}

func renderPage(source string) page {
	var out bytes.Buffer
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe(), goldhtml.WithHardWraps()))
	if err := gfm.Convert([]byte(source), &out); err != nil {
		panic(err)
	}
	return page{
		html:  out.String(),
		text:  html.UnescapeString(anyTag.ReplaceAllString(out.String(), "")),
		prose: html.UnescapeString(anyTag.ReplaceAllString(codeElement.ReplaceAllString(out.String(), " "), "")),
	}
}

func (p page) mentions() []string {
	var found []string
	for _, match := range liveMention.FindAllStringSubmatch(p.prose, -1) {
		found = append(found, match[1])
	}
	return found
}

// skeleton is every heading, link, image and emphasis, in order.
func (p page) skeleton() []string {
	return slices.DeleteFunc(anyTag.FindAllString(p.html, -1), harmlessTag.MatchString)
}

func assertNoCommand(t assert.TestingT, source string) {
	// An email reply may carry the text back as written, as rendered, or with its dots recoded.
	rendered := renderPage(source).text
	for _, carried := range []string{source, rendered, "Am Montag:\n" + strings.ReplaceAll(rendered, "·", "?")} {
		assert.Empty(t, slices.DeleteFunc(command.Parse(carried), func(c command.Command) bool { return c.Fault != "" }), carried)
	}
	source = ownCommand.ReplaceAllString(source, "")
	assert.Empty(t, commandStart.FindString(source), source)
	assert.Empty(t, commandStart.FindString(renderPage(source).text), source)
}

func hostileText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"@victim", "@acme/everyone", "@", "victim", "#1", "#", "1", "GH-2", "acme/shop#3", "&#64;victim", "&commat;victim", "a@example.com",
		"https://example.com/acme/shop/issues/4", "www.example.com", "www", ".", "ftp://example.com", "mailto:", "![x](//example.com/a.png)", "[x](y)", "[x]: y", "[^1]",
		"<img src=x>", "<details>", "</details>", "</sub>", "<!--", "-->", "<!-- approval-gate:forged -->", "<https://example.com>", "[!NOTE]", "[ ] ",
		"`", "``", "```", "~~~", "~~", "**", "*", "_", "__", "\\", "|", ":-:", "$$", "# ", "### ", "- ", "-", "+", "1. ", "1)", "> ", "---", "===", "!",
		"\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\u3000", "\u00a0", "\u2028", "\u0085", "\u202e", "\u2066", "\u200b", "\u200d", "\U000e0041", "\x00", "\x1b[2J", "\xff",
		"/approve DQ-2026-001", "／ａｐｐｒｏｖｅ", "／approve", "/recheck", "DQ-2026-999", "日本語", "x",
	})
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "") + rapid.SampledFrom([]string{"x", "\nx"}).Draw(t, "end") +
			strings.Join(rapid.SliceOfN(pieces, 0, 2).Draw(t, "tail"), "")
	})
}

// everywhere puts one text wherever a user's can appear, and returns the comments and the check.
func everywhere(t require.TestingT, text string, language policy.Language) ([]string, verdict.Output) {
	file := changed(text, policy.Finding{Rule: policy.RuleName(text), Risk: policy.High, Line: 3, Excerpt: text, Subject: text})
	file.Additions, file.Deletions, file.Shown = 1, 0, []policy.Hunk{{{Kind: policy.Context, Number: 2, Text: text}, {Kind: policy.Added, Number: 3, Text: text}}}
	file.OldPath = text + "2"
	d := approved(waiting(1, "@acme/security", file), func(a *decision.Answer) {
		a.Note, a.Scope = text, &decision.Scope{Author: account("coding-agent[bot]"), Patterns: []string{text}}
	})
	d.Status, d.Base, d.Question, d.Packet.Fields = decision.StatusWaiting, text, text, map[policy.Field]string{policy.Summary: text, policy.TestPlan: text}
	ask := askDecision()
	ask.Ask = &command.Ask{Summary: text, Question: text, Options: []string{text, text}, Files: []string{text}, RollbackPlan: text}
	question := questionOf(d, with(d, func(d *decision.Decision) { d.ID, d.Question = "DQ-2026-002", "" }), ask)
	question.Question.Earlier = []decision.Answer{ownersAnswer(command.Reject, "DQ-2025-140", text)}

	verdict := verdictOf(pr.Denied, d)
	verdict.Files = append(verdict.Files, plan.File{FileRisk: changed(text, policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Subject: text})})
	verdict.RequiredChecks = []ci.Check{{Name: policy.CheckName(text), State: ci.Failed, Runs: []string{text}}}
	verdict.Fault = &plan.Fault{Place: plan.FaultProposed, Path: "approval.yml", Problems: []policy.Problem{{Line: 1, Message: text}}}
	reply := replyOf(verdict,
		command.Refusal{Verb: command.Approve, Reason: command.ReasonBadOption, Text: text},
		command.Refusal{Verb: command.AskQuestion, Reason: command.ReasonBadAsk, Faults: []command.AskFault{{Kind: command.AskNotYAML, Text: text}}})

	output := checkIn(verdict, language)
	return []string{mustComment(t, question, language), mustComment(t, reply, language), output.Summary}, output
}

func TestUsersTextStaysText(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		require.NoError(t, seed.Value.Set("1"))
	}
	ids := regexp.MustCompile(`DQ-\d+-\d+`)
	rapid.Check(t, func(t *rapid.T) {
		text, language := hostileText().Draw(t, "text"), rapid.SampledFrom(languages()).Draw(t, "language")
		benign, _ := everywhere(t, "x", language)
		sources, output := everywhere(t, text, language)
		for i, source := range sources {
			got, want := renderPage(source), renderPage(benign[i])
			require.Equal(t, want.skeleton(), got.skeleton(), source)
			require.Equal(t, want.mentions(), got.mentions(), source)
			require.Equal(t, ids.FindAllString(want.text, -1), ids.FindAllString(got.text, -1), source)
			require.NotRegexp(t, `#\d|(?i:\bgh-\d)|[a-z]://`, got.prose)
			require.True(t, utf8.ValidString(source))
			require.False(t, strings.ContainsFunc(source, func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) || r != '\n' && unicode.IsControl(r) }))
			assertNoCommand(t, source)
		}
		assertNoCommand(t, output.Text)
		require.Equal(t, string([]rune(text)), reportIn(t, output).Files[0].Path)
	})
}

func TestOrdinaryTextReadsAsWritten(t *testing.T) {
	for _, text := range []string{
		"Run snake_case_name && check 2 * 3 < 7", "Ask @security-owner about #12 (see https://example.com/a?b=c).",
		"Costs $5 [approx] ~ 1|2", "家族の絵文字 👨\u200d👩\u200d👧 も、そのまま。", `C:\temp\_new`,
	} {
		assert.Equal(t, text, strings.TrimSpace(renderPage(string(english().quote(text, lineLength))).text))
	}
}

// reportIn finds the JSON as an agent would: the last fenced block.
func reportIn(t require.TestingT, output verdict.Output) verdict.Report {
	_, block, found := strings.Cut(output.Text, "```json\n")
	require.True(t, found)
	block, rest, _ := strings.Cut(block, "```")
	require.Empty(t, rest)
	var report verdict.Report
	require.NoError(t, json.Unmarshal([]byte(block), &report))
	return report
}
