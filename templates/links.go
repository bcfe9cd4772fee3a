package templates

import "github.com/approval-gate/approval-gate/checks"

// Links are the addresses that checks and comments point to.
type Links struct {
	// Repository is its web URL, such as https://github.com/acme/shop.
	Repository string
	// Pages is the base URL of its pages on this server; empty if there are none.
	Pages string
}

// Decision is a decision's page, where an owner also confirms. It is empty
// without pages, and for a draft.
func (l Links) Decision(id checks.DecisionID) string {
	if l.Pages == "" || id == "" {
		return ""
	}
	return l.Pages + "/decisions/" + string(id)
}

// Diff shows exactly the change that a decision is about.
func (l Links) Diff(d checks.Decision) string {
	return l.Repository + "/compare/" + string(d.MergeBase) + "..." + string(d.Head)
}

// between compares two commits directly, which also holds after a rebase.
func (l Links) between(from, to checks.SHA) string {
	return l.Repository + "/compare/" + string(from) + ".." + string(to)
}
