package command

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// A near miss is text that was meant as a command and is none. It is never
// carried out, and gets a reply with the right text.

const (
	// mostWordsBefore separates "LGTM /approve ID" from a sentence that mentions a command.
	mostWordsBefore = 4
	// mostBytes separates a comment from a pasted log or page.
	mostBytes = 2000
)

var (
	slashWord       = regexp.MustCompile(`^[/\\]+([a-z][a-z-]*)[:,.!?]*$`)
	embeddedCommand = regexp.MustCompile(`(?:^|[\s\x60*"'(:~>])/(approve|reject|request-smaller-plan|revoke|reopen|recheck|break-glass)(?:$|[\s\x60*"')~<])`)
	endsClause      = regexp.MustCompile(`(?:[.,;!]|\s-)\s+$`)
	// These words before a command show that the line is about it.
	talksAbout = regexp.MustCompile(`\b(?:please|should|shall|can|could|will|would|must|need|needs|type|write|run|use|try|said|if|when|after|before)\b|@`)
	// otherWords are what people type for a command when they guess its name.
	otherWords = map[string]Verb{
		"lgtm": Approve, "accept": Approve, "ok": Approve, "yes": Approve,
		"deny": Reject, "decline": Reject, "block": Reject, "no": Reject,
		"unapprove": Revoke, "disapprove": Reject, "withdraw": Revoke, "smaller": SmallerPlan, "request-smaller": SmallerPlan, "smaller-plan": SmallerPlan,
	}
)

// misspelled reads a line that starts with nearly a command.
func misspelled(line string) (Command, bool) {
	w := &words{rest: line}
	first := fold(w.peek())
	name := first
	if groups := slashWord.FindStringSubmatch(first); groups != nil {
		name = groups[1]
	}
	if w.take(); name == first && !slices.Contains([]Verb{Approve, Reject, Revoke}, Verb(name)) {
		return Command{}, false
	}
	meant := Command{Fault: ReasonMisspelled}
	meant.readTarget(w)
	hasID := !meant.NamesNothing() || meant.BadID != ""
	if meant.Verb = closestVerb(name, hasID); name == first && (!hasID || Note(w.rest) != "") {
		return Command{}, false // without a slash, it is prose unless it is just a verb and an id
	}
	return meant, meant.Verb != ""
}

// closestVerb allows one slip where there is no id, because other bots have commands of their own.
func closestVerb(name string, hasID bool) Verb {
	if verb := otherWords[name]; hasID && verb != "" {
		return verb
	}
	closest, least := Verb(""), 2
	if hasID {
		least = 4
	}
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
	for _, verb := range []Verb{Approve, Reject, Revoke, Reopen, SmallerPlan, BreakGlass} {
		distance := levenshtein.ComputeDistance(name, string(verb))
		if letters(name) == letters(string(verb)) || name == string(verb)+"ed" {
			distance = min(distance, 1)
		}
		if distance < least {
			closest, least = verb, distance
		}
	}
	return closest
}

// misplaced finds a command that does not start its line, or that stands in code.
// Text with several different ones is a copy of the App's comment or of the manual.
func misplaced(body string) []Command {
	var found []Command
	visible, _, _ := strings.Cut(body, "<!--")
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(visible)), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ">") })
	if len(strings.Join(lines, "")) > mostBytes {
		return nil
	}
	for _, line := range lines {
		folded := fold(line[:min(len(line), lookahead)])
		at := embeddedCommand.FindStringSubmatchIndex(folded)
		if at == nil {
			continue
		}
		before, w := folded[:at[2]-1], &words{rest: folded[at[3]:]}
		meant := Command{Verb: Verb(folded[at[2]:at[3]]), Fault: ReasonMisplaced}
		if len(found) > 0 && found[0].Verb != meant.Verb {
			return nil
		}
		meant.readTarget(w)
		alone := !strings.ContainsFunc(before, unicode.IsLetter) && Note(w.rest) == ""
		named := !meant.NamesNothing() || meant.BadID != "" || meant.SHA != ""
		short := len(strings.Fields(before)) <= mostWordsBefore && !talksAbout.MatchString(before) && !strings.Contains(folded, "?")
		// An objection needs no id, so one that starts a clause is meant.
		objects := meant.Verb.Objects() && endsClause.MatchString(before)
		if alone || ((named || objects) && short) {
			found = append(found, meant)
		}
	}
	return found[:min(len(found), 1)]
}
