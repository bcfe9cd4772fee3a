package risk_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

func randomChange(random *rand.Rand) policy.Change {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	path := func() string {
		return pick("", "docs/", "tests/", "src/auth/", "migrations/", "examples/", ".github/") +
			pick("a.md", "a.go", "a_test.go", "a.sql", "a.down.sql", "a.rb", "a.sh", "a.png", "go.mod", "CODEOWNERS")
	}
	lines := make([]string, 1+random.IntN(5))
	for i := range lines {
		lines[i] = pick("+", "+", "-", " ") + pick("x", "DROP TABLE a;", "t.Skip()", `get("https://vendor.io")`, "'", "/*", "dropdb prod",
			"requireAdmin(user)", "eval(text)", "price = 1", fakeGitHubToken())
	}
	change := edited(path(), lines...)
	switch random.IntN(8) {
	case 0:
		change.OldPath = path()
	case 1:
		change.Operation = policy.Delete
	case 2:
		change.Content = policy.Content(random.IntN(4))
	}
	return change
}

func TestAssessProperties(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 1))
	contract := contractOf(t, "always_deny: [run_production_delete]\nrules: [{name: any, risk: medium, adds: ghp}]")
	lenient := contractOf(t, "always_deny: [run_production_delete]\nrisk_levels: {low: {paths: ['*']}}")
	changes := make([]policy.Change, 4000) // enough to be shared between workers
	for i := range changes {
		changes[i] = randomChange(random)
	}
	for i, file := range risk.Assess(contract, changes) {
		change := changes[i]
		alone := assessOne(contract, change)
		require.Equal(t, needsPerson(alone), needsPerson(file), "adding a file never lets another pass: %+v", change)
		if alone.Risk != policy.High || !alone.Has(policy.RuleProtection) { // or what it found may have moved
			require.Equal(t, alone.Risk, file.Risk)
		}
		longer := change
		longer.Hunks = append(slices.Clone(change.Hunks), edited("", "+"+randomChange(random).Hunks[0][0].Text).Hunks...)
		require.True(t, !needsPerson(alone) || needsPerson(assessOne(contract, longer)), "adding a line never lets a file pass: %+v", longer)
		file = alone
		require.True(t, slices.IsSortedFunc(file.Findings, func(a, b policy.Finding) int { return b.Risk.Rank() - a.Risk.Rank() }))
		require.NotContains(t, fmt.Sprint(file), fakeGitHubToken())
		if change.Content == policy.Unscanned || change.Operation == policy.Delete {
			require.NotEqual(t, policy.Low, assessOne(lenient, change).Risk, "%+v", change)
		}
		if file.Risk.Rank() >= policy.High.Rank() {
			require.Equal(t, file.Risk, assessOne(lenient, change).Risk, "a low path hides nothing: %+v", change)
		}
		if change.OldPath == "" && change.Operation != policy.Delete {
			moved := change
			moved.OldPath, moved.Path = change.Path, "docs/moved.md"
			require.GreaterOrEqual(t, assessOne(contract, moved).Risk.Rank(), file.Risk.Rank(), "a rename hides nothing: %+v", change)
		}
	}
}

func FuzzMigrations(f *testing.F) {
	for _, seed := range []string{
		"UPDATE a SET b = (SELECT 'c''d' WHERE e); -- f", "DO $a$ EXECUTE 'DROP TABLE \\'b' $a$; /* c", "x = <<~SQL\nDELETE FROM a\nSQL",
		"def down\n  drop_table(\n\"a\")", "<sql><![CDATA[TRUNCATE a]]></sql>", "get(`https://${a}.b.io:1`) \"\"\"", "psql prod <<A\ndrop table b\\",
	} {
		f.Add(seed)
	}
	contract := &policy.Contract{DenyDestructive: true}
	f.Fuzz(func(t *testing.T, text string) {
		for _, extension := range []string{"sql", "rb", "py", "js", "xml", "yml", "sh"} {
			for _, finding := range assessOne(contract, created("migrations/a."+extension, text)).Findings {
				require.LessOrEqual(t, finding.Line, strings.Count(text, "\n")+1)
			}
		}
		// Nothing that follows can take back a statement.
		require.NotEqual(t, policy.Medium, assessOne(contract, created("migrations/a.sql", "TRUNCATE a;\n"+text)).Risk)
	})
}

func BenchmarkAssess(b *testing.B) {
	const ordinary = `// Load returns the settings of the API client.
func (c *Client) Load%d(ctx context.Context, key string) (*Token, error) {
	token, err := c.api.RefreshToken(ctx, c.config.AccessKey)
	if err != nil {
		return nil, fmt.Errorf("load key %%q: %%w", key, err)
	}
	cacheKey := base64.StdEncoding.EncodeToString([]byte(key))
	c.products[cacheKey] = c.get("/api/v1/products", token.Secret)
	return token, nil
}`
	for _, count := range []int{10, 250, 2500, 25000} {
		changes := make([]policy.Change, count)
		for i := range changes {
			name := []string{"client.go", "client_test.go", "ClientView.tsx", "client.md"}[i%4]
			changes[i] = created(fmt.Sprintf("internal/catalog%d/%s", i, name), fmt.Sprintf(ordinary, i))
		}
		b.Run(fmt.Sprintf("files=%d", count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				risk.Assess(contractfile.Default(), changes)
			}
		})
	}
}

// BenchmarkAssessRepetitive shows that the cost stays in step with the size on
// text that is made of what a detector looks for.
func BenchmarkAssessRepetitive(b *testing.B) {
	contract := &policy.Contract{DenyDestructive: true}
	for _, tc := range []struct{ name, path, unit string }{
		{"assignments", "a.js", "key=a1b2c3d4e5f6g7_user "},
		{"one token", "a.js", "key=1"},
		{"docstrings", "migrations/a.py", `""""""`},
		{"secrets", "a.js", fakeGitHubToken() + " "},
		{"hashes", "yarn.lock", "integrity sha512-" + strings.Repeat("q7Zk3Ey0", 11) + "==\n"},
		{"addresses", "a.js", `f("https://vendor.io");`},
		{"statements", "migrations/a.sql", "UPDATE a SET b = 'c';\n"},
		{"open quotes", "migrations/a.rb", "/* $a$ \\\" ( drop_table "},
		{"commands", "a.sh", "curl 'kubectl prod "},
	} {
		for _, size := range []int{100 << 10, 1000 << 10} {
			changes := []policy.Change{created(tc.path, strings.Repeat(tc.unit, size/len(tc.unit)))}
			b.Run(fmt.Sprintf("%s/kB=%d", tc.name, size>>10), func(b *testing.B) {
				for b.Loop() {
					risk.Assess(contract, changes)
				}
			})
		}
	}
}
