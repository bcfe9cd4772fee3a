package templates

import (
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// Links are the addresses that checks and comments point to.
type Links struct {
	// Repository is its web URL, such as https://github.com/acme/shop.
	Repository string
	// Pages is the base URL of its pages on this server; empty if there are none.
	Pages string
}

// NewLinks returns a repository's links. pagesURL is empty if the server has no pages.
func NewLinks(webURL, pagesURL, fullName string, id int64) Links {
	links := Links{Repository: strings.TrimRight(webURL, "/") + "/" + fullName}
	if pagesURL != "" {
		links.Pages = strings.TrimRight(pagesURL, "/") + RepositoryPath(id)
	}
	return links
}

// RepositoryPath is where a repository's pages are found whatever its name becomes.
func RepositoryPath(id int64) string { return "/repositories/" + strconv.FormatInt(id, 10) }

// Pull leads each reader to their own decision on a pull request. It is empty without pages.
func (l Links) Pull(number int) string {
	if l.Pages == "" {
		return ""
	}
	return l.Pages + "/pull/" + strconv.Itoa(number)
}

// Confirm is where a person confirms their commands on a pull request. It is empty without pages.
func (l Links) Confirm(number int) string {
	if l.Pages == "" {
		return ""
	}
	return l.Pull(number) + "/confirm"
}

// Decision is a decision's page, where an owner answers or confirms. It is empty
// without pages, and for a draft.
func (l Links) Decision(id pr.DecisionID) string {
	if l.Pages == "" || id == "" {
		return ""
	}
	return l.Pages + "/decisions/" + string(id)
}

// Diff shows exactly the change that a decision is about.
func (l Links) Diff(d decision.Decision) string {
	return l.Repository + "/compare/" + string(d.MergeBase) + "..." + string(d.Head)
}

// between compares two commits directly, which also holds after a rebase.
func (l Links) between(from, to pr.SHA) string {
	return l.Repository + "/compare/" + string(from) + ".." + string(to)
}
