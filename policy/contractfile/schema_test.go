package contractfile_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/internal/outsidedata"
)

const schemaPath = "../../docs/approval.schema.json"

func validateAgainstSchema(t *testing.T) func(text string) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	require.NoError(t, err)
	return func(text string) error {
		var document any
		require.NoError(t, yaml.Unmarshal([]byte(text), &document))
		return schema.Validate(document)
	}
}

func TestSchemaJudgesAsTheParserDoes(t *testing.T) {
	t.Parallel()
	validate := validateAgainstSchema(t)
	require.NoError(t, validate(everyKey))
	for text := range shapeMistakes() {
		require.Error(t, validate(text), text)
	}
	for _, name := range []string{"high-risk-files.yml", "named-operations.yml", "risk-levels.yml"} {
		require.NoError(t, validate(string(outsidedata.Read(t, "policies", name))))
	}
}

// The parser lists what it accepts when it meets a name that is like none of them.
func acceptedAt(t *testing.T, place string) []string {
	t.Helper()
	_, problems := contractfile.Parse([]byte(strings.Replace(place, "%", "zzzzzzzzzzzz", 1)))
	require.Len(t, problems, 1, place)
	names, listed := strings.CutPrefix(problems[0].Suggestion, "use one of: ")
	require.True(t, listed, place)
	return strings.Split(names, ", ")
}

func TestSchemaHasTheParsersKeysAndNames(t *testing.T) {
	t.Parallel()
	for place, pointer := range map[string]string{
		"%: 1": "", "approval_policy: {%: 1}": "/properties/approval_policy", "detectors: {%: false}": "/properties/detectors",
		"risk_levels: {%: 1}": "/properties/risk_levels", "risk_levels: {low: {%: 1}}": "/$defs/level", "rules: [{%: 1}]": "/$defs/rule",
		"strikes: {%: 1}": "/properties/strikes", "slack: {%: 1}": "/properties/slack", "standing_approvals: {%: 1}": "/properties/standing_approvals",
		"auto_approve: [{%: 1}]": "/$defs/auto_approve/items/anyOf/1", "require_human_approval: [{%: 1}]": "/$defs/require_human_approval/items/anyOf/1",
	} {
		schema, err := jsonschema.NewCompiler().Compile(schemaPath + "#" + pointer)
		require.NoError(t, err)
		assert.ElementsMatch(t, acceptedAt(t, place), slices.Collect(maps.Keys(schema.Properties)), place)
	}

	validate := validateAgainstSchema(t)
	for _, place := range []string{
		"auto_approve: [%]", "require_human_approval: [%]", "always_deny: [%]", "language: %", "mode: %",
		"require_human_approval: [{risk: high, required_packet: [%]}]", "require_human_approval: [{risk: high, barred: %}]",
	} {
		for _, name := range acceptedAt(t, place) {
			text := strings.Replace(place, "%", name, 1)
			contract, _ := contractfile.Parse([]byte(text))
			assert.Equal(t, contract != nil, validate(text) == nil, text)
		}
	}
}

func TestContractReferenceNamesEveryKeyAndItsExamplesLoad(t *testing.T) {
	t.Parallel()
	reference, err := os.ReadFile("../../docs/contract.md")
	require.NoError(t, err)
	for _, name := range slices.Concat(acceptedAt(t, "%: 1"), acceptedAt(t, "always_deny: [%]")) {
		assert.Contains(t, string(reference), "`"+name+"`")
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(reference, -1)
	require.NotEmpty(t, examples)
	for _, example := range examples {
		validContract(t, string(example[1]))
	}
}
