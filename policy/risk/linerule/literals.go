package linerule

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// This file works out which fixed texts an expression needs, so that it is run on few lines.

// holdsLiterals reports whether the line has the texts that every match needs. It is far quicker than a search.
func holdsLiterals(line string, re *syntax.Regexp) bool {
	holds := func(sub *syntax.Regexp) bool { return holdsLiterals(line, sub) }
	switch re.Op {
	case syntax.OpLiteral:
		return re.Flags&syntax.FoldCase != 0 || strings.Contains(line, string(re.Rune))
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, holds)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !holds(sub) })
	default:
		return true
	}
}

// literals are texts of which every match of an expression holds one.
type literals struct {
	texts []string
	whole bool // each match is one of the texts
}

const (
	maxLiterals = 64
	// A literal shorter than commonLength is on most lines.
	commonLength = 3
	// rareLength is the length past which a literal is no more telling.
	rareLength = 9
)

func literalsOf(re *syntax.Regexp) literals {
	switch re.Op {
	case syntax.OpLiteral:
		return literals{[]string{string(re.Rune)}, true}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText:
		return literals{[]string{""}, true}
	case syntax.OpCharClass:
		return literalsOfClass(re.Rune)
	case syntax.OpCapture:
		return literalsOf(re.Sub[0])
	case syntax.OpPlus:
		return literals{texts: literalsOf(re.Sub[0]).texts}
	case syntax.OpQuest:
		inner := literalsOf(re.Sub[0])
		return literals{append(inner.texts, ""), inner.whole}
	case syntax.OpAlternate:
		all := literals{whole: true}
		for _, sub := range re.Sub {
			one := literalsOf(sub)
			all = literals{append(all.texts, one.texts...), all.whole && one.whole}
		}
		return all
	case syntax.OpConcat:
		return literalsOfSequence(re.Sub)
	default:
		return literals{texts: []string{""}}
	}
}

func literalsOfClass(ranges []rune) literals {
	const widest = 4
	var texts []string
	for pair := range slices.Chunk(ranges, 2) {
		for char := pair[0]; char <= pair[1]; char++ {
			if texts = append(texts, string(char)); len(texts) > widest {
				return literals{texts: []string{""}}
			}
		}
	}
	return literals{texts, true}
}

// literalsOfSequence joins neighbouring parts, and keeps the run whose shortest text is longest.
func literalsOfSequence(parts []*syntax.Regexp) literals {
	best, run, whole := []string{""}, []string{""}, true
	consider := func(texts []string) {
		if shortest(texts) > shortest(best) {
			best = texts
		}
	}
	for _, part := range parts {
		switch next := literalsOf(part); {
		case !next.whole:
			consider(next.texts)
			run, whole = []string{""}, false
		case len(run) > 1 && len(next.texts) > 1 && len(run)*len(next.texts) > maxLiterals:
			run, whole = next.texts, false
		default:
			run = product(run, next.texts)
		}
		consider(run)
	}
	if whole {
		return literals{run, true}
	}
	return literals{texts: best}
}

func shortest(texts []string) int {
	length := rareLength
	for _, text := range texts {
		length = min(length, len(text))
	}
	return length
}

func product(starts, ends []string) []string {
	texts := make([]string, 0, len(starts)*len(ends))
	for _, start := range starts {
		for _, end := range ends {
			texts = append(texts, start+end)
		}
	}
	return texts
}
