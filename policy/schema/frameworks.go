package schema

import (
	"regexp"
	"strings"
	"sync"
)

// vocabulary is how migration frameworks say what SQL would.
type vocabulary struct {
	drops, rewrites *regexp.Regexp
	// up and down start the two halves of a migration.
	up, down *regexp.Regexp
	// sqlStart tells a string of SQL from a string of prose.
	sqlStart *regexp.Regexp
	// markup is what surrounds the SQL in a Liquibase changelog.
	markup *regexp.Regexp
	// literal is a name given as a string or a symbol.
	literal *regexp.Regexp
	// declaration is a model, table or field in a file that describes the schema.
	declaration *regexp.Regexp
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?m)" + strings.Join(patterns, "|"))
}

var frameworks = sync.OnceValue(func() *vocabulary {
	return &vocabulary{
		drops: anyOf(
			// Rails, Alembic, Sequel, Doctrine
			`\b(drop_(join_table|table|column|index|constraint|schema|view|enum|if_exists)|remove_(columns?|reference|belongs_to|timestamps|index|foreign_key|check_constraint))\b`,
			`\bt\.remove(_references)?\b`,
			// Django
			`\b(DeleteModel|RemoveField|RemoveIndex|RemoveConstraint|delete_model|remove_field)\(`,
			// Knex, Laravel, Liquibase, Sequelize, TypeORM, Entity Framework, GORM
			`\b[dD]rop(Table|Column|Index|Unique|Foreign|Primary|Schema|Database|View|MaterializedView|Sequence|Constraint|IfExists|All|Timestamps|SoftDeletes|Morphs|RememberToken|Constrained|Collection)\w*`,
			`\bremove(Column|Index|Constraint)\(|(::|\.|->)drop\(`,
			// Ecto
			`^[ \t]*(drop[ (]+(table|index|unique_index|constraint)\(|remove(_if_exists)?[ (]+:)`,
		),
		rewrites: anyOf(
			`\b(delete_all|destroy_all|update_all|update_columns?|bulk_update|truncate_tables?)\b|\.(update|destroy)!|\.destroy\b`,
			`(\.|->|::)(update|delete|del|truncate|forceDelete|bulkUpdate|bulkDelete|updateMany|deleteMany|UpdateData|DeleteData|clearTable)\(`,
			`^[ \t]*truncate[ (]+[:"']|<(update|delete)\b|^[ \t-]*(update|delete):|"(update|delete)"\s*:\s*\{`,
		),
		up: anyOf(
			`\bdef (self\.)?(up|change|upgrade\w*|forwards?\w*)\b|\b(dir|direction)\.up\b|\bexports\.up\b|\b(function|func|void|fn|async|const) [uU]p\b|^\s*up\s*(:|\(|do\b)`,
			`^\s*--\s*(\+goose Up|\+migrate Up|migrate:up|changeset)\b|!Ups\b|</rollback>|<changeSet\b|\bchangeSet"?:`,
		),
		down: anyOf(
			`\bdef (self\.)?(down|downgrade\w*)\b|\b(dir|direction)\.down\b|\bexports\.down\b|\b(function|func|void|fn|async|const) [dD]own\b|^\s*down\s*(:|\(|do\b)`,
			`^\s*--\s*(\+goose Down|\+migrate Down|migrate:down)\b|!Downs\b|^\s*(<rollback>|"?rollback"?:|reverse_sql\s*=)`,
		),
		sqlStart: regexp.MustCompile(`(?is)\b(drop\s+(table|column|database|schema|index|view|materialized|type|sequence|function|procedure|trigger|policy|extension|constraint)\b|alter\s+table\b|delete\s+(\w+\s+)?from\b|update\s.*\sset\s)|^\s*truncate\s`),
		markup:   anyOf(`<!\[CDATA\[|\]\]>|</?[a-zA-Z][^<>]*>`, `^[ \t-]*"?\w+"?:([ \t]*[|>][-+]?$|[ \t]*["']?)`, `",?$`),
		literal:  regexp.MustCompile(`["'](\w+)["']|[ (]:(\w+)`),
		declaration: anyOf(
			`^\s*(?:(?:model|enum|view)\s+|create_table\s+"|t\.\w+\s+")(\w+)`,
			`^\s*(\w+)(?:\s+[A-Z]\w*(?:\[\]|\?)?(?:\s|$|\()|\s*$)`,
		),
	}
})

// Declared returns the name of the model, table or field that a line of a Prisma
// schema or of Rails' schema.rb declares, or "".
func Declared(line string) string {
	groups := frameworks().declaration.FindStringSubmatch(line)
	if groups == nil || groups[2] == "end" {
		return ""
	}
	return groups[1] + groups[2]
}
