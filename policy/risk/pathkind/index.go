package pathkind

import (
	"slices"
	"strings"
)

// list is one key of one clause in conventions.yml.
type list struct {
	clause int
	key    keySet
}

// index finds the lists that a name is on. A path is looked up once, whatever the number of clauses.
type index struct {
	exact map[string][]list // an extension is kept as "*.go"
	globs []*glob
}

type glob struct {
	text           string
	prefix, suffix string
	inner          []string
	lists          []list
}

func (x *index) add(entry string, to list) {
	if !strings.Contains(strings.TrimPrefix(entry, "*."), "*") {
		x.exact[entry] = append(x.exact[entry], to)
		return
	}
	// One glob serves all the lists that have it, as each is tried on every name.
	if at := slices.IndexFunc(x.globs, func(g *glob) bool { return g.text == entry }); at >= 0 {
		x.globs[at].lists = append(x.globs[at].lists, to)
		return
	}
	parts := strings.Split(entry, "*")
	last := len(parts) - 1
	x.globs = append(x.globs, &glob{text: entry, prefix: parts[0], inner: parts[1:last], suffix: parts[last], lists: []list{to}})
}

func (x *index) find(name string, visit func([]list)) {
	visit(x.exact[name])
	const longestExtension = 24
	for i := max(0, len(name)-longestExtension); i < len(name); i++ {
		if name[i] == '.' {
			visit(x.exact["*"+name[i:]])
		}
	}
	for _, g := range x.globs {
		if g.matches(name) {
			visit(g.lists)
		}
	}
}

func (g *glob) matches(name string) bool {
	name, ok := strings.CutPrefix(name, g.prefix)
	if !ok {
		return false
	}
	name, ok = strings.CutSuffix(name, g.suffix)
	for i := 0; ok && i < len(g.inner); i++ {
		_, name, ok = strings.Cut(name, g.inner[i])
	}
	return ok
}
