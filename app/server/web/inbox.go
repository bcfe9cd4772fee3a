package web

import (
	"net/http"
	"slices"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

// listLength is how many decisions one list shows.
const listLength = 100

func (v *visit) inbox() error {
	waiting, _, err := v.waiting()
	if err != nil {
		return err
	}
	var owners []policy.Owner
	for _, w := range waiting {
		owners = append(owners, w.State.Approvers.Owners...)
	}
	if err := v.learnTeams(owners); err != nil {
		return err
	}
	me := v.session.Access.Person
	var forMe, forOthers []store.Waiting
	for _, w := range waiting {
		if v.isAsked(w) {
			forMe = append(forMe, w)
		} else if w.Author.Is(me) || w.State.Approvers.Barred.Has(me) { // The barred commissioned or wrote it.
			forOthers = append(forOthers, w)
		}
	}
	page := site.Inbox{Repositories: len(v.session.Access.Repositories)}
	if page.ForMe, err = v.list(forMe); err != nil {
		return err
	}
	if page.ForOthers, err = v.list(forOthers); err != nil {
		return err
	}
	return v.render(http.StatusOK, "inbox", page.Title(), page)
}

// queue shows all that waits in one repository.
func (v *visit) queue() error {
	waiting, name, err := v.waiting()
	if err != nil {
		return err
	}
	list, err := v.list(waiting)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "queue", name, site.Queue{Repository: name, List: list})
}

func (v *visit) waiting() (waiting []store.Waiting, repository string, err error) {
	ids, repository, err := v.scope()
	if err != nil {
		return nil, "", err
	}
	waiting, err = v.DB.Waiting(v.r.Context(), ids, v.Now())
	return waiting, repository, err
}

func (v *visit) list(waiting []store.Waiting) (site.List, error) {
	list := site.List{Total: len(waiting)}
	for _, w := range waiting[:min(len(waiting), listLength)] {
		c, err := w.Case()
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, v.item(c))
	}
	return list, nil
}

func (v *visit) item(c store.Case) site.Item {
	return site.Item{
		Decision: c.Decision, Repository: v.session.Access.Repositories[c.Repository], Title: c.Title, Author: c.Author,
		Closed: !c.Live(),
		Unconfirmed: slices.ContainsFunc(c.Decision.Uncounted, func(d checks.Uncounted) bool {
			return d.Reason == checks.ReasonUnconfirmed && d.By.Is(v.session.Access.Person)
		}),
	}
}
