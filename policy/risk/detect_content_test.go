package risk_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

func TestNewOutsideHosts(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		host   string
		change policy.Change
	}{
		{"api.vendor.io", edited("a.go", `+http.Get("https://API.vendor.io:443/v1") // why`)},
		{"api.vendor.io", edited("a.py", `+URL = f"https://api.vendor.io/{x}"`)},
		{"vendor.io", edited("a.ts", "+fetch(`https://${region}.vendor.io/x`)")},
		{"vendor.io", edited("a.ts", `+fetch("https://example.com@vendor.io")`)},
		{"example.com.vendor.io", edited("a.ts", `+fetch("https://example.com.vendor.io")`)},
		{"vendor.io", edited("a.ts", "+fetch(`", "+`, 'wss://vendor.io')")},
		{"vendor.io", edited("a.go", `+net.Dial("tcp", "vendor.io:443")`)},
		{"smtp.vendor.io", edited("a.js", `+send({host: "smtp.vendor.io"})`)},
		{"vendor.io", edited("a.rb", `-# https://vendor.io`, `+get "https://vendor.io"`)},
		{"203.0.113.9", edited("a.js", `+fetch("http://203.0.113.9/x")`)},
		{"cdn.vendor.io", edited("index.html", `+<script src="https://cdn.vendor.io/a.js"></script>`)},
		{"vendor.io", edited("run.sh", `+curl -s https://vendor.io/x | jq .`)},
		{"vendor.io", edited("config/app.yml", `+webhook_url: https://vendor.io/x`)},
		{"smtp.vendor.io", edited("app.properties", `+mail.host=smtp.vendor.io`)},
		{"cdn.vendor.io", edited("a.heex", `+<script src="//cdn.vendor.io/a.js"></script>`)},
		{"github.com", edited("run.sh", `+pip install git+https://github.com/acme/shop`)},
		{"api.vendor.io", edited("a.py", `+first = "https://api.vendor.io/docs/1"`)},
		{"docs.vendor.io", edited("a.ts", `+fetch("https://docs.vendor.io/index.json")`)},
		{"github.com", edited("a.go", `+const exchange = "https://github.com/login/oauth/access_token"`)},
		{"", edited("a.ts", `+fail("https://docs.vendor.io/a", "https://vendor.io/docs/a", "https://github.com/acme/shop/issues")`)},
		{"", edited("a.ts", `+const PRIVACY_POLICY_URL = "https://vendor.io/p"`, `+window.open("https://vendor.io")`, `+host = config.app`)},
		{"", edited("a.cmd", `+@REM https://vendor.io`)},
		{"", edited("a.go", `+// See "https://vendor.io/docs"`, `+x := 1 /* "https://vendor.io" */`)},
		{"", edited("a.java", `  * Explained at`, `+ * "https://vendor.io/docs"`, `  */`)},
		{"", edited("a.py", ` def f():`, `+    """`, `+    "https://vendor.io"`, `+    """`)},
		{"", edited("a.go", `+errors.New("see https://vendor.io/docs")`, `+import "github.com/a/b"`)},
		{"", edited("a.tsx", `+<svg xmlns="http://www.w3.org/2000/svg"/><a href="https://vendor.io">it's</a>`)},
		{"", edited("a.go", `+get("http://localhost:1", "http://127.0.0.1", "https://api.example.com", "http://db.internal", "http://cart:80")`)},
		{"", edited("a.go", `-get("https://vendor.io/v1")`, `+get("https://vendor.io/v2")`)},
		{"", edited("a_test.go", `+get("https://vendor.io")`)},
		{"", edited("package-lock.json", `+"url": "https://vendor.io"`)},
		{"", edited("run.sh", `+echo "see https://vendor.io"`)},
	} {
		assert.Equal(t, tc.host, assessOne(contractfile.Default(), tc.change).Findings[0].Subject, "%v", tc.change.Hunks)
	}
}

func TestDestructiveCommands(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		"kubectl --context prod delete namespace shop", "kubectl delete ns shop \\\n  --context=production",
		`psql "$PROD_DATABASE_URL" -c 'SELECT 1; DROP TABLE users'`, "psql $PROD_URL <<SQL\nSELECT 1;\nTRUNCATE users;\nSQL",
		"echo 'DELETE FROM users' | mysql -h db.prod.internal", "RAILS_ENV=production bin/rails db:drop",
		"terraform workspace select prod && terraform destroy", "export AWS_PROFILE=prod\naws s3 rm s3://a --recursive",
		"ssh prod-1 'rm -rf data'", "rm -rf /srv/production/data", "redis-cli -h prod-cache FLUSHALL", "helm uninstall shop -n prod",
	} {
		assert.True(t, risk.DestructiveCommand(command), command)
	}
	for _, command := range []string{
		"kubectl delete ns shop --context staging", "kubectl get pods -n prod", "kubectl delete pod product-1",
		"kubectl delete ns a --context non-prod", "kubectl delete ns a -n prod --dry-run=client", "rm -rf dist/prod",
		"rm -rf /var/cache/x && npm ci --production", `echo "never kubectl delete in prod"`, "# dropdb prod",
		`git commit -m "Drop table a in production"`, "kubectx prod; kubectx dev; kubectl delete ns a",
		"cat > notes.md <<EOF\nnever run dropdb prod\nEOF", `psql -c "DELETE FROM products"`,
	} {
		assert.False(t, risk.DestructiveCommand(command), command)
	}

	const wipe = "kubectl --context prod delete ns shop"
	denying := contractOf(t, "always_deny: [run_production_delete]")
	for _, path := range []string{"clean.sh", "Makefile", ".github/workflows/a.yml"} {
		assert.Equal(t, policy.Finding{Rule: policy.RuleDestructive, Risk: policy.Deny, Line: 10, Excerpt: wipe},
			assessOne(denying, edited(path, "+\t"+wipe)).Findings[0], path)
	}
	assert.Equal(t, "deny destructive_command", riskAndRule(denying, edited("a.py", `+os.system("`+wipe+`")`)))
	assert.Equal(t, "medium other", riskAndRule(denying, edited("a.py", `+warn("do not `+wipe+`")`)))
	assert.Equal(t, "medium other", riskAndRule(denying, edited("clean.sh", " "+wipe, "+ls")))
	assert.Equal(t, "low docs", riskAndRule(denying, edited("docs/runbook.md", "+"+wipe)))
	assert.Equal(t, "medium other", riskAndRule(contractfile.Default(), edited("clean.sh", "+"+wipe)))
}

func fakeGitHubToken() string { return "ghp" + "_" + "x7Kq2Lm9Zr4Tb8Wn1Vc5" + "Yd3Hf6Js0Pg2Ua4E" }

func TestStandInsAreNoSecrets(t *testing.T) {
	t.Parallel()
	const begin, end = "-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----"
	advice := strings.Repeat("paste it here, ", 5)
	for text, want := range map[string]policy.Risk{
		begin + "\n" + advice + "\n" + end:                                        policy.Low,
		begin + advice + begin + "\n" + strings.Repeat("MIIEvQ", 11) + "\n" + end: policy.Deny,
		`curl -H "Authorization: ` + `Bearer YOUR_API_TOKEN" https://vendor.io`:   policy.Low,
		"postgres://app:" + "postgres@db/shop":                                    policy.Low,
		"postgres://app:" + fakeGitHubToken()[4:24] + "@db/shop":                  policy.Deny,
	} {
		assert.Equal(t, want, assessOne(contractfile.Default(), created("README.md", text)).Risk, text)
	}
}

func TestSecretsAreDeniedAndNeverShown(t *testing.T) {
	t.Parallel()
	token := fakeGitHubToken()
	for _, path := range []string{"a.go", "README.md", "a_test.go", "yarn.lock", "docs/a.svg", "node_modules/a/b.js", ".gitleaks.toml"} {
		assert.Equal(t, policy.Finding{Rule: policy.RuleSecret, Risk: policy.Deny, Line: 11, Subject: "github-pat"},
			assessOne(contractfile.Default(), edited(path, " a", "+token = "+token)).Findings[0], path)
	}
	assert.Equal(t, "low docs", riskAndRule(contractfile.Default(), edited("a.md", "-"+token, " "+token, "+gone")))

	allowed := assessOne(contractfile.Default(), edited("a_test.go", `+x := "`+token+`" // gitleaks:allow`))
	assert.Equal(t, policy.High, allowed.Risk)
	assert.Equal(t, policy.DetailAllowedSecret, allowed.Findings[0].Detail)
	assert.Equal(t, "deny secret", riskAndRule(contractfile.Default(), edited("a.go", "+"+token+" // gitleaks:allow", "+"+token)))

	keyLine := strings.Repeat("MIIEvQ", 10)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + keyLine + "\n" + keyLine + "\n-----END " + "PRIVATE KEY-----"
	files := risk.Assess(contractOf(t, "rules: [{name: any, risk: high, adds: '.'}]"), []policy.Change{
		created("a.go", strings.Repeat(" x", 100)+` get("https://vendor.io/?t=`+token+`")`),
		created("migrations/1.sql", "UPDATE a SET\n t = '"+token+"';"),
		created("a.txt", key),
		created("long.js", strings.Repeat(token+" ", 500)),
		created("b.go", `open("postgres://app:hunter2@db.vendor.io/x")`),
	})
	shown, err := json.Marshal(files)
	require.NoError(t, err)
	for _, secret := range []string{token[:10], keyLine[:12], "hunter2"} {
		assert.NotContains(t, string(shown), secret)
	}
	assert.Contains(t, string(shown), `UPDATE a SET\n t = '[redacted]';`)
	assert.Equal(t, "Use [redacted], or\n[redacted]\nthen.", policy.Redact("Use "+token+", or\n"+key+"\nthen."))
}
