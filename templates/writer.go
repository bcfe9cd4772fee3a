package templates

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

const (
	// mostPeople bounds a list of people.
	mostPeople = 20
	// mostMentions is GitHub's limit for one comment.
	mostMentions = 50
)

var mentionable = lazy.Regexp(`^@[A-Za-z0-9][\w-]*(/[\w.-]+)?$`)

// writer lays out one check or comment.
type writer struct {
	Wording

	links Links
	// mentions are the only owners that may be notified.
	mentions []policy.Owner
	detail   detail
}

// detail is how much is shown of each thing.
type detail struct {
	// listed counts the decisions in a list, and lines the changed lines of one.
	listed, lines              int
	files, excerpts            int
	excerptLength, proseLength int
}

// details are tried in turn until the whole fits. Without files, a decision is one line.
func details() []detail {
	return []detail{
		{1000, 40, 30, 20, 20000, 3000}, {1000, 20, 10, 5, 4000, 1500}, {1000, 0, 3, 1, 500, 500},
		{listed: 1000, proseLength: 200}, {listed: 400, proseLength: 200}, {listed: 60, proseLength: 200},
	}
}

// fitted writes the document in as much detail as GitHub will take.
func (w writer) fitted(write func(writer, *document)) string {
	var doc document
	for _, w.detail = range details() {
		doc = document{}
		if write(w, &doc); doc.fits() {
			break
		}
	}
	return doc.finish(w.catalogue)
}

// owner names an owner without notifying them.
func (w writer) owner(owner policy.Owner) markdown { return w.code(string(owner)) }

func (w writer) owners(owners []policy.Owner) markdown {
	return enumerate(w.catalogue, owners, mostPeople, w.owner)
}

func (w writer) person(person pr.Person) markdown { return w.owner(person.Handle()) }

// mention notifies a person. A bot is only named: a mention could set it to work.
func (w writer) mention(person pr.Person) markdown {
	if person.Bot {
		return w.person(person)
	}
	return w.notify(person.Handle())
}

func (w writer) notify(owner policy.Owner) markdown {
	if !mentionable().MatchString(string(owner)) {
		return w.owner(owner)
	}
	return markdown(owner)
}

// asked names who can answer, and notifies those who are due a mention.
func (w writer) asked(owners []policy.Owner) markdown {
	if len(owners) == 0 {
		return w.word("approvers.anyone")
	}
	return enumerate(w.catalogue, owners, mostPeople, func(owner policy.Owner) markdown {
		if slices.ContainsFunc(w.mentions, func(due policy.Owner) bool { return due.Key() == owner.Key() }) {
			return w.notify(owner)
		}
		return w.owner(owner)
	})
}

func (w Wording) fields(fields []policy.Field) markdown {
	return enumerate(w.catalogue, fields, len(fields), func(field policy.Field) markdown { return markdown(w.Field(field)) })
}

// typed shows what to type. Words must come before it on its line.
func typed(verb command.Verb, words ...markdown) markdown { return span(commandText(verb, words)) }

// toCopy shows a command in a block, to which GitHub adds a copy button.
func toCopy(verb command.Verb, words ...markdown) markdown {
	return fenced("text", commandText(verb, words))
}

func commandText(verb command.Verb, words []markdown) string {
	return strings.TrimSpace("/" + string(verb) + " " + string(join(words, " ")))
}

func commit(sha pr.SHA) markdown { return span(sha.Short()) }

func pullNumber(pull int) markdown { return "#" + number(pull) }
