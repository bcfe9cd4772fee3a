package policy

import (
	"slices"
	"unicode/utf8"
)

// symbol is one step of a compiled pattern: a byte or a wildcard. With bytes, no
// node has more than a few hundred children to walk through.
type symbol int16

// Wildcards are negative, so they sort before bytes.
const (
	anyDirectories symbol = -3 // **/
	anyText        symbol = -2 // *
	anyCharacter   symbol = -1 // ?
	separator      symbol = '/'
)

// reach says whether a pattern covers the path it spells, those below it, or both.
type reach uint8

const (
	reachSelf reach = 1 << iota
	reachBelow
)

// matcher holds any number of patterns in one trie, and follows all of them at
// once along a path. It never backtracks, and visits only the patterns that
// still fit, so a lookup costs much the same for ten patterns as for 100,000.
type matcher struct {
	nodes []trieNode // nodes[0] is the root, so 0 also means "no node"
}

type trieNode struct {
	symbol         symbol
	child, sibling int32 // siblings are sorted by symbol
	self, below    int32 // the last pattern that ends here, for each reach
}

// add inserts a pattern. Ids are positive and rise from call to call.
func (m *matcher) add(symbols []symbol, covers reach, id int32) {
	if m.nodes == nil {
		m.nodes = make([]trieNode, 1, len(symbols)+1)
	}
	var at int32
	for _, next := range symbols {
		at = m.childOrNew(at, next)
	}
	if covers&reachSelf != 0 {
		m.nodes[at].self = id
	}
	if covers&reachBelow != 0 {
		m.nodes[at].below = id
	}
}

func (m *matcher) childOrNew(parent int32, want symbol) int32 {
	link := &m.nodes[parent].child
	for *link != 0 && m.nodes[*link].symbol < want {
		link = &m.nodes[*link].sibling
	}
	if *link != 0 && m.nodes[*link].symbol == want {
		return *link
	}
	created, sibling := int32(len(m.nodes)), *link //nolint:gosec // inputs are capped at a few megabytes
	*link = created
	if len(m.nodes) == cap(m.nodes) {
		m.nodes = slices.Grow(m.nodes, len(m.nodes)) // append would grow by a quarter, and copy far more
	}
	m.nodes = append(m.nodes, trieNode{symbol: want, sibling: sibling})
	return created
}

// match returns the highest id among the patterns that cover path, or 0.
func (m *matcher) match(path string) int32 {
	if m.nodes == nil {
		return 0
	}
	var best int32
	active, spare := make([]int32, 1, 16), make([]int32, 0, 16)
	deep := make([]int32, 0, 8) // the ** nodes reached, which restart at every segment
	atSegmentStart := true
	for _, char := range []byte(path) {
		if atSegmentStart {
			deep = m.appendWildcards(deep, active, anyDirectories)
			active = append(active, deep...)
			for _, at := range active {
				best = max(best, m.nodes[at].below)
			}
		}
		if len(active) == 0 && len(deep) == 0 {
			return best
		}
		active, spare = m.step(spare[:0], active, symbol(char)), active
		atSegmentStart = char == '/'
	}
	if atSegmentStart && path != "" {
		// A directory, written with its slash: what covers its contents covers it.
		return max(best, m.match(path+"\x00"))
	}
	for _, at := range m.step(spare[:0], active, separator) {
		best = max(best, m.nodes[at].self)
	}
	return best
}

// step appends to next the nodes that one more byte leads to.
func (m *matcher) step(next, active []int32, char symbol) []int32 {
	startsCharacter := utf8.RuneStart(byte(char)) //nolint:gosec // a path has no wildcards
	if startsCharacter {
		active = m.appendWildcards(active, active, anyText)
	}
	for _, at := range active {
		node := &m.nodes[at]
		if node.symbol == anyText && char != separator || node.symbol == anyCharacter && !startsCharacter {
			next = append(next, at)
		}
		for child := node.child; child != 0 && m.nodes[child].symbol <= char; child = m.nodes[child].sibling {
			if found := m.nodes[child].symbol; found == char || found == anyCharacter && char != separator && startsCharacter {
				next = append(next, child)
			}
		}
	}
	return next
}

// appendWildcards adds to set each parent's child for a wildcard that may match nothing.
func (m *matcher) appendWildcards(set, parents []int32, wildcard symbol) []int32 {
	for _, at := range parents {
		for child := m.nodes[at].child; child != 0 && m.nodes[child].symbol <= wildcard; child = m.nodes[child].sibling {
			if m.nodes[child].symbol == wildcard && !slices.Contains(set, child) {
				set = append(set, child)
			}
		}
	}
	return set
}
