package web

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/site"
)

// historyLength is how many of a pull request's entries its decisions show.
const historyLength = 30

var decisionID = regexp.MustCompile(`^DQ-\d+-\d+$`)

// storedDecision is a decision with all that is stored about its pull request.
type storedDecision struct {
	store.Case

	repository store.Repository
	pull       store.Pull
	answers    []decision.Answer
}

// pushed reports whether a webhook told of a newer commit, which the gate has yet to look at.
func (o storedDecision) pushed() bool {
	hint := o.pull.Hint
	return o.Decision.Kind == plan.KindChange && hint.Left == o.Decision.Head && !hint.Received.Before(o.pull.EvaluatedAt)
}

// onGitHub goes by the name that webhooks keep up to date, since the session's can be minutes old.
func (o storedDecision) onGitHub() github.Repo {
	return github.Repo{ID: o.repository.ID, Owner: o.repository.Owner, Name: o.repository.Name}
}

// readDecision reads the decision that the address names, and the visitor's teams for it.
func (v *visit) readDecision() (o storedDecision, err error) {
	ctx := v.r.Context()
	if o.Case, err = v.findCase(); err != nil {
		return o, err
	}
	if o.repository, err = v.DB.Repository(ctx, o.Repository); err != nil {
		return o, err
	}
	// The pull request is read first, so that a comment which it says was read has had its effect on the rest.
	if o.pull, err = v.DB.Pull(ctx, o.Pull()); err != nil {
		return o, err
	}
	if o.Case, err = v.DB.Case(ctx, o.Repository, o.Decision.ID); err != nil {
		return o, err
	}
	if o.answers, err = v.DB.AnswersOn(ctx, o.Pull()); err != nil {
		return o, err
	}
	return o, v.readTeams(o.Case)
}

func (v *visit) findCase() (store.Case, error) {
	id := pr.DecisionID(strings.ToUpper(v.r.PathValue("id")))
	if !decisionID.MatchString(string(id)) {
		return store.Case{}, errNotFound
	}
	var c store.Case
	ids, _, err := v.scope()
	if err == nil {
		c, err = v.DB.Case(v.r.Context(), ids[0], id)
	}
	if errors.Is(err, errNotFound) || errors.Is(err, store.ErrNotFound) {
		return v.findByFormerName(id)
	}
	return c, err
}

// findByFormerName follows a link from before a rename: the ledger has the name under which each decision was asked.
func (v *visit) findByFormerName(id pr.DecisionID) (store.Case, error) {
	if v.r.PathValue("owner") == "" {
		return store.Case{}, errNotFound
	}
	ctx, name := v.r.Context(), v.r.PathValue("owner")+"/"+v.r.PathValue("name")
	cases, err := v.DB.CasesWithID(ctx, v.readable(), id)
	if err != nil {
		return store.Case{}, err
	}
	for _, c := range cases {
		const mostDecisions = 1000
		asked, err := v.ledger.Newest(ctx, ledger.Filter{Repositories: []int64{c.Repository}, Pull: c.Decision.Pull, Kind: decision.EventAsked}, 0, mostDecisions)
		if err != nil || slices.ContainsFunc(asked, func(r ledger.Record) bool { return strings.EqualFold(r.Repository, name) }) {
			return c, err
		}
	}
	return store.Case{}, errNotFound
}

func (v *visit) decision() error {
	o, err := v.readDecision()
	if err != nil {
		return err
	}
	return v.showDecision(o, problem{status: http.StatusOK}, site.Draft{})
}

// showDecision renders the page, with why the draft was not sent if there is a failure.
func (v *visit) showDecision(o storedDecision, failure problem, draft site.Draft) (err error) {
	page := site.Decision{
		Item: v.item(o.Case), Viewer: v.viewer(o), CSRF: v.key.formToken(), Failure: failure.page, Draft: draft,
		Archived: !o.repository.Active, Pushed: o.pushed(),
		Blocks: decision.NewQueue(nil, o.answers).Blocks(o.Decision.Head),
	}
	if err := v.addOwnAnswers(&page, o); err != nil {
		return err
	}
	if page.Others, err = v.itemsOn(o.Pull()); err != nil {
		return err
	}
	page.Others = slices.DeleteFunc(page.Others, func(item site.Item) bool { return item.ID == o.Decision.ID })
	history, err := v.ledger.Newest(v.r.Context(), ledger.Filter{Repositories: []int64{o.Repository}, Pull: o.Decision.Pull}, 0, historyLength)
	if err != nil { // The answer does not depend on it, and the audit page reports a damaged entry.
		v.logFailure(err)
	}
	page.History = v.entries(history)
	if err := v.addDiffs(&page, o); err != nil {
		return err
	}
	if page.Receipt, err = v.receipt(); err != nil {
		return err
	}
	if page.Viewer.Recording() && failure.page == "" {
		v.reloadSoon()
	}
	return v.render(failure.status, "decision", string(o.Decision.ID), &page)
}

// reloadSoon has the browser load the page again, with or without JavaScript.
func (v *visit) reloadSoon() { v.w.Header().Set("Refresh", "2") }

// addOwnAnswers adds what the visitor has done that does not count yet.
func (v *visit) addOwnAnswers(page *site.Decision, o storedDecision) error {
	if !page.Answerable(v.Now()) || page.Archived || page.Pushed {
		return nil
	}
	unread, err := v.unreadAnswers()
	if err != nil {
		return err
	}
	own, err := v.confirmations(o.Pull(), o.approvals())
	page.Viewer.Sent, page.Viewer.Unconfirmed, page.Viewer.Confirmed = unread[decisionKey(o.Repository, o.Decision.ID)], own.awaited, own.recording
	return err
}

func (o storedDecision) approvals() []decision.Answer {
	return slices.DeleteFunc(slices.Clone(o.answers), func(a decision.Answer) bool { return a.Decision != o.Decision.ID || a.Verb != command.Approve })
}

// itemsOn returns a pull request's decisions: the visitor's, then others that wait, then the rest.
func (v *visit) itemsOn(pull store.PullID) ([]site.Item, error) {
	cases, err := v.DB.Cases(v.r.Context(), pull)
	if err != nil {
		return nil, err
	}
	forMe, err := v.forMe(cases)
	var mine, waiting, rest []site.Item
	for _, c := range cases {
		item := v.item(c)
		item.Mine = item.Mine && slices.ContainsFunc(forMe, func(other store.Case) bool { return other.Decision.ID == item.ID })
		switch {
		case item.Mine:
			mine = append(mine, item)
		case item.Waiting(v.Now()):
			waiting = append(waiting, item)
		default:
			rest = append(rest, item)
		}
	}
	return slices.Concat(mine, waiting, rest), err
}

// findPull returns the pull request that the address names, and its repository's name.
func (v *visit) findPull() (store.Pull, string, error) {
	ids, name, err := v.scope()
	if err != nil {
		return store.Pull{}, "", err
	}
	number, err := strconv.ParseInt(v.r.PathValue("number"), 10, 32)
	if err != nil {
		return store.Pull{}, "", errNotFound
	}
	pull, err := v.DB.Pull(v.r.Context(), store.PullID{Repository: ids[0], Number: int(number)})
	if err == nil && pull.State == "" {
		err = errNotFound
	}
	return pull, name, err
}

// goToOwnDecision lets one link on a pull request serve all of its owners.
func (v *visit) goToOwnDecision() error {
	pull, name, err := v.findPull()
	if err != nil {
		return err
	}
	items, err := v.itemsOn(pull.PullID)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		v.redirect("/r/" + name + "/audit?pull=" + strconv.Itoa(pull.Number))
	} else {
		v.redirect(items[0].Path())
	}
	return nil
}
