package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/answer"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates/site"
)

// confirmationTime is how long a page expects the gate to take in a confirmation.
const confirmationTime = 2 * time.Minute

// confirmations are the visitor's own commands that take a confirmation in the browser.
type confirmations struct {
	awaited, given []decision.Answer
	// recording means that the gate has yet to look at one that was given.
	recording bool
}

func (v *visit) confirmations(pull store.PullID, answers []decision.Answer) (confirmations, error) {
	var own confirmations
	signals, err := v.DB.Signals(v.r.Context(), pull)
	for _, a := range answers {
		if !a.By.Is(v.me()) || a.Withdrawn {
			continue
		}
		if at := slices.IndexFunc(signals.Confirmations, func(c answer.Confirmation) bool { return c.Answer == a.Key }); at >= 0 {
			own.given = append(own.given, a)
			own.recording = own.recording || a.Unconfirmed && v.Now().Sub(signals.Confirmations[at].At) < confirmationTime
		} else if a.Unconfirmed {
			own.awaited = append(own.awaited, a)
		}
	}
	return own, err
}

// confirm records the confirmation of those answers that the form names. Whoever holds the
// visitor's token could have added another, with a wider scope, that the page did not show.
func (v *visit) confirm(pull store.PullID, answers []decision.Answer) error {
	own, err := v.confirmations(pull, answers)
	if err != nil {
		return err
	}
	named := func(a decision.Answer) bool { return slices.Contains(v.r.PostForm["answer"], string(a.Key)) }
	shown := slices.DeleteFunc(own.awaited, func(a decision.Answer) bool { return !named(a) })
	if len(shown) == 0 && !slices.ContainsFunc(own.given, named) { // A second press is no mistake.
		return problem{http.StatusConflict, site.NothingToConfirm}
	}
	ctx, now := v.r.Context(), v.Now()
	if err := v.DB.WriteFirst(ctx, func(tx *store.Tx) error {
		// The work's row comes first, as in an evaluation, so that the two cannot deadlock.
		err := tx.Wake(ctx, store.Cause{At: now}, pull.Key(store.KindPull))
		for i := 0; i < len(shown) && err == nil; i++ {
			err = tx.AddSignal(ctx, pull, "confirmation/"+string(shown[i].Key)+"/"+string(shown[i].Decision),
				answer.Signals{Confirmations: []answer.Confirmation{{Answer: shown[i].Key, By: v.me(), At: now}}})
		}
		return err
	}); err != nil {
		return err
	}
	v.redirect(v.pageOfForm())
	return nil
}

// confirmApproval takes the form of a decision's page.
func (v *visit) confirmApproval() error {
	o, err := v.readDecision()
	if err != nil {
		return err
	}
	if !v.item(o.Case).Answerable(v.Now()) || o.pushed() {
		return v.showDecision(o, errOutdated, site.Draft{})
	}
	return v.confirm(o.Pull(), o.approvals())
}

// confirmCommands shows the visitor's commands on a pull request, such as /break-glass,
// that await confirmation, and takes that page's forms.
func (v *visit) confirmCommands() error {
	pull, name, err := v.findPull()
	if err != nil {
		return err
	}
	answers, err := v.answersOnHead(pull)
	if err != nil {
		return err
	}
	if v.r.Method == http.MethodPost {
		return v.confirm(pull.PullID, answers)
	}
	own, err := v.confirmations(pull.PullID, answers)
	if err != nil {
		return err
	}
	if own.recording {
		v.reloadSoon()
	}
	return v.render(http.StatusOK, "confirm", site.ConfirmTitle, site.Confirm{
		Pull: site.Pull{RepositoryID: pull.Repository, Repository: name, Number: pull.Number, Title: pull.Title},
		CSRF: v.key.formToken(), Unconfirmed: own.awaited, Confirmed: own.given, Recording: own.recording,
	})
}

// answersOnHead returns the answers to a pull request that a confirmation could still make count.
func (v *visit) answersOnHead(pull store.Pull) ([]decision.Answer, error) {
	answers, err := v.DB.AnswersOn(v.r.Context(), pull.PullID)
	if err != nil {
		return nil, err
	}
	cases, err := v.DB.Cases(v.r.Context(), pull.PullID)
	return slices.DeleteFunc(answers, func(a decision.Answer) bool {
		if a.Verb == command.Approve && a.Decision != "" {
			return !slices.ContainsFunc(cases, func(c store.Case) bool { return c.Decision.ID == a.Decision && v.item(c).Answerable(v.Now()) })
		}
		return pull.State != pr.Open || a.Head != pull.Head
	}), err
}
