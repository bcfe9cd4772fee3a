package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
)

// anyOf matches any of the patterns, with ^ and $ at each line.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp("(?m)" + strings.Join(patterns, "|"))
}

// quotedText is a string literal of Python or Elixir.
const quotedText = `(?:(?s:""".*?""")|"[^"\n]*"|'[^'\n]*')`

// These are how migration frameworks say what SQL would.
var (
	dropCall = anyOf(
		// Rails, Alembic, Sequel, Doctrine
		`\b(drop_(join_table|table|column|schema|enum|all|collection|if_exists[ (]+table)|remove_(columns?|references?|belongs_to|timestamps|attachment))\b`,
		`\bt\.remove(_references|_belongs_to|_timestamps)?\b`,
		// Django
		`\b(DeleteModel|RemoveField|delete_model|remove_field)\(`,
		// Knex, Laravel, Liquibase, Sequelize, TypeORM, Entity Framework, GORM
		`(\bd|D)rop(Table|Column|Schema|Database|MaterializedView|Sequence|IfExists|All(Tables|\b)|Timestamps|SoftDeletes|Morphs|RememberToken|Constrained|Collection)\w*`,
		`\bremoveColumn\(|(::|\.|->)drop\(|\bDelete\.(Table|Column)\(|\bdelete(Table|Field)\(`,
		// Ecto
		`^[ \t]*(drop[ (]+table\(|remove(_if_exists)?[ (]+:)`,
	)
	rewriteCall = anyOf(
		`\b((delete|destroy)_(all|by)|update_(all|attributes?|columns?|column_in_batches)|bulk_update|truncate_tables?)\b`,
		`\.(update|save)!|(\.|::|&:)destroy\b|\.update +[\w:]|(\.|&:)(delete|save)\b[ \t]*($|[})])|\bexecute\(\s*(update|delete)\(`,
		`(\.|->|::)([uU]pdates?|[dD]elete|del|save|truncate|forceDelete|bulk(Update|Delete)|(update|delete)(Many|One|From|Table)|(Update|Delete)Data|clearTable|deleteAll\w*|DeleteAll|ExecuteDelete\w*|RemoveRange|(update|delete)_(many|one)|bulk_delete|_raw_delete|purge|flush(all|db))\(`,
		`^[ \t]*truncate[ (]+[:"']|<(update|delete)\b|^[ \t-]*(update|delete):|"(update|delete)"\s*:\s*\{`,
	)
	// lookalikes hold the words of those two, and destroy nothing.
	lookalikes = anyOf(
		// Django changes only its own picture of the models here.
		`\bstate_operations\s*=\s*\[(?:[^\[\]]|\[[^\[\]]*\])*\]`,
		`\b(on_delete|on_update|force): *:\w+|\bcreateHash\([^()]*\)\.update`,
		`^(import +(type +)?\{[\w\s,]*\}|const +\{[\w\s,]*\} *= *require\b|from +\S+ +import +[\w, ]+)`,
	)
	// wholeTable destroys a table or more.
	wholeTable = anyOf(`(?i)drop[_\s]*(table|database|schema|ifexists)|truncate|DeleteModel`)
	// scratchName names a table that was made to be dropped.
	scratchName = anyOf(`(?i)(\b|_)(te?mp|scratch|old|bak|backup)(\b|_|\d)`)
	// temporaryTable creates a table that ends with the session, so that dropping it loses nothing.
	temporaryTable = anyOf(`(?i)^\s*create\s+temp(?:orary)?\s+table\s+(?:if\s+not\s+exists\s+)?(\w+)`)
	// reversibleCall is a call whose second string is the SQL that undoes its first.
	reversibleCall = anyOf(`\b(?:RunSQL\(|execute[ (])\s*(?:sql=)?` + quotedText + `\s*,\s*(?:reverse_sql=)?(` + quotedText + `)`)
	// looseSQL is a statement in a string that the lexer did not see open.
	looseSQL = anyOf(`\b(DELETE FROM|DROP [A-Z]+|TRUNCATE|ALTER TABLE|UPDATE) .*(\n\s*([A-Z]{2,}\s|[\w."]+ = ).*)*`)
	// upStart and downStart start the two halves of a migration.
	upStart = anyOf(
		`\bdef (self\.)?(up|change|upgrade\w*|forwards?\w*)\b|\b\w+\.up +(do\b|\{)|\bexports\.up\b|\b(function|func|void|fn|async|const) [uU]p\b|^\s*up\s*(:|\(|do\b)`,
		`^\s*--\s*(\+goose Up|\+migrate Up|migrate:up|changeset)\b|!Ups\b|</rollback>|<changeSet\b|\bchangeSet"?:`,
	)
	downStart = anyOf(
		`\bdef (self\.)?(down|downgrade\w*)\b|\b\w+\.down +(do\b|\{)|\bexports\.down\b|\b(function|func|void|fn|async|const) [dD]own\b|^\s*down\s*(:|\(|do\b)`,
		`^\s*--\s*(\+goose Down|\+migrate Down|migrate:down)\b|!Downs\b|^\s*(<rollback>|"?rollback"?:|reverse_sql\s*=)`,
	)
	// sqlStart tells a string of SQL from a string of prose.
	sqlStart = lazy.Regexp(`(?is)\b(drop\s+(table|column|database|schema|index|view|materialized|type|sequence|function|procedure|trigger|policy|extension|constraint)\b|alter\s+table\b|delete\s+(\w+\s+)?from\b|update\s.*\sset\s)|^\s*truncate\s`)
	// markup is what surrounds the SQL in a Liquibase changelog.
	markup = anyOf(`<comment>[^<]*|<!\[CDATA\[|\]\]>|</?[a-zA-Z][^<>]*>`, `^[ \t-]*"?\w+"?:([ \t]*[|>][-+]?$|[ \t]*["']?)`, `",?$|\{\s*"\w+":\s*"?`)
	// nameLiteral is a name given as a string or a symbol.
	nameLiteral = lazy.Regexp(`["'](\w+)["']|[ (]:(\w+)`)
	// declaration is a model, table or field in a file that describes the schema.
	declaration = anyOf(
		`^\s*(?:(?:model|enum|view)\s+|create_table\s+"|t\.\w+\s+")(\w+)`,
		`^\s*(\w+)(?:\s+[A-Z]\w*(?:\[\]|\?)?(?:\s|$|\()|\s*$)`,
	)
)

// mightDestroy spares most lines the expressions. Each dropCall and rewriteCall has one of these words.
func mightDestroy(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"drop", "remove", "del", "destroy", "update", "save", "truncate", "clear", "purge", "flush"},
		func(word string) bool { return strings.Contains(line, word) })
}

// Declared returns the name of the model, table or field that a line of a Prisma
// schema or of Rails' schema.rb declares, or "".
func Declared(line string) string {
	groups := declaration().FindStringSubmatch(line)
	if groups == nil || groups[2] == "end" {
		return ""
	}
	return groups[1] + groups[2]
}
