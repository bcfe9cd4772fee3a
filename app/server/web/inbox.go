package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

func (v *visit) inbox() error {
	ids, form, err := v.newForm()
	if err != nil {
		return err
	}
	form.Risks = []policy.Risk{policy.High, policy.Medium, policy.Low}
	risk := policy.Risk(strings.ToLower(strings.TrimSpace(v.r.URL.Query().Get("risk"))))
	if risk != "" && !slices.Contains(form.Risks, risk) {
		return problem{http.StatusBadRequest, site.UnknownRisk}
	}
	ctx, page := v.r.Context(), site.Inbox{Form: form, Risk: risk}
	waiting, err := v.DB.Waiting(ctx, ids, v.Now())
	if err != nil {
		return err
	}
	stopped, err := v.DB.Stopped(ctx, ids)
	if err != nil {
		return err
	}
	forMe, err := v.forMe(waiting)
	if err != nil {
		return err
	}
	page.UnknownTeams = v.unknownTeams(forMe...)
	list := func(parameter string, cases []store.Case, keep func(store.Case) bool) site.List {
		return v.list(parameter, slices.DeleteFunc(slices.Clone(cases), func(c store.Case) bool {
			return !keep(c) || risk != "" && c.Decision.Risk != risk
		}))
	}
	page.ForMe = list("page", forMe, v.waitsForMe)
	page.Stopped = list("stopped_page", stopped, v.isOwnWork)
	page.ForOthers = list("own_page", waiting, func(c store.Case) bool { return v.isOwnWork(c) && !v.waitsForMe(c) })
	if risk == "" {
		if page.Rejected, err = v.rejectedWithoutDecision(ids, stopped); err != nil {
			return err
		}
	}
	if page.Receipt, err = v.receipt(); err != nil {
		return err
	}
	return v.render(http.StatusOK, "inbox", page.Title(), page)
}

// forMe returns the decisions that wait for the visitor, without those that they have just answered.
func (v *visit) forMe(waiting []store.Case) ([]store.Case, error) {
	if err := v.readTeams(waiting...); err != nil {
		return nil, err
	}
	unread, err := v.unreadAnswers()
	return slices.DeleteFunc(slices.Clone(waiting), func(c store.Case) bool {
		return !v.waitsForMe(c) || unread[decisionKey(c.Repository, c.Decision.ID)] != ""
	}), err
}

func (v *visit) rejectedWithoutDecision(ids []int64, stopped []store.Case) ([]site.Pull, error) {
	blocked, err := v.DB.BlockedPulls(v.r.Context(), ids, v.me())
	var pulls []site.Pull
	for _, pull := range blocked {
		if !slices.ContainsFunc(stopped, func(c store.Case) bool { return c.Pull() == pull.PullID }) {
			pulls = append(pulls, site.Pull{
				Repository: v.session.Access.Repositories[pull.Repository], Number: pull.Number, Title: pull.Title, Author: v.me(), Outcome: pull.Outcome,
			})
		}
	}
	return pulls, err
}

// queue shows all that waits in one repository.
func (v *visit) queue() error {
	ids, name, err := v.scope()
	if err != nil {
		return err
	}
	waiting, err := v.DB.Waiting(v.r.Context(), ids, v.Now())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "queue", name, site.Queue{Repository: name, List: v.list("page", waiting)})
}

// list returns the page of the decisions that a parameter of the address names.
func (v *visit) list(parameter string, cases []store.Case) site.List {
	items := make([]site.Item, len(cases))
	for i, c := range cases {
		items[i] = v.item(c)
	}
	query := v.r.URL.Query()
	query.Del(answeredParameter)
	return site.NewList(items, query, parameter)
}
