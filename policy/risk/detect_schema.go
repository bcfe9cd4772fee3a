package risk

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/risk/schema"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

const schemaKinds = pathkind.Migration | pathkind.SQL | pathkind.SchemaModel

func detectSchema(s *subject) []policy.Finding {
	isMigration := s.kind.Is(pathkind.Migration) || s.kind.Is(pathkind.Config) && slices.ContainsFunc(s.after, isLiquibase)
	if !isMigration && !s.kind.Is(schemaKinds) || s.kind.Is(pathkind.Test|pathkind.Dependencies) {
		return nil
	}
	// A file moved in among the migrations will run, and none of it is in the diff.
	if isMigration && (s.hidesText() || s.isMovedHere() && !pathkind.Of(s.OldPath).Is(pathkind.Migration)) {
		return []policy.Finding{{Risk: policy.High, Detail: policy.DetailUnread}}
	}
	if isMigration && s.Content == policy.Planned && s.kind.Is(pathkind.Removal) && !s.kind.Is(pathkind.Undo) {
		return []policy.Finding{{Risk: policy.High}}
	}
	isQuery := s.kind.Is(pathkind.Queries) && !isMigration
	destructions := s.destructions()
	slices.SortStableFunc(destructions, func(a, b schema.Destruction) int { return b.Harm() - a.Harm() })
	var findings []policy.Finding
	for _, found := range destructions {
		if s.kind.Is(pathkind.Undo) && !found.Rewrites || isQuery && !found.Drops && !found.MissingWhere {
			continue
		}
		finding := policy.Finding{Risk: policy.High, Line: found.Line, Excerpt: found.Statement}
		if found.MissingWhere {
			finding.Detail = policy.DetailMissingWhere
		}
		findings = append(findings, finding)
	}
	if !isQuery {
		findings = append(findings, s.foundAs(policy.RuleSchema)...)
	}
	if len(findings) == 0 && !isQuery {
		return []policy.Finding{{Risk: policy.Medium}}
	}
	return findings
}

// isLiquibase knows a changelog by its text, as it goes by any name.
func isLiquibase(hunk snippet.Snippet) bool {
	return strings.Contains(hunk.Text, "<changeSet ") || strings.Contains(hunk.Text, "- changeSet:")
}

func (s *subject) destructions() []schema.Destruction {
	if s.kind.Is(pathkind.SchemaModel) {
		return s.removedDeclarations()
	}
	var found []schema.Destruction
	for _, hunk := range s.after {
		if s.kind.Is(pathkind.SQL) {
			found = append(found, schema.InSQL(hunk)...)
		} else {
			found = append(found, schema.InCode(s.path, hunk)...)
		}
	}
	return found
}

// removedDeclarations passes over a field that its hunk adds again, as happens
// when a formatter aligns a model.
func (s *subject) removedDeclarations() []schema.Destruction {
	var found []schema.Destruction
	for _, hunk := range s.Hunks {
		added := map[string]int{}
		for _, line := range hunk {
			if line.Kind == policy.Added {
				added[schema.Declared(line.Text)]++
			}
		}
		for _, line := range hunk {
			if line.Kind != policy.Removed {
				continue
			}
			name := schema.Declared(line.Text)
			if added[name]--; name != "" && added[name] < 0 {
				found = append(found, schema.Destruction{Statement: "- " + line.Text, Drops: true})
			}
		}
	}
	return found
}
