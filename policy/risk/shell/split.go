package shell

import "strings"

// pipeline is the text of commands joined by pipes.
type pipeline struct {
	start, end int
	text       string
}

// pipelines splits a script at line ends, ";", "&&" and "||" outside quotes. A
// quote that its line leaves open is taken for an apostrophe.
func pipelines(script string) []pipeline {
	var found []pipeline
	start, lineEnd := 0, -1
	end := func(at int) {
		if text := strings.TrimSpace(strings.ReplaceAll(script[start:at], "\\\n", " ")); text != "" {
			found = append(found, pipeline{start: start, end: at, text: text})
		}
		start = at + 1
	}
	for at := 0; at < len(script); at++ {
		if at > lineEnd {
			line, _, _ := strings.Cut(script[at:], "\n")
			lineEnd = at + len(line)
		}
		switch c := script[at]; c {
		case '\\':
			at++
		case '"', '\'':
			at += strings.IndexByte(script[at+1:lineEnd], c) + 1
		case '&', '|':
			if at+1 < len(script) && script[at+1] == c {
				end(at)
				at++
				start++
			}
		case ';', '\n':
			end(at)
		}
	}
	if start < len(script) {
		end(len(script))
	}
	return found
}
