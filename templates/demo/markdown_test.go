package demo

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdownRendersAsInAGitHubComment(t *testing.T) {
	t.Parallel()
	for markdown, want := range map[string]string{
		"one\ntwo":                            "<p>one<br>\ntwo</p>",
		"@acme/security, `@code`":             "<p><strong>@acme/security</strong>, <code>@code</code></p>",
		"<!-- marker -->\n<sub>small</sub>":   "<p><sub>small</sub></p>",
		"<details><summary>More</summary>":    "<details><summary>More</summary>",
		`<b onclick="x">bold</b>`:             "<p>&lt;b onclick=&#34;x&#34;&gt;bold&lt;/b&gt;</p>",
		"[link](javascript:void) <script>a()": `<p><a href="">link</a> &lt;script&gt;a()</p>`,
	} {
		assert.Equal(t, want, strings.TrimSpace(string(toHTML(markdown))))
	}
}

func TestPlainWrapsBehindAMarginAndKeepsIDsWhole(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 66)
	assert.Equal(t, "| Title\n|\n| - "+long+"\n|   DQ-2026-001 <reason>\n", Plain("### Title\n- "+long+" `DQ-2026-001 <reason>`", "| "))
}
