package templates

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/packet"
)

func languages() []policy.Language { return []policy.Language{policy.English, policy.Japanese} }

// constants reads a type's values from its package's source, so that a value
// added there without a sentence fails here.
func constants[T ~string](t *testing.T, pkg, typeName string) []T {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", pkg, "*.go"))
	require.NoError(t, err)
	var values []T
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 || !spec.Names[0].IsExported() {
				continue
			}
			name, named := spec.Type.(*ast.Ident)
			if literal, ok := spec.Values[0].(*ast.BasicLit); ok && named && name.Name == typeName {
				value, err := strconv.Unquote(literal.Value)
				require.NoError(t, err)
				values = append(values, T(value))
			}
		}
	}
	require.NotEmpty(t, values, "%s.%s", pkg, typeName)
	return values
}

func TestEverySentenceIsInBothLanguages(t *testing.T) {
	require.ElementsMatch(t, slices.Collect(maps.Keys(english())), slices.Collect(maps.Keys(japanese())))

	placeholder := regexp.MustCompile(`\{\w+\}`)
	placeholders := func(sentence string) []string {
		return slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(sentence, -1))))
	}
	for key, sentence := range english() {
		assert.NotEmpty(t, sentence, key)
		assert.Equal(t, placeholders(sentence), placeholders(japanese()[key]), key)
		if key != "join.sentences" {
			assert.Regexp(t, `[^\x00-\x7f]`, japanese()[key], "%s is not translated", key)
		}
	}
}

func TestEveryValueHasASentence(t *testing.T) {
	for _, enum := range []struct {
		pkg, typeName string
		prefixes      []string
	}{
		{"checks/command", "Reason", []string{"reason."}},
		{"checks/plan", "Cause", []string{"cause."}},
		{"checks/decision", "Ending", []string{"ending."}},
		{"checks/command", "AskFaultKind", []string{"ask."}},
		{"checks/decision", "Hold", []string{"hold.", "title.hold."}},
		{"checks/approvers", "Tier", []string{"tier."}},
		{"checks/decision", "Status", []string{"status."}},
		{"checks/pr", "Outcome", []string{"outcome."}},
		{"checks/decision", "Source", []string{"source."}},
		{"checks/plan", "Preview", []string{"preview."}},
		{"checks/plan", "FaultPlace", []string{"fault."}},
		{"checks/opinion", "Result", []string{"reviewer.result."}},
		{"checks/opinion", "Wait", []string{"reviewer.wait."}},
		{"policy", "RuleName", []string{"rule."}},
		{"policy", "Detail", []string{"detail."}},
		{"policy", "Field", []string{"field."}},
		{"policy", "Risk", []string{"risk."}},
		{"policy", "Fallback", []string{"expired."}},
	} {
		for _, value := range constants[string](t, enum.pkg, enum.typeName) {
			for _, prefix := range enum.prefixes {
				assert.True(t, english().has(prefix+value), "%s.%s %q lacks the sentence %s", enum.pkg, enum.typeName, value, prefix+value)
			}
		}
	}
	assert.ElementsMatch(t, languages(), constants[policy.Language](t, "policy", "Language"))
}

func TestPastedSectionsCountOnceFilledIn(t *testing.T) {
	fields := slices.DeleteFunc(constants[policy.Field](t, "policy", "Field"), func(field policy.Field) bool {
		return field == policy.AffectedFiles || field == policy.OwnerReview
	})
	for _, language := range languages() {
		pasted := In(language).Sections(fields)
		assert.Empty(t, packet.Parse("", pasted, "").Fields, "the hints alone fill nothing in")

		filled := packet.Parse("", strings.ReplaceAll(pasted, "-->\n", "-->\nWritten by the author, see #12.\n"), "")
		for _, field := range fields {
			assert.Contains(t, filled.Fields[field], "#12", "%s in %s", field, language)
		}
	}
}

func TestTheExampleAskIsAccepted(t *testing.T) {
	for _, language := range languages() {
		_, faults := command.ParseAsk(string(In(language).word("ask.example")))
		assert.Empty(t, faults, language)
	}
}

func TestEverySentenceIsUsed(t *testing.T) {
	paths, err := filepath.Glob("*.go")
	require.NoError(t, err)
	var source strings.Builder
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			source.Write(text)
		}
	}
	for key := range english() {
		// A key is named whole, or by the part that comes before a value or a suffix.
		stem := key[:max(strings.LastIndex(key, "."), 0)]
		names := []string{key, stem + ".", stem, strings.SplitAfter(key, ".")[0]}
		assert.True(t, slices.ContainsFunc(names, func(name string) bool { return strings.Contains(source.String(), `"`+name+`"`) }), key)
	}
	for _, named := range regexp.MustCompile(`\.(?:say|word|count)\("([\w.-]*\w)"[,)]`).FindAllStringSubmatch(source.String(), -1) {
		assert.Contains(t, english(), named[1])
	}
}
