package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// answeredParameter names the decision that was just answered, for the page after it to say so.
const answeredParameter = "answered"

var errOutdated = problem{http.StatusConflict, site.Outdated}

// answer takes a press of Approve, Reject, Ask for less or Take back. What
// fails leaves the visitor on the decision's page, with their note.
func (v *visit) answer() error {
	o, err := v.readDecision()
	if err != nil {
		return err
	}
	verb, draft := command.Verb(v.r.PostFormValue("verb")), site.Draft{Note: v.r.PostFormValue("note")}
	draft.Option, _ = strconv.Atoi(v.r.PostFormValue("option"))

	err = v.give(o, verb, draft)
	if failure, known := errors.AsType[problem](err); known {
		if failure.status >= http.StatusInternalServerError {
			v.logFailure(err)
		}
		return v.showDecision(o, failure, draft)
	} else if err != nil {
		return err
	}
	if verb == command.Revoke {
		v.redirect(v.item(o.Case).Path())
		return nil
	}
	next, err := v.nextDecision(o.Case, verb)
	if err != nil { // The answer is posted, and the inbox can say so.
		v.logFailure(err)
	}
	v.redirect(next + "?" + url.Values{answeredParameter: {decisionKey(o.Repository, o.Decision.ID)}}.Encode())
	return nil
}

func (v *visit) give(o storedDecision, verb command.Verb, draft site.Draft) error {
	viewer := v.viewer(o)
	allowed := map[command.Verb]bool{
		command.Approve: viewer.CanApprove, command.Reject: viewer.CanObject, command.SmallerPlan: viewer.CanObject, command.Revoke: viewer.CanRevoke,
	}
	switch item := v.item(o.Case); {
	case v.r.PostFormValue("commit") != string(o.Decision.Head), o.Decision.Ended != "", o.pushed(), !o.repository.Active:
		return errOutdated
	case v.hasGiven(o, verb): // A second press is no mistake.
		return nil
	case !item.Answerable(v.Now()), verb == command.Approve && item.Status == decision.StatusApproved:
		return errOutdated
	case !allowed[verb]:
		return problem{http.StatusForbidden, site.CannotAnswer}
	}
	comment, err := commentFor(verb, o.Decision, draft)
	if err != nil {
		return err
	}
	return v.postOnce(o, verb, comment)
}

// hasGiven reports whether the decision already stands as the visitor's answer would leave it.
func (v *visit) hasGiven(o storedDecision, verb command.Verb) bool {
	switch verb {
	case command.Approve:
		return v.hasApproved(o.Case)
	case command.Revoke:
		return !v.hasApproved(o.Case)
	default:
		return slices.ContainsFunc(o.answers, func(a decision.Answer) bool {
			return a.Decision == o.Decision.ID && a.Verb == verb && verb.Blocks() && !a.Withdrawn && a.By.Is(v.me())
		})
	}
}

// nextDecision returns the path of the next one that waits for the visitor, on the same pull
// request if there is one, or else the inbox's. It passes over commits that an owner has objected to.
func (v *visit) nextDecision(answered store.Case, verb command.Verb) (string, error) {
	waiting, err := v.DB.Waiting(v.r.Context(), v.readable(), v.Now())
	if err == nil {
		waiting, err = v.forMe(waiting)
	}
	if err != nil {
		return "/", err
	}
	samePull := func(c store.Case) bool { return c.Pull() == answered.Pull() }
	waiting = slices.DeleteFunc(waiting, func(c store.Case) bool {
		return v.item(c).On.Blocked() || samePull(c) && (verb != command.Approve || c.Decision.ID == answered.Decision.ID)
	})
	if len(waiting) == 0 {
		return "/", nil
	}
	return v.item(waiting[max(0, slices.IndexFunc(waiting, samePull))]).Path(), nil
}

// decisionKey tells a decision from those of the same id in other repositories.
func decisionKey(repository int64, id pr.DecisionID) string {
	return fmt.Sprintf("%d-%s", repository, id)
}

// receipt says what became of the answer that the address names. It is nil unless the visitor has just given it.
func (v *visit) receipt() (*site.Receipt, error) {
	ctx, named := v.r.Context(), v.r.URL.Query().Get(answeredParameter)
	if named == "" {
		return nil, nil
	}
	recent, err := v.recentAnswers()
	at := slices.IndexFunc(recent, func(a store.PageAnswer) bool { return decisionKey(a.Pull.Repository, a.Decision) == named })
	if err != nil || at < 0 || v.session.Access.Repositories[recent[at].Pull.Repository] == "" {
		return nil, err
	}
	given := recent[at]
	pull, err := v.DB.Pull(ctx, given.Pull)
	if err != nil {
		return nil, err
	}
	c, err := v.DB.Case(ctx, given.Pull.Repository, given.Decision)
	if err != nil {
		return nil, err
	}
	answers, err := v.DB.AnswersOn(ctx, given.Pull)
	counted := given.Verb == command.Revoke ||
		slices.ContainsFunc(answers, func(a decision.Answer) bool { return a.Comment == commentOf(given) && !a.Unconfirmed })
	return &site.Receipt{Item: v.item(c), Verb: given.Verb, Refused: wasRead(pull, given) && !counted}, err
}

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
