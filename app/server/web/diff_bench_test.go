package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// BenchmarkDecisionPage serves a decision that adds 5,000 lines in ten files. The time
// includes the sandbox's comparison over loopback, masking and highlighting; nothing is cached.
func BenchmarkDecisionPage(b *testing.B) {
	const files, linesEach = 10, 500
	for extension, code := range map[string]string{
		"go": sessionsAfter,
		"py": "class Store:\n    def verify(self, token: str, now) -> User:\n        \"\"\"Returns the user of a session.\"\"\"\n" +
			"        if now > self.sessions[token].last_used + 24 * HOUR:\n            raise Expired(f\"at {now}\")  # too late\n",
		"ts": "export function verify(token: string, now: Date): User {\n  const session = sessions.get(hash(token)); // may be absent\n" +
			"  if (!session || now.getTime() > session.lastUsed + 24 * HOUR) throw new Error(`expired at ${now}`);\n  return session.user;\n}\n",
	} {
		b.Run(extension, func(b *testing.B) {
			g, change := newGate(b, plainContract), sandbox.Files{}
			text := strings.Join(strings.SplitAfter(strings.Repeat(code, linesEach), "\n")[:linesEach], "")
			for i := range files {
				change[fmt.Sprintf("auth/session%d.%s", i, extension)] = text
			}
			g.open("Rewrite sessions", change)
			v := g.signedIn("security-owner")
			page := v.get(firstDecision).body
			require.Equal(b, files*linesEach, strings.Count(page, "</ins>"))
			require.Greater(b, strings.Count(page, `<span class="k">`), 500)
			b.ReportAllocs()
			for b.Loop() {
				v.get(firstDecision)
			}
		})
	}
}
