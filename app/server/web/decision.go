package web

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/templates/site"
)

// historyLength is how many of a pull request's entries its decisions show.
const historyLength = 30

var decisionID = regexp.MustCompile(`^DQ-\d+-\d+$`)

func (v *visit) decision() error {
	c, err := v.findCase()
	if err != nil {
		return err
	}
	page := site.Decision{Item: v.item(c), CSRF: v.key.formToken()}
	pending, recorded, err := v.confirmable(c)
	if err != nil {
		return err
	}
	page.Pending, page.Confirmed = pending, len(pending) == 0 && recorded
	history, err := v.ledger.Newest(v.r.Context(),
		ledger.Filter{Repositories: []int64{c.Repository}, Pull: c.Decision.Pull}, 0, historyLength)
	if err != nil {
		return err
	}
	page.History = v.entries(history)
	return v.render(http.StatusOK, "decision", string(c.Decision.ID), page)
}

func (v *visit) findCase() (store.Case, error) {
	ids, _, err := v.scope()
	if err != nil {
		return store.Case{}, err
	}
	id := strings.ToUpper(v.r.PathValue("id"))
	if !decisionID.MatchString(id) {
		return store.Case{}, errNotFound
	}
	c, err := v.DB.Case(v.r.Context(), ids[0], checks.DecisionID(id))
	if errors.Is(err, store.ErrNotFound) {
		return c, errNotFound
	}
	return c, err
}

// confirmable returns the visitor's own approvals that they can confirm now,
// and whether they confirmed one that the gate has yet to look at.
func (v *visit) confirmable(c store.Case) (pending []checks.Answer, recorded bool, err error) {
	if !v.item(c).Answerable(v.Now()) {
		return nil, false, nil
	}
	answers, err := v.DB.UnconfirmedApprovals(v.r.Context(), c, v.session.Access.Person)
	if err != nil {
		return nil, false, err
	}
	for _, answer := range answers {
		has, err := v.DB.HasSignal(v.r.Context(), pullOf(c), confirmationName(answer))
		if err != nil {
			return nil, false, err
		}
		if recorded = recorded || has; !has {
			pending = append(pending, answer)
		}
	}
	return pending, recorded, nil
}

func pullOf(c store.Case) store.PullID {
	return store.PullID{Repository: c.Repository, Number: c.Decision.Pull}
}

func confirmationName(answer checks.Answer) string {
	return "confirmation/" + string(answer.Key) + "/" + string(answer.Decision)
}

func (v *visit) confirm() error {
	c, err := v.findCase()
	if err != nil {
		return err
	}
	pending, recorded, err := v.confirmable(c)
	if err != nil {
		return err
	}
	again := recorded || v.hasApproved(c.Decision.State) // A second click is no mistake.
	if len(pending) == 0 && !again {
		return problem{http.StatusConflict, site.NothingToConfirm}
	}
	if len(pending) > 0 {
		// Whoever holds their token could have added an approval, with a wider scope, that the page did not show.
		if v.r.PostFormValue("approvals") != site.Digest(pending) {
			return problem{http.StatusConflict, site.StaleForm}
		}
		if err := v.recordConfirmation(c, pending); err != nil {
			return err
		}
	}
	v.redirect(v.item(c).Path())
	return nil
}

func (v *visit) recordConfirmation(c store.Case, pending []checks.Answer) error {
	ctx, now := v.r.Context(), v.Now()
	return v.DB.WriteFirst(ctx, func(tx *store.Tx) error {
		for _, answer := range pending {
			signals := checks.Signals{Confirmations: []checks.Confirmation{{Answer: answer.Key, By: v.session.Access.Person, At: now}}}
			if err := tx.AddSignal(ctx, pullOf(c), confirmationName(answer), signals); err != nil {
				return err
			}
		}
		return tx.Wake(ctx, store.Cause{At: now}, pullOf(c).Key(store.KindPull))
	})
}
