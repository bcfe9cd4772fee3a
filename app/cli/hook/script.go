package hook

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for what a word would get from a variable, or by running something.
const unknown = "$"

// script is what a shell command would do, as far as its text shows.
type script struct {
	commands []command
	// texts are its words, here-documents and assigned values, unquoted.
	texts  []string
	writes []edit
	read   []string
	// dir is where the next command runs, and previousDir where the last cd left.
	dir, previousDir string
}

// command is a program's name, then its arguments.
type command []string

func (c command) is(programs ...string) bool { return slices.Contains(programs, c[0]) }

func (c command) has(args ...string) bool {
	return slices.ContainsFunc(c[1:], func(arg string) bool { return slices.Contains(args, arg) })
}

func (c command) hasPrefix(prefixes ...string) bool {
	return slices.ContainsFunc(c[1:], func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}

// hasLetter finds a short option, alone or among a few others as in -fu.
func (c command) hasLetter(letter rune) bool {
	const longest = len("-sSLd")
	return slices.ContainsFunc(c[1:], func(arg string) bool {
		return strings.LastIndexByte(arg, '-') == 0 && len(arg) <= longest && strings.ContainsRune(arg, letter)
	})
}

func (c command) mentions(part string) bool {
	return slices.ContainsFunc(c[1:], func(arg string) bool { return strings.Contains(arg, part) })
}

func (c command) operands() []string {
	return slices.DeleteFunc(slices.Clone(c[1:]), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

// cutOption returns an option's value, if it has one, and the command without the two.
func (c command) cutOption(option string) (value []string, rest command) {
	if i := slices.Index(c, option); i > 0 && i+1 < len(c) {
		return []string{c[i+1]}, slices.Concat(c[:i], c[i+2:])
	}
	return nil, c
}

// maxNesting bounds how far sh -c inside sh -c is followed.
const maxNesting = 4

func parseScript(dir, text string) script {
	s := script{dir: dir, previousDir: unknown}
	s.add(text, maxNesting)
	return s
}

func (s *script) add(text string, nesting int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		// Another shell's syntax: its quoted parts and words are still worth a look.
		s.texts = append(s.texts, strings.FieldsFunc(text, func(r rune) bool { return r == '"' || r == '\'' })...)
		s.addCommand(strings.Fields(text), 0)
		return
	}
	s.addShell(file.Stmts, nesting)
}

// addShell follows statements that run in a shell of their own, whose cd ends with it.
func (s *script) addShell(statements []*syntax.Stmt, nesting int) {
	defer func(dir string) { s.dir = dir }(s.dir)
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Subshell:
				s.addShell(node.Stmts, nesting)
				return false
			case *syntax.CmdSubst:
				s.addShell(node.Stmts, nesting)
				return false
			case *syntax.Stmt:
				s.addRedirects(node)
			case *syntax.Word:
				s.texts = append(s.texts, unquote(node))
			case *syntax.CallExpr:
				words := make([]string, len(node.Args))
				for i, arg := range node.Args {
					words[i] = unquote(arg)
				}
				s.addCommand(words, nesting)
			}
			return true
		})
	}
}

func (s *script) addRedirects(statement *syntax.Stmt) {
	var text *string // known if cat copies a here-document
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) == 1 && call.Args[0].Lit() == "cat" {
		if i := slices.IndexFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil }); i >= 0 {
			text = new(unquote(statement.Redirs[i].Hdoc))
		}
	}
	for _, redirect := range statement.Redirs {
		for _, file := range expanded(s.dir, []string{unquote(redirect.Word)}) {
			switch operator := redirect.Op.String(); {
			case operator == "<":
				s.read = append(s.read, file)
			case operator == ">>" && text != nil:
				s.writes = append(s.writes, edit{Path: file, replacement: replacement{New: *text}})
			case strings.Contains(operator, ">") && operator != ">&":
				s.writes = append(s.writes, edit{Path: file, Content: text})
			}
		}
	}
}

func (s *script) addCommand(c command, nesting int) {
	for len(c) > 0 && (c.is("sudo", "env", "command", "exec", "nohup", "xargs", "timeout") ||
		strings.Contains(c[0], "=") || strings.IndexAny(c[0], "-0123456789") == 0) {
		c = c[1:]
	}
	if len(c) == 0 {
		return
	}
	c[0] = strings.TrimSuffix(path.Base(c[0]), ".exe")
	s.commands, s.read = append(s.commands, c), append(s.read, expanded(s.dir, c.readFiles())...)
	for _, file := range c.changedFiles(s.dir) {
		s.writes = append(s.writes, edit{Path: file})
	}
	switch {
	case c.is("popd") || c.is("cd") && c.has("-"):
		s.dir, s.previousDir = s.previousDir, s.dir
	case c.is("cd", "pushd"):
		s.dir, s.previousDir = resolve(s.dir, strings.Join(c.operands(), " ")), s.dir
	case c.is("sh", "bash", "zsh", "dash", "eval") && nesting > 0:
		s.add(strings.Join(c.operands(), " "), nesting-1)
	}
}

func unquote(word *syntax.Word) string {
	text, err := expand.Literal(&expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			if name == "PWD" {
				return "."
			}
			return unknown
		}),
		CmdSubst: func(out io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(out, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}, word)
	if err != nil {
		return word.Lit()
	}
	return text
}
