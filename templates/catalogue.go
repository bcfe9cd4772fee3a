package templates

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/policy"
)

var (
	//go:embed sentences
	sentenceFiles embed.FS

	// Parsed on first use, since most runs of the binary say nothing from here.
	english  = sync.OnceValue(func() catalogue { return parseCatalogue(policy.English) })
	japanese = sync.OnceValue(func() catalogue { return parseCatalogue(policy.Japanese) })
)

// catalogue holds one language's sentences by key.
type catalogue map[string]string

// args fill the {placeholders} of a sentence.
type args map[string]markdown

func catalogueFor(language policy.Language) catalogue {
	if language == policy.Japanese {
		return japanese()
	}
	return english()
}

func parseCatalogue(language policy.Language) catalogue {
	// The files are embedded, so reading them cannot fail.
	paths, _ := fs.Glob(sentenceFiles, "sentences/"+string(language)+"/*.yml")
	var source []byte
	for _, path := range paths {
		text, _ := sentenceFiles.ReadFile(path)
		source = append(source, text...)
	}
	var sentences catalogue
	if err := yaml.Unmarshal(source, &sentences); err != nil {
		panic(fmt.Sprintf("embedded sentences: %v", err))
	}
	return sentences
}

func (c catalogue) has(key string) bool { return c[key] != "" }

// say returns a sentence with its placeholders filled. An unknown key stands
// for itself: a verdict with a word missing is better than none.
func (c catalogue) say(key string, with args) markdown {
	rest, ok := c[key]
	if !ok {
		return markdown(key)
	}
	if one, many, varies := strings.Cut(rest, "|"); varies {
		if rest = many; with["n"] == "1" {
			rest = one
		}
	}
	var said strings.Builder
	for {
		before, after, found := strings.Cut(rest, "{")
		if !found {
			return markdown(said.String() + rest)
		}
		var name string
		name, rest, _ = strings.Cut(after, "}")
		said.WriteString(before)
		said.WriteString(string(with[name]))
	}
}

func (c catalogue) word(key string) markdown { return c.say(key, nil) }

func (c catalogue) count(key string, n int) markdown { return c.say(key, args{"n": number(n)}) }

// sentences runs sentences together, leaving out empty ones.
func (c catalogue) sentences(parts ...markdown) markdown {
	return join(parts, c.word("join.sentences"))
}

// enumerate lists the first few items in a row, and says how many are left.
func enumerate[T any](c catalogue, items []T, most int, show func(T) markdown) markdown {
	list := join(each(first(items, most), show), c.word("join.list"))
	if len(items) <= most {
		return list
	}
	return c.say("list.more", args{"list": list, "n": number(len(items) - most)})
}

func number(n int) markdown { return markdown(strconv.Itoa(n)) }

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func each[T any](items []T, show func(T) markdown) []markdown {
	shown := make([]markdown, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}

// join leaves out empty parts.
func join(parts []markdown, separator markdown) markdown {
	var joined strings.Builder
	for _, part := range parts {
		if part != "" && joined.Len() > 0 {
			joined.WriteString(string(separator))
		}
		joined.WriteString(string(part))
	}
	return markdown(joined.String())
}
