package pathkind

import "strings"

const maxLists = 320

// lists is a set of the lists in conventions.yml, one bit each. A path is looked
// up once, whatever the number of clauses.
type lists [maxLists / 64]uint64

func oneList(number int) lists {
	var l lists
	l[number/64] = 1 << (number % 64)
	return l
}

func (l *lists) add(other lists) {
	for i := range l {
		l[i] |= other[i]
	}
}

func (l *lists) remove(other lists) {
	for i := range l {
		l[i] &^= other[i]
	}
}

func (l *lists) satisfies(wanted, unwanted *lists) bool {
	for i, bits := range l {
		if bits&wanted[i] != wanted[i] || bits&unwanted[i] != 0 {
			return false
		}
	}
	return true
}

// index finds the lists that a name is on.
type index struct {
	exact map[string]lists // an extension is kept as "*.go"
	globs []glob
}

type glob struct {
	text           string
	prefix, suffix string
	inner          []string
	lists          lists
}

func (x *index) add(entries string, list lists) {
	if x.exact == nil {
		x.exact = map[string]lists{}
	}
	for entry := range strings.FieldsSeq(entries) {
		if strings.Contains(strings.TrimPrefix(entry, "*."), "*") {
			x.globOf(entry).lists.add(list)
			continue
		}
		known := x.exact[entry]
		known.add(list)
		x.exact[entry] = known
	}
}

// globOf keeps one glob for all the lists that have it, as each is tried on every name.
func (x *index) globOf(text string) *glob {
	for i := range x.globs {
		if x.globs[i].text == text {
			return &x.globs[i]
		}
	}
	parts := strings.Split(text, "*")
	last := len(parts) - 1
	x.globs = append(x.globs, glob{text: text, prefix: parts[0], inner: parts[1:last], suffix: parts[last]})
	return &x.globs[len(x.globs)-1]
}

func (x *index) find(name string, found *lists) {
	found.add(x.exact[name])
	const longestExtension = 24
	for i := max(0, len(name)-longestExtension); i < len(name); i++ {
		if name[i] == '.' {
			found.add(x.exact["*"+name[i:]])
		}
	}
	for i := range x.globs {
		if x.globs[i].matches(name) {
			found.add(x.globs[i].lists)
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
