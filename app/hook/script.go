package hook

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// script is what a shell command would do, as far as its text shows.
type script struct {
	commands []command
	// texts are its words, here-documents and assigned values, unquoted.
	texts []string
	// written are the files that it redirects into, and read those it redirects from.
	written, read []string
}

// command is a program's name, then its arguments.
type command []string

func (c command) is(programs ...string) bool { return slices.Contains(programs, c[0]) }

func (c command) has(args ...string) bool {
	return slices.ContainsFunc(c[1:], func(arg string) bool { return slices.Contains(args, arg) })
}

func (c command) mentions(part string) bool {
	return slices.ContainsFunc(c[1:], func(arg string) bool { return strings.Contains(arg, part) })
}

func (c command) operands() []string {
	return slices.DeleteFunc(slices.Clone(c[1:]), func(arg string) bool { return arg == "" || arg[0] == '-' })
}

// maxNesting bounds how far sh -c inside sh -c is followed.
const maxNesting = 4

func parseScript(text string) script {
	var s script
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
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			s.texts = append(s.texts, unquote(node))
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				words[i] = unquote(arg)
			}
			s.addCommand(words, nesting)
		case *syntax.Redirect:
			switch operator := node.Op.String(); {
			case operator == "<":
				s.read = append(s.read, unquote(node.Word))
			case strings.Contains(operator, ">") && operator != ">&":
				s.written = append(s.written, unquote(node.Word))
			}
		}
		return true
	})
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
	s.commands = append(s.commands, c)
	if nesting > 0 && c.is("sh", "bash", "zsh", "dash", "eval") {
		s.add(strings.Join(c.operands(), " "), nesting-1)
	}
}

// unquote leaves out whatever a word would get by running something, or from a variable.
func unquote(word *syntax.Word) string {
	text, err := expand.Literal(&expand.Config{
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}, word)
	if err != nil {
		return word.Lit()
	}
	return text
}
