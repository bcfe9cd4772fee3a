package schema

import (
	"slices"
	"strings"
)

// step is a statement, or a framework's call, that destroys something.
type step struct {
	Destruction

	start, end int
	verb       int      // where it starts, before the text around it is added
	unfinished bool     // the text ends before the statement does
	names      []string // of what is dropped and could hold data, in upper case
}

// destructiveSQL returns the statements that destroy something. Where dialects
// disagree on what is a string, a statement counts if either reading finds it.
func destructiveSQL(sql string, partial bool) []step {
	steps := readSQL(sql, reading{oneLineQuotes: partial})
	if !strings.Contains(sql, `\'`) && !strings.Contains(sql, `\"`) {
		return steps
	}
	steps = append(steps, readSQL(sql, reading{oneLineQuotes: partial, backslashEscapes: true})...)
	slices.SortStableFunc(steps, func(a, b step) int { return a.start - b.start })
	return slices.CompactFunc(steps, func(a, b step) bool { return a.start == b.start })
}

func readSQL(sql string, how reading) []step {
	var steps []step
	for tokens := tokenize(sql, how); len(tokens) > 0; {
		end := slices.IndexFunc(tokens, func(t token) bool {
			return t.is(";") || t.is("GO") && t.start > 0 && sql[t.start-1] == '\n'
		})
		s := statement(tokens)
		if end >= 0 {
			s = s[:end+1]
		}
		tokens = tokens[len(s):]
		if found := s.judge(); found.Drops || found.Rewrites {
			found.start, found.end, found.unfinished = s[0].start, s[len(s)-1].end, end < 0
			found.verb = found.start
			steps = append(steps, found)
		}
	}
	return steps
}

// statement is the tokens up to a semicolon. It can hold several commands: a
// WITH clause, a block, or a script without semicolons.
type statement []token

func (s statement) at(i int) token {
	if i < 0 || i >= len(s) {
		return token{kind: symbol}
	}
	return s[i]
}

func (s statement) judge() step {
	var found step
	// For each open parenthesis, whether an UPDATE or DELETE there has no WHERE yet.
	unbounded := []bool{false}
	settle := func() {
		found.MissingWhere = found.MissingWhere || unbounded[len(unbounded)-1]
		unbounded[len(unbounded)-1] = false
	}
	altering, executing := false, false
	for i, t := range s {
		switch {
		case t.is("("):
			unbounded = append(unbounded, false)
		case t.is(")") && len(unbounded) > 1:
			settle()
			unbounded = unbounded[:len(unbounded)-1]
		case t.is("WHERE"):
			unbounded[len(unbounded)-1] = false
		case t.is("ALTER"):
			altering = true
		case t.is("EXECUTE", "EXEC", "PREPARE", "SP_EXECUTESQL", "DO") || t.is("@") && s.at(i-1).is("SET", "DECLARE"):
			executing = true
		case t.kind == text && executing:
			for _, inner := range readSQL(t.value, reading{}) {
				found.Drops, found.Rewrites = found.Drops || inner.Drops, found.Rewrites || inner.Rewrites
			}
		case t.is("DROP") && s.isDrop(i, altering) && s.dropsData(i):
			found.Drops = true
			found.names = append(found.names, s.droppedNames(i)...)
		case t.is("TRUNCATE") && !s.namesEvent(i), t.is("REPLACE") && s.at(i+1).is("TABLE"),
			t.is("UPDATE", "DELETE") && s.at(i-1).is("THEN") && s.at(i+1).is("SET", "WHEN", ";"):
			found.Rewrites = true
		case t.is("DELETE") && s.isDelete(i), t.is("UPDATE") && s.isUpdate(i),
			altering && (t.is("DELETE") && s.at(i+1).is("WHERE") || t.is("UPDATE") && s.at(i+2).is("=")): // ClickHouse
			settle()
			found.Rewrites, unbounded[len(unbounded)-1] = true, true
		}
	}
	found.MissingWhere = found.MissingWhere || slices.Contains(unbounded, true)
	return found
}

func (t token) isObjectType() bool {
	return t.is("TABLE", "TABLES", "COLUMN", "DATABASE", "SCHEMA", "INDEX", "VIEW", "MATERIALIZED", "CONSTRAINT", "TYPE",
		"SEQUENCE", "FUNCTION", "PROCEDURE", "TRIGGER", "POLICY", "EXTENSION", "PARTITION", "USER", "ROLE", "OWNED",
		"DOMAIN", "KEYSPACE", "TABLESPACE", "FOREIGN", "PRIMARY", "KEY", "TEMPORARY", "EVENT", "RULE", "PUBLICATION",
		"SUBSCRIPTION", "SERVER", "IF")
}

func (s statement) isDrop(i int, altering bool) bool {
	next := s.at(i + 1)
	if next.is("NOT", "DEFAULT") { // these only loosen a column
		return false
	}
	// A view of part of a file can start in the middle of an ALTER TABLE.
	return next.isObjectType() || (altering || i == 0 || s.at(i-1).is(",")) && (next.kind == word || next.kind == name || next.is("["))
}

// dropsData is false for what holds no rows of its own, unless what depends on it goes too.
func (s statement) dropsData(i int) bool {
	if s.at(i+1).is("INDEX", "CONSTRAINT", "FOREIGN", "PRIMARY", "KEY", "CHECK", "TRIGGER", "POLICY", "TEMPORARY", "IDENTITY", "EXPRESSION") {
		return s.at(i+2).is("TABLE") && s.at(i+1).is("FOREIGN")
	}
	last := s.at(len(s) - 1)
	if last.is(";") {
		last = s.at(len(s) - 2)
	}
	return !s.at(i+1).is("VIEW", "FUNCTION", "PROCEDURE") || last.is("CASCADE")
}

// droppedNames returns the names that follow DROP and its keywords.
func (s statement) droppedNames(i int) []string {
	var names []string
	i++
	for s.at(i).isObjectType() || s.at(i).is("EXISTS", "CONCURRENTLY", "[") {
		i++
	}
	for ; (s.at(i).kind == word || s.at(i).kind == name) && !s.at(i).is("DROP"); i += 2 {
		if !s.at(i + 1).is(".") {
			names = append(names, strings.ToUpper(s[i].value))
		}
		if !s.at(i+1).is(".", ",") {
			break
		}
	}
	return names
}

// namesEvent reports whether the verb at i is a privilege, a trigger's event, a
// lock or a foreign key's action.
func (s statement) namesEvent(i int) bool {
	return s.at(i-1).is("GRANT", "REVOKE", ",", "FOR", "BEFORE", "AFTER", "OF", "OR", "KEY", ".") ||
		s.at(i+1).is("CASCADE", "RESTRICT", "NO", "SET", "ON", "TO", "CURRENT_TIMESTAMP", "(", "=", ",", ")", ";", "")
}

func (s statement) isDelete(i int) bool {
	if s.at(i + 1).is("FROM") {
		return !s.at(i - 1).is(".")
	}
	// Some dialects leave FROM out, or name the tables before it.
	return !s.namesEvent(i) && !s.at(i-1).is("ON") && (i == 0 || s.at(i-1).is("BEGIN") || s.at(i+2).is("FROM", "WHERE"))
}

func (s statement) isUpdate(i int) bool {
	if s.namesEvent(i) {
		return false
	}
	const longestTarget = 200 // tokens of joins between UPDATE and SET
	return i == 0 || slices.ContainsFunc(s[i:min(len(s), i+longestTarget)], func(t token) bool { return t.is("SET") })
}
