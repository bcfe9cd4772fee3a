package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// bareCommand is how the comment of an answer starts.
func bareCommand(verb command.Verb, d decision.Decision) string {
	return fmt.Sprintf("/%s %s %s", verb, d.ID, d.Head)
}

// commentFor returns the comment that gives an answer. It is one line, and the
// gate's own parser must read nothing in its note as part of a command.
func commentFor(verb command.Verb, d decision.Decision, draft site.Draft) (string, error) {
	unfit := func(why site.Problem) (string, error) { return "", problem{http.StatusUnprocessableEntity, why} }
	note := strings.Join(strings.Fields(draft.Note), " ")
	if utf8.RuneCountInString(note) > site.MaxNote {
		return unfit(site.NoteTooLong)
	}
	if verb == command.Approve && d.Ask != nil {
		if draft.Option >= 1 && draft.Option <= len(d.Ask.Options) {
			note = site.ChoiceNote(draft.Option, d.Ask.Options[draft.Option-1]) + " " + note
		} else if note == "" {
			return unfit(site.ChoiceMissing)
		}
	}
	words := strings.Fields(policy.Redact(note))
	for i, word := range words {
		if hasOptions(command.Parse("/approve DQ-2000-001 note " + word)...) {
			words[i] = `"` + word + `"`
		}
	}
	comment := strings.TrimSpace(bareCommand(verb, d) + " " + strings.Join(words, " "))
	switch read := command.Parse(comment); {
	case len(read) != 1 || hasOptions(read...) || !slices.Equal(read[0].IDs, []pr.DecisionID{d.ID}) || len(read[0].Ranges) > 0:
		return unfit(site.NoteUnsafe)
	case verb == command.Approve && d.Requirements.RequireNote && read[0].Note == "":
		return unfit(site.NoteMissing)
	}
	return comment, nil
}

func hasOptions(commands ...command.Command) bool {
	return slices.ContainsFunc(commands, func(c command.Command) bool {
		return c.For != 0 || c.Uses != 0 || len(c.Paths) > 0 || c.BadOption != ""
	})
}
