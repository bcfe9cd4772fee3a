package contractfile

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy"
)

// MigrationGuide is the page that translates other tools' rules.
const MigrationGuide = "docs/migrating.md in the approval-gate manual"

// Tool is another program that gates pull requests.
type Tool struct {
	Name string
	// Paths are where it looks for its file.
	Paths []string
	// keys stand at the top of its file, and never at the top of a contract.
	keys []string
}

// Tools returns those that the migration guide covers.
func Tools() []Tool {
	return []Tool{
		{"policy-bot", []string{".policy.yml"}, []string{"approval_rules", "approval_defaults", "remote"}},
		{
			"Mergify",
			[]string{".mergify.yml", ".mergify.yaml", ".mergify/config.yml", ".mergify/config.yaml", ".github/mergify.yml", ".github/mergify.yaml"},
			[]string{"pull_request_rules", "queue_rules", "merge_protections", "merge_protections_settings", "merge_queue", "priority_rules", "commands_restrictions"},
		},
	}
}

// foreignProblem recognises another tool's file, in which every key would otherwise be a mistake of its own.
func foreignProblem(root *yaml.Node) *policy.Problem {
	if root.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(root.Content, 2) {
		key := pair[0]
		// "policy" alone could be a slip for approval_policy.
		isPolicyBot := key.Value == "policy" && len(pair[1].Content) > 0 && slices.Contains([]string{"approval", "disapproval"}, pair[1].Content[0].Value)
		for _, tool := range Tools() {
			if slices.Contains(tool.keys, key.Value) || (isPolicyBot && tool.Name == "policy-bot") {
				return &policy.Problem{
					Line: key.Line, Column: key.Column, Message: policy.Quote(key.Value) + " belongs in a " + tool.Name + " file, not in a contract",
					Suggestion: "translate its rules with " + MigrationGuide,
				}
			}
		}
	}
	return nil
}
