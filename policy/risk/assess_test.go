package risk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
)

// edited is a change in the middle of a file. Each line starts with its diff mark.
func edited(path string, lines ...string) policy.Change {
	change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Text}
	var hunk policy.Hunk
	number := 10
	for _, line := range lines {
		hunk = append(hunk, policy.Line{Kind: policy.LineKind(line[0]), Number: number, Text: line[1:]})
		if line[0] != '-' {
			number++
		}
	}
	change.Hunks = []policy.Hunk{hunk}
	return change
}

func created(path, text string) policy.Change {
	var hunk policy.Hunk
	for i, line := range strings.Split(text, "\n") {
		hunk = append(hunk, policy.Line{Kind: policy.Added, Number: i + 1, Text: line})
	}
	return policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Create}, Content: policy.Text, Hunks: []policy.Hunk{hunk}}
}

func renamed(from, to string) policy.Change {
	return policy.Change{FileChange: policy.FileChange{Path: to, OldPath: from, Operation: policy.Modify}, Content: policy.Text}
}

func withoutText(path string, operation policy.Operation, content policy.Content) policy.Change {
	return policy.Change{FileChange: policy.FileChange{Path: path, Operation: operation}, Content: content}
}

func assessOne(contract *policy.Contract, change policy.Change) policy.FileRisk {
	return risk.Assess(contract, []policy.Change{change})[0]
}

// riskAndRule is a file's risk and the first rule behind it, such as "high auth".
func riskAndRule(contract *policy.Contract, change policy.Change) string {
	file := assessOne(contract, change)
	return fmt.Sprintf("%s %s", file.Risk, file.Findings[0].Rule)
}

func contractOf(t *testing.T, text string) *policy.Contract {
	t.Helper()
	contract, problems := contractfile.Parse([]byte("version: 1\n" + text))
	require.Empty(t, problems)
	return contract
}

func TestAssessByPath(t *testing.T) {
	t.Parallel()
	for want, paths := range map[string]string{
		"low docs": `README.md docs/auth.md docs/agents.md src/auth/README.md docs/img/login.png CHANGELOG.rst
			terraform/README.md docs/guide.txt docs/intro.mdx .github/pull_request_template.md docs/deploy/production.md
			.changeset/fix-agent-rules.md apps/docs/templates/a.md docs/assets/a.png vendor/a/LICENSE`,
		"medium license": `LICENSE LICENSES/MIT.txt SECURITY.md docs/SECURITY.md packages/auth/LICENSE.md`,
		"low tests": `pkg/auth/token_test.go tests/test_billing.py src/login.test.tsx spec/models/payment_spec.rb
			app/src/test/java/AuthTest.java Shop.Tests/CartTests.cs ShopTests/CartTests.swift e2e/checkout.spec.ts
			deploy/render_test.go tests/fixtures/reset.sql app/src/androidTest/Login.kt e2e/pages/Login.ts
			tests/api/test_runs.py src/components/Button/test/a.test.tsx pkg/testdata/chart/Chart.yaml src/token/tests.rs`,
		"medium other": `src/author.go src/authors/list.ts CMakeLists.txt docs/conf.py docs/CMakeLists.txt src/license.go
			src/lexer/token.go app/models/ab_test.rb src/main/java/ABTest.java app/api/test/route.ts spec/openapi.yaml
			src/prompts/system.md public/logo.png src/components/charts/Bar.tsx src/products/list.go src/pricing/rules.go
			src/contest/latest.py pkg/git/checkout.go robots.txt src/analytics/sessions.ts .env.example src/oracle.go
			pkg/controller/deployment/sync.go src/payload.ts src/design/tokens.json
			src/tools/prompt.md src/agents/reviewer.md src/pages/about.md .newtool/notes.md readme.md.sh app/assets/guide/a.png
			pages/test/index.tsx app/Http/Controllers/Test/Run.php pkg/cmd/test/test.go app/routers/test_results.py
			e2e/playwright.config.ts test/CMakeLists.txt
			public/stripe.svg src/login/form.css locales/en/auth.json pkg/cmd/pr/checkout/run.go
			infrastructure/persistence/User.java src/pages/deploy/index.tsx`,
		"medium dependencies": `requirements.txt docs/requirements.txt services/auth/go.mod paymentservice/package.json
			tests/Shop.Tests.csproj requirements/dev.txt Cargo.lock`,
		"medium schema": `db/migrate/1_add.rb prisma/schema.prisma src/main/resources/db/changelog/1.xml shop/migrations/0002_ab_test.py`,
		"high auth": `src/auth/token.go src/JWTSigner.java lib/OAuth2Client.ts app/sign_in.rb src/authservice/main.go
			app/policies/post_policy.rb src/ACLs.cs src/2fa/setup.ts certs/server.p12 app/sessions_controller.rb
			src/Identity.API/Program.cs src/controllers/token.rs middleware/session.go app/models/role.rb config/cors.php
			App/KeychainStore.swift authtoken/models.py certs/tls.key src/auth/locales/load.js`,
		"high payments":      `src/payments/x.go app/StripeWebhook.php src/paymentservice/charge.js billing/models.py git/billing.go App/IAPManager.swift`,
		"high personal_data": `src/gdpr/export.go lib/personal_data.rb src/PIIMasker.kt`,
		"high ci":            `.github/workflows/test.yml .gitlab-ci.yml Jenkinsfile .circleci/config.yml .github/actions/tests/run.js scripts/ci/check.py pkg/OWNERS`,
		"high deploy": `Dockerfile infra/main.tf charts/shop/templates/a.yaml k8s/app.yaml config/environments/production.rb
			.env.production appsettings.Production.json docs/release.sh scripts/deploy.py docker-compose.prod.yml
			services/api/deploy/run.py packages/cdk/lib/a.ts roles/web/tasks/main.yml config/runtime.exs deploy.php`,
		"high agent_rules": `AGENTS.md docs/AGENTS.md src/CLAUDE.md .claude/settings.json .mcp.json .cursor/rules/a.mdc
			.github/copilot-instructions.md .claude/commands/test.md tests/AGENTS.md .newtool/rules/a.md plugins/a/commands/run.md`,
		"high governance": `approval.yml .github/approval.yml CODEOWNERS .github/CODEOWNERS docs/CODEOWNERS`,
	} {
		for path := range strings.FieldsSeq(paths) {
			assert.Equal(t, want, riskAndRule(contractfile.Default(), created(path, "x")), path)
			assert.Equal(t, want, riskAndRule(contractfile.Default(), withoutText(path, policy.Modify, policy.Planned)), "planned %s", path)
		}
	}
}

func TestAssessByWhatHappened(t *testing.T) {
	t.Parallel()
	withModes := func(before, after policy.FileMode) policy.Change {
		change := edited("docs/a.md", "+x")
		change.OldMode, change.NewMode = before, after
		return change
	}
	for name, tc := range map[string]struct {
		change policy.Change
		want   string
	}{
		"deleted prose":            {withoutText("docs/a.md", policy.Delete, policy.Text), "medium deletion"},
		"unread prose":             {withoutText("docs/a.md", policy.Modify, policy.Unscanned), "medium unscanned"},
		"unread migration":         {withoutText("migrations/1.sql", policy.Create, policy.Unscanned), "high schema"},
		"planned drop":             {withoutText("migrations/2_drop_tags.sql", policy.Create, policy.Planned), "high schema"},
		"binary prose":             {withoutText("docs/a.md", policy.Modify, policy.Binary), "medium binary"},
		"binary fixture":           {withoutText("tests/a.xz", policy.Create, policy.Binary), "medium binary"},
		"image of the docs":        {withoutText("docs/a.png", policy.Create, policy.Binary), "low docs"},
		"image with a script":      {created("docs/a.svg", "<SCRIPT>x()</SCRIPT>"), "medium other"},
		"page with an export":      {created("docs/a.mdx", "export const a = run()"), "medium other"},
		"page with an example":     {created("docs/a.mdx", "```js\nexport const a = 1\n```\nexport A=1"), "low docs"},
		"part of a manifest":       {edited("x/web.yaml", "   containers:", "     - name: a", "+      image: a:2"), "high deploy"},
		"symlink":                  {withModes("", policy.ModeSymlink), "medium file_mode"},
		"submodule":                {withModes(policy.ModeSubmodule, policy.ModeSubmodule), "medium file_mode"},
		"made executable":          {withModes(policy.ModeRegular, policy.ModeExecutable), "medium file_mode"},
		"prose renamed":            {renamed("docs/a.md", "docs/b.md"), "low docs"},
		"test renamed":             {renamed("tests/test_a.py", "tests/test_b.py"), "low tests"},
		"test renamed to not run":  {renamed("tests/test_a.py", "tests/a.py"), "medium weakened_tests"},
		"test renamed into docs":   {renamed("a_test.go", "docs/a.md"), "medium weakened_tests"},
		"code renamed into docs":   {renamed("a.go", "docs/a.md"), "medium other"},
		"auth renamed away":        {renamed("src/auth/a.go", "src/a.go"), "high auth"},
		"moved among migrations":   {renamed("docs/a.md", "migrations/9.sql"), "high schema"},
		"test loses a line":        {edited("a_test.go", "-assert(x)"), "medium weakened_tests"},
		"auth test loses a line":   {edited("auth/a_test.go", "-assert(x)"), "high auth"},
		"test gains a line ending": {edited("a_test.go", "-}", "+}", "+func b() {}"), "low tests"},
		"test returns early":       {edited("a_test.go", " func TestA() {", "+\treturn", " \tassert(x)"), "medium weakened_tests"},
		"manifest by any name":     {created("x/web.yaml", "apiVersion: v1\nkind: Pod\nmetadata:"), "high deploy"},
	} {
		assert.Equal(t, tc.want, riskAndRule(contractfile.Default(), tc.change), name)
	}
}

func TestTestsThatGainASkip(t *testing.T) {
	t.Parallel()
	for line := range strings.SplitSeq(`t.Skip("x")|//go:build ignore|it.skip("a", f)|describe.only("a")|  xit "a" do|fdescribe("a")|`+
		`@pytest.mark.skipif(x)|@pytest.mark.xfail|@unittest.skip("x")|self.skipTest("x")|  skip "later"|  pending|it "a", :focus do|`+
		`@Disabled|@Ignore|#[ignore]|[Fact(Skip = "x")]|$this->markTestSkipped();|GTEST_SKIP();|@tag :skip|os.Exit(0)|PIt("a")`, "|") {
		finding := assessOne(contractfile.Default(), edited("tests/a", "+"+line)).Findings[0]
		assert.Equal(t, policy.Finding{Rule: policy.RuleWeakenedTests, Risk: policy.Medium, Detail: policy.DetailSkippedTest, Line: 10, Excerpt: strings.TrimSpace(line)}, finding)
	}
	for _, line := range []string{`it("skips blank lines", f)`, `skip = 3`, `list(skip: 10)`, `expect(status).to eq :pending`, `model.fit(x)`, `order(id, :pending)`, `rows.Skip(2).ToList()`, `read-only: true`} {
		assert.Equal(t, "low tests", riskAndRule(contractfile.Default(), edited("tests/a", "+"+line)), line)
	}
}

func TestTestsInsideRustSource(t *testing.T) {
	t.Parallel()
	for want, hunks := range map[bool][]string{
		true: {
			"-#[test]| fn adds() {",
			"-#[rstest]|-fn adds() {|-}",
			"-#[case(1, 2)]| #[case(2, 3)]",
			"-#[cfg(test)]|+#[cfg(any())]| mod tests {",
			" #[test]| fn adds() {|-    assert_eq!(add(1, 1), 2);| }",
			" #[test]| fn adds() {|-    assert_eq!(add(1, 1), 2);|+    assert!(true);| }",
			" #[test]| fn adds() {|+    return;|     assert_eq!(add(1, 1), 2);",
			"+/*| #[test]| fn adds() {| }|+*/",
			"     let sum = add(1, 1);|-    assert_eq!(sum, 2);",
			" #[tokio::test]|+#[ignore]| async fn adds() {",
			`+#[cfg_attr(unix, ignore = "slow")]| #[test]`,
			"+#[cfg(any())]| #[test]",
			" #[test]|+#[should_panic]| fn adds() {",
		},
		false: {
			" #[test]| fn adds() {|-    assert_eq!(add(1, 1), 2);|+    assert_eq!(add(1, 2), 3);| }",
			"+#[test]|+#[should_panic]|+fn overflows() {|+}| #[test]",
			" fn add() {|+    return;|     work();",
			" fn add() {|-    debug_assert!(ready);|-    work();",
			"+#[cfg(unix)]| fn add() {",
			"+    let rest = stream.skip(1).only();",
		},
	} {
		for _, hunk := range hunks {
			file := assessOne(contractfile.Default(), edited("src/math.rs", strings.Split(hunk, "|")...))
			assert.Equal(t, want, file.Has(policy.RuleWeakenedTests), hunk)
			assert.True(t, file.Has(policy.RuleOther) || file.Has(policy.RuleSensitive), "an entry for weakened tests alone must not pass %s", hunk)
		}
	}
}

func TestALocaleFileOnlyBearsARiskyWord(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "medium other", riskAndRule(contractfile.Default(), edited("strings/fi/login.json", `+  "password": "Salasana",`)))
}

func TestAnAddressInNumbersIsAHost(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "high network", riskAndRule(contractfile.Default(), edited("src/send.js", `+const options = { host: "203.0.113.5" }`)))
}

func TestContractRulesAndNarrowing(t *testing.T) {
	t.Parallel()
	contract := contractOf(t, `
risk_levels:
  low: {paths: [examples/, src/open/]}
rules:
  - {name: pricing, risk: high, paths: [src/pricing/], exclude: ["*.md"], adds: 'discount|tax'}
  - {name: keep, risk: high, paths: [records/], operations: [delete]}
  - {name: never, risk: deny, paths: [lib/], adds: eval}
detectors:
  auth: {exclude: [site/]}
  payments: false
`)
	for name, tc := range map[string]struct {
		change policy.Change
		want   string
	}{
		"low path":                {created("examples/a.go", "x"), "low low_risk_files"},
		"low path hides nothing":  {created("src/open/auth/a.go", "x"), "high auth"},
		"low path unread":         {withoutText("examples/a.go", policy.Create, policy.Unscanned), "medium unscanned"},
		"moved under a low path":  {renamed("src/a.go", "examples/a.go"), "medium other"},
		"adds matches":            {edited("src/pricing/a.go", "+tax := 1"), "high pricing"},
		"adds only in context":    {edited("src/pricing/a.go", " tax := 1", "+x"), "medium other"},
		"excluded":                {edited("src/pricing/a.md", "+tax"), "low docs"},
		"adds fails closed":       {withoutText("src/pricing/a.go", policy.Modify, policy.Unscanned), "high pricing"},
		"adds behind a NUL":       {withoutText("src/pricing/a.go", policy.Modify, policy.Binary), "high pricing"},
		"adds moved in":           {renamed("src/a.go", "src/pricing/a.go"), "high pricing"},
		"unread is never denied":  {withoutText("lib/a.js", policy.Modify, policy.Unscanned), "high never"},
		"denied":                  {edited("lib/a.js", "+eval(x)"), "deny never"},
		"other operation":         {created("records/a", "x"), "medium other"},
		"moving away is deleting": {renamed("records/a", "old/a"), "high keep"},
		"narrowed":                {created("site/login.js", "x"), "medium other"},
		"moved to where narrowed": {renamed("src/login.js", "site/login.js"), "high auth"},
		"off":                     {created("src/billing.go", "x"), "medium other"},
	} {
		assert.Equal(t, tc.want, riskAndRule(contract, tc.change), name)
	}

	contract = &policy.Contract{Detectors: map[policy.RuleName]policy.DetectorSetting{policy.RuleGovernance: {Off: true}}}
	assert.Equal(t, "high governance", riskAndRule(contract, created("approval.yml", "x")))
	assert.NotContains(t, risk.NarrowableDetectors(), policy.RuleGovernance)
}

func TestTextPastTheLimitsIsUnscanned(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "medium unscanned", riskAndRule(contractfile.Default(), created("docs/a.md", strings.Repeat(" ", policy.MaxFileScanBytes))))

	// Removed lines count towards the limit, and take no time to scan.
	full := edited("docs/a.md", "-"+strings.Repeat(" ", policy.MaxFileScanBytes-1))
	changes := make([]policy.Change, policy.MaxScanBytes/policy.MaxFileScanBytes+1)
	for i := range changes {
		changes[i] = full
	}
	files := risk.Assess(contractfile.Default(), changes)
	assert.Equal(t, policy.Low, files[len(files)-2].Risk)
	assert.True(t, files[len(files)-1].Has(policy.RuleUnscanned))
}

func TestChangedLinesDigest(t *testing.T) {
	t.Parallel()
	digest := func(changes ...policy.Change) string { return policy.ChangedLinesDigest(changes) }
	a, b := edited("a.go", " one", "-two", "+three"), edited("b.go", "+four")
	merged := edited("a.go", " zero", " uno", "-two", "+three")
	merged.NewBlob = "other"
	assert.Equal(t, digest(a, b), digest(b, merged))

	assert.NotEqual(t, digest(a), digest(a, b))
	assert.NotEqual(t, digest(a), digest(edited("c.go", "-two", "+three")))
	assert.NotEqual(t, digest(a), digest(edited("a.go", "+two", "-three")))
	image, repainted := withoutText("a.png", policy.Modify, policy.Binary), withoutText("a.png", policy.Modify, policy.Binary)
	repainted.NewBlob = "other"
	assert.NotEqual(t, digest(image), digest(repainted))
}
