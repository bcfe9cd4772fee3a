package risk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

// schemaVerdict is "additive", "destructive" or "missing_where".
func schemaVerdict(change policy.Change) string {
	finding := assessOne(contractfile.Default(), change).Findings[0]
	switch {
	case finding.Rule != policy.RuleSchema:
		return string(finding.Rule)
	case finding.Detail != "":
		return string(finding.Detail)
	case finding.Risk == policy.High:
		return "destructive"
	}
	return "additive"
}

func TestSQLMigrations(t *testing.T) {
	t.Parallel()
	for want, scripts := range map[string][]string{
		"additive": {
			"CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL);",
			"CREATE TABLE a (b int REFERENCES c\n  ON DELETE\n  NO ACTION, t timestamp ON UPDATE CURRENT_TIMESTAMP(3));",
			"-- DROP TABLE a;\n/* TRUNCATE b;\nDELETE FROM c; */\n# drop table d\nSELECT 1;",
			"INSERT INTO log VALUES ('DROP TABLE a; it''s\nDELETE FROM b');",
			`ALTER TABLE a ADD "drop" int, ADD deleted_at date, ALTER b DROP NOT NULL, ALTER c DROP DEFAULT;`,
			"DROP INDEX i; DROP VIEW v; ALTER TABLE a DROP CONSTRAINT b, DROP FOREIGN KEY c;",
			"GRANT SELECT, UPDATE, DELETE, TRUNCATE ON a TO b;",
			"CREATE TRIGGER t BEFORE INSERT OR UPDATE OR DELETE ON a FOR EACH ROW EXECUTE FUNCTION f();",
			"CREATE POLICY p ON a FOR DELETE USING (b); SELECT TRUNCATE(1.5, 0) FROM a FOR UPDATE;",
			"-- +goose Up\nCREATE TABLE a (b int);\n-- +goose Down\nDROP TABLE IF EXISTS public.a;",
			"-- migrate:up\nALTER TABLE a ADD b int;\n-- migrate:down\nALTER TABLE a DROP COLUMN b;",
			"-- +goose Up\nALTER TABLE a ADD UNIQUE (b);\n-- +goose Down\nALTER TABLE a DROP CONSTRAINT a_b_key;",
			"--changeset x:1\nCREATE TABLE a (b int);\n--rollback DROP TABLE a;",
		},
		"destructive": {
			"drop\n  table a;", "\ufeffDROP TABLE a", "ALTER TABLE a DROP b;", "TRUNCATE a;", "DROP/**/SCHEMA a;",
			"DELETE FROM a\nWHERE b = 1;", "UPDATE a SET b = (SELECT 1)\nWHERE c;", "/*!50001 DROP TABLE a */;",
			"DO $$ BEGIN IF x THEN DROP TABLE a; END IF; END $$;", "DO $$ BEGIN EXECUTE 'DROP TABLE ' || t; END $$;",
			"COMMENT ON TABLE a IS $c$it's$c$;\nDROP TABLE b;\nSELECT 'x';",
			"SELECT 'a\\';\nDROP TABLE b;\nSELECT 'c';", "SELECT 'a\\'b';\nDROP TABLE b;\nSELECT 'c';",
			"MERGE INTO a USING b ON c WHEN MATCHED THEN DELETE;", "-- x\rDROP TABLE a;", "ALTER TABLE a DELETE WHERE b;",
			"-- +goose Up\nCREATE TABLE a (b int);\n-- +goose Down\nDROP TABLE users;",
			"-- +goose Down\nSELECT 1;\n-- +goose Up\nDROP TABLE a;",
		},
		"missing_where": {
			"DELETE FROM a;", "UPDATE a\nSET b = 1; -- WHERE c", "UPDATE a SET b = (SELECT c FROM d WHERE e);", "UPDATE a SET b = 'WHERE'",
			"WITH d AS (DELETE FROM a RETURNING b) SELECT * FROM d WHERE b;", "SET NOCOUNT ON\nDELETE FROM a\nGO\nSELECT 1 WHERE b",
		},
	} {
		for _, script := range scripts {
			assert.Equal(t, want, schemaVerdict(created("db/migration/V2__change.sql", script)), script)
		}
	}
}

func TestSQLInPartOfAFile(t *testing.T) {
	t.Parallel()
	const path = "migrations/1.sql"
	assert.Equal(t, "additive", schemaVerdict(edited(path, " DROP TABLE a;", "+CREATE TABLE b ();")))
	assert.Equal(t, "destructive", schemaVerdict(edited(path, " ALTER TABLE a", "+  DROP b,", "   ADD c int;")))
	assert.Equal(t, "destructive", schemaVerdict(edited(path, " end of a string');", "+DROP TABLE a;", " SELECT 'b';")))
	assert.Equal(t, "destructive", schemaVerdict(edited(path, " UPDATE a SET", "+  b = 1,", "   c = 2")))
	assert.Equal(t, "missing_where", schemaVerdict(edited(path, " DELETE FROM a", "-WHERE b", " ;")))

	assert.Equal(t, "missing_where", schemaVerdict(edited("db/migrate/1.rb", "   SELECT 1;", "+  DELETE FROM a;")), "inside a here-document")

	statement := "UPDATE accounts\n" + strings.Repeat("  SET plan = 'free',\n", 50) + "  b = 1;"
	assert.Equal(t,
		policy.Finding{Rule: policy.RuleSchema, Risk: policy.High, Detail: policy.DetailMissingWhere, Line: 2, Excerpt: statement},
		assessOne(contractfile.Default(), created(path, "SELECT 1;\n"+statement)).Findings[0])
}

func TestFrameworkMigrations(t *testing.T) {
	t.Parallel()
	const (
		rails, django, alembic = "db/migrate/1_a.rb", "shop/migrations/0002_a.py", "alembic/versions/a.py"
		knex, laravel          = "migrations/1_a.js", "database/migrations/1_a.php"
		xml, yaml              = "db/changelog/1.xml", "db/changelog/1.yaml"
	)
	for _, tc := range []struct{ want, path, text string }{
		{"additive", rails, "  def up\n    create_table :tags # drop_table :x\n  end\n  def down\n    drop_table :tags\n  end"},
		{"additive", rails, "add_foreign_key :a, :b, on_delete: :cascade\nsay 'delete old rows, then update them'"},
		{"destructive", rails, "  def change\n    remove_column :users, :email\n  end"},
		{"destructive", rails, "  def down\n  end\n\n  def helper\n    drop_table :a\n  end\n  def up = helper(:a)"},
		{"destructive", rails, "User.where(a: 1).delete_all"},
		{"additive", rails, "reversible do |d|\n  d.up { create_table :a }\n  d.down { drop_table :a, force: :cascade }\nend"},
		{"additive", xml, "<comment>Drop table a later</comment>"},
		{"destructive", rails, "User.find_each(&:destroy)"},
		{"destructive", rails, "user.update_attribute(:a, 1)"},
		{"missing_where", rails, "execute %q{DELETE FROM users}"},
		{"destructive", rails, "execute %(\n  UPDATE users\n  SET a = 1\n  WHERE b\n)"},
		{"additive", rails, "def up\n  add_reference :a, :user\nend\ndef down\n  remove_index :a, name: 'made_up'\n  remove_column :a, :user_id\nend"},
		{"destructive", rails, "def up\nend\ndef down\n  remove_index :a, :b; drop_table :a\nend"},
		{"additive", django, `migrations.RunSQL("CREATE TABLE a (b int)", "DROP TABLE a"),`},
		{"destructive", django, `migrations.RunSQL("CREATE TABLE a (b int)", "DROP TABLE users"),`},
		{"destructive", django, `migrations.RunSQL("DROP TABLE a", "CREATE TABLE a (b int)"),`},
		{"destructive", django, "for user in users:\n    user.a = 1\n    user.save()"},
		{"additive", alembic, "def upgrade():\n    op.create_foreign_key(None, 'a')\ndef downgrade():\n    op.drop_constraint(None, 'a', type_='foreignkey')"},
		{"additive", knex, "const { addIndex, dropIndex } = require('./commands');"},
		{"destructive", knex, "module.exports = createDropColumnMigration('a', 'b');"},
		{"additive", "priv/repo/migrations/1.exs", "add :a, references(:b, on_delete: :delete_all)"},
		{"destructive", "resources/changes/1.xml", "<changeSet id=\"1\">\n<dropTable tableName=\"a\"/>"},
		{"missing_where", "db/changelog/1.json", `{"sql": {"sql": "DELETE FROM a"}}`},
		{"missing_where", rails, "execute <<~SQL\n  UPDATE users\n  SET admin = true\nSQL"},
		{"additive", django, `migrations.AddField(name="a", field=models.ForeignKey(on_delete=models.CASCADE)),`},
		{"additive", django, "migrations.RunSQL(\n    \"CREATE INDEX i ON a (b)\",\n    reverse_sql=\"DROP INDEX i\",\n)"},
		{"destructive", django, "migrations.RemoveField(\n    model_name=\"user\",\n    name=\"email\",\n),"},
		{"destructive", django, "migrations.RunSQL(\"DELETE FROM a \"\n    \"WHERE b\")"},
		{"additive", alembic, "\"\"\"drop table later\"\"\"\ndef upgrade():\n    op.add_column('a', sa.Column('b'))\n\ndef downgrade():\n    op.drop_column('a', 'b')"},
		{"destructive", alembic, "def upgrade():\n    op.drop_table('a')\n\ndef downgrade():\n    op.create_table('a')"},
		{"missing_where", alembic, "def upgrade():\n    op.execute(\n        \"\"\"\n        DELETE FROM a\n        \"\"\"\n    )"},
		{"additive", knex, "exports.up = k => k.schema.createTable('a', t => t.integer('b').onDelete('CASCADE'));\nexports.down = k => k.schema.dropTable('a');"},
		{"destructive", knex, "exports.down = () => {};\nexports.up = k => k.schema.alterTable('a', t => t.dropColumn('b'));"},
		{"destructive", knex, "await knex('a').where({b: 1}).del();"},
		{"destructive", knex, "await q.query(`ALTER TABLE \"a\"\n DROP COLUMN \"b\"`);"},
		{"additive", laravel, "    public function up(): void\n    {\n        Schema::create('a', $f);\n    }\n    public function down(): void\n    {\n        Schema::dropIfExists('a');\n    }"},
		{"destructive", laravel, "    public function up()\n    {\n        $table->dropColumn('b');\n    }"},
		{"destructive", laravel, "DB::statement('TRUNCATE users');"},
		{"additive", xml, "<createTable tableName=\"a\"/>\n<!-- <dropTable tableName=\"b\"/> -->\n<rollback>\n<dropTable tableName=\"a\"/>\n</rollback>"},
		{"destructive", xml, "<rollback></rollback>\n<dropColumn tableName=\"a\" columnName=\"b\"/>"},
		{"missing_where", xml, "<sql>\n  DELETE FROM a\n</sql>"},
		{"additive", yaml, "changes:\n  - createTable:\n      tableName: a\nrollback:\n  - dropTable:\n      tableName: a"},
		{"destructive", yaml, "changes:\n  - dropTable:\n      tableName: a"},
		{"missing_where", yaml, "- sql:\n    sql: \"UPDATE a SET b = 1\""},
		{"additive", "migrations/1_a.down.sql", "DROP TABLE a;"},
		{"missing_where", "migrations/1_a.down.sql", "DELETE FROM a;"},
		{"destructive", "sql/V1__a.down.sql", "DROP TABLE a;"},
		{"sensitive", "db/queries/a.sql", "DELETE FROM a WHERE id = $1;"},
		{"missing_where", "db/queries/a.sql", "DELETE FROM a;"},
	} {
		assert.Equal(t, tc.want, schemaVerdict(created(tc.path, tc.text)), "%s:\n%s", tc.path, tc.text)
	}

	const prisma = "prisma/schema.prisma"
	assert.Equal(t, "additive", schemaVerdict(edited(prisma, "-  id Int @id", "+  id       Int @id", "+  nickname String?")))
	assert.Equal(t, "destructive", schemaVerdict(edited(prisma, " model User {", "-  email String?", " }")))
}
