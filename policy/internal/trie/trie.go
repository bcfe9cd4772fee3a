// Package trie finds many fixed words in a text at once.
package trie

import "iter"

// Trie holds words, each with any number of values. The zero Trie is empty.
type Trie[Value any] struct {
	first [256]*node[Value]
}

type node[Value any] struct {
	char           byte
	child, sibling *node[Value]
	values         []Value
}

// Span is where a word lies in a text.
type Span struct{ Start, End int }

// Add gives a word, which must not be empty, one more value.
func (t *Trie[Value]) Add(word string, value Value) {
	var at *node[Value]
	link := &t.first[word[0]]
	for _, char := range []byte(word) {
		if at = (*link).among(char); at == nil {
			at = &node[Value]{char: char, sibling: *link}
			*link = at
		}
		link = &at.child
	}
	at.values = append(at.values, value)
}

// among returns the node for a byte among n and its siblings, or nil.
func (n *node[Value]) among(char byte) *node[Value] {
	for n != nil && n.char != char {
		n = n.sibling
	}
	return n
}

// Find yields each word in the text with each of its values, by where it starts and then by where it ends.
func (t *Trie[Value]) Find(text string) iter.Seq2[Span, Value] {
	return func(yield func(Span, Value) bool) {
		for start := range len(text) {
			for at, end := t.first[text[start]], start+1; at != nil; at, end = at.child.among(text[end]), end+1 {
				for _, value := range at.values {
					if !yield(Span{start, end}, value) {
						return
					}
				}
				if end == len(text) {
					break
				}
			}
		}
	}
}
