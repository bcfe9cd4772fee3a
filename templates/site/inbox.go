package site

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"time"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// PageLength is how many decisions one page of a list shows.
const PageLength = 100

// Pull is a pull request as the lists and a decision's page show it.
type Pull struct {
	RepositoryID int64
	Repository   string
	Number       int
	Title        string
	Author       pr.Person
	// Outcome is the verdict on its head.
	Outcome pr.Outcome
}

// Blocked reports whether an owner has objected to its head.
func (p Pull) Blocked() bool {
	return p.Outcome == pr.Rejected || p.Outcome == pr.SmallerPlanAsked
}

// Item is a decision with its pull request, as it stands for the viewer.
type Item struct {
	decision.Decision

	On Pull
	// Closed means that no answer can matter any more.
	Closed bool
	// Mine means that it waits for the viewer.
	Mine bool
	// Unconfirmed means that the viewer approved, and has yet to confirm.
	Unconfirmed bool
}

// DecisionPath is the address of a decision's page, below the pages' root.
func DecisionPath(repository string, id pr.DecisionID) string {
	return "/r/" + repository + "/decisions/" + string(id)
}

// Path is the address of its page.
func (i Item) Path() string { return DecisionPath(i.On.Repository, i.ID) }

// Answerable reports whether an approval given now could count.
func (i Item) Answerable(now time.Time) bool {
	inTime := i.ExpiresAt.IsZero() || now.Before(i.ExpiresAt)
	return !i.Closed && (i.Status == decision.StatusApproved || inTime && (i.Status == decision.StatusWaiting || i.ChangesRequested()))
}

// ChangesRequested reports whether a review holds it, which the reviewer's own approval lifts.
func (i Item) ChangesRequested() bool {
	return i.Status == decision.StatusRejected && i.Block != nil && i.Block.RequestsChanges()
}

// Waiting reports whether it still needs an answer.
func (i Item) Waiting(now time.Time) bool {
	return i.Status == decision.StatusWaiting && i.Answerable(now)
}

// Urgent reports whether it expires within a day.
func (i Item) Urgent(now time.Time) bool { return i.ExpiresAt.Sub(now) < 24*time.Hour }

// Group is a pull request with those of its decisions that a list holds.
type Group struct {
	Pull

	Items []Item
}

// List is one page of some decisions.
type List struct {
	Groups []Group
	Total  int
	// First and Last count from 1.
	First, Last int
	// Previous and Next are query strings; empty at either end.
	Previous, Next string
}

// NewList groups the items by pull request, in the order in which each first
// appears. It keeps the page that the query's parameter names, or the nearest one.
func NewList(items []Item, query url.Values, parameter string) List {
	var ordered []Item
	for _, group := range grouped(items) {
		ordered = append(ordered, group.Items...)
	}
	pages := (len(items) + PageLength - 1) / PageLength
	page, _ := strconv.Atoi(query.Get(parameter))
	page = max(1, min(page, pages))
	list := List{Total: len(items), First: (page-1)*PageLength + 1, Last: min(page*PageLength, len(items))}
	list.Groups = grouped(ordered[list.First-1 : list.Last])

	link := func(page int) string {
		other := url.Values{}
		maps.Copy(other, query)
		other.Set(parameter, strconv.Itoa(page))
		return "?" + other.Encode()
	}
	if page > 1 {
		list.Previous = link(page - 1)
	}
	if page < pages {
		list.Next = link(page + 1)
	}
	return list
}

func grouped(items []Item) []Group {
	var groups []Group
	places := map[Pull]int{}
	for _, item := range items {
		if _, met := places[item.On]; !met {
			places[item.On], groups = len(groups), append(groups, Group{Pull: item.On})
		}
		group := &groups[places[item.On]]
		group.Items = append(group.Items, item)
	}
	return groups
}

// Inbox is what waits for the viewer, and how their own pull requests stand.
type Inbox struct {
	Form Form
	// Risk is the one that the lists are narrowed to, if any.
	Risk policy.Risk
	// ForMe waits for them, Stopped is theirs and expired or refused, and ForOthers is theirs and waits.
	ForMe, Stopped, ForOthers List
	// Rejected are their pull requests that an owner stopped without a decision.
	Rejected []Pull
	// UnknownTeams are those of which GitHub would not say whether they are a member.
	UnknownTeams []policy.Owner
	Receipt      *Receipt
}

// Title has the count first, so that it shows in a narrow tab.
func (i Inbox) Title() string {
	if i.ForMe.Total == 0 {
		return "Inbox"
	}
	return fmt.Sprintf("(%d) Inbox", i.ForMe.Total)
}

// Queue is all that waits in one repository.
type Queue struct {
	Repository string
	List       List
}
