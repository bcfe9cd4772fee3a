package site

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
)

// shownFiles is how many of a decision's files are listed unfolded.
const shownFiles = 20

// Item is a decision with its pull request.
type Item struct {
	checks.Decision

	Repository string
	Title      string
	Author     checks.Person
	// Closed means that no answer can matter any more.
	Closed bool
	// Unconfirmed means that the reader approved, and has yet to confirm.
	Unconfirmed bool
}

// DecisionPath is the address of a decision's page, below the pages' root.
func DecisionPath(repository string, id checks.DecisionID) string {
	return "/r/" + repository + "/decisions/" + string(id)
}

// Path is the address of its page.
func (i Item) Path() string { return DecisionPath(i.Repository, i.ID) }

// Answerable reports whether an approval given now could count.
func (i Item) Answerable(now time.Time) bool {
	inTime := i.ExpiresAt.IsZero() || now.Before(i.ExpiresAt)
	return !i.Closed && (i.Status == checks.StatusApproved || i.Status == checks.StatusWaiting && inTime)
}

// Urgent reports whether it expires within a day.
func (i Item) Urgent(now time.Time) bool { return i.ExpiresAt.Sub(now) < 24*time.Hour }

// List is the first of some decisions.
type List struct {
	Items []Item
	Total int
}

// Inbox is what waits for the reader, and what they are waiting for.
type Inbox struct {
	ForMe, ForOthers List
	// Repositories is how many the reader can see.
	Repositories int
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

// Decision is one decision's page.
type Decision struct {
	Item

	// Pending are the reader's approvals that await confirmation.
	Pending []checks.Answer
	// Confirmed means that they confirmed, and the gate has yet to look.
	Confirmed bool
	CSRF      string
	History   []Entry
}

// Digest stands for exactly these approvals in the confirmation form.
func Digest(approvals []checks.Answer) string {
	sum := sha256.New()
	for _, approval := range approvals {
		_, _ = fmt.Fprintf(sum, "%q", approval.Key)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// PendingDigest is the Digest of Pending.
func (d Decision) PendingDigest() string { return Digest(d.Pending) }

// LastAnswered returns the other commit that an owner last answered on before
// this decision was asked, if there is one.
func (d Decision) LastAnswered() checks.SHA {
	answers := []checks.EventKind{checks.EventApproved, checks.EventRejected, checks.EventSmallerPlan}
	for _, e := range d.History {
		if slices.Contains(answers, e.Kind) && e.About != checks.KindQuestion && e.Head != d.Head && !e.At.After(d.AskedAt) {
			return e.Head
		}
	}
	return ""
}

// Section is one field of the packet.
type Section struct {
	Field policy.Field
	Text  string
}

// Sections returns the packet, or an /ask's own, in reading order.
func (d Decision) Sections() []Section {
	fields := d.Packet.Fields
	if d.Ask != nil {
		fields = map[policy.Field]string{
			policy.Summary: d.Ask.Summary, policy.UserVisibleChange: d.Ask.UserVisibleChange,
			policy.RollbackPlan: d.Ask.RollbackPlan, policy.RelatedIssue: d.Ask.RelatedIssue,
		}
	}
	var sections []Section
	for _, field := range []policy.Field{
		policy.Summary, policy.UserVisibleChange, policy.RiskReason, policy.Alternatives,
		policy.TestPlan, policy.RollbackPlan, policy.RelatedIssue,
	} {
		if fields[field] != "" {
			sections = append(sections, Section{field, fields[field]})
		}
	}
	return sections
}

// FileGroups returns the files in two groups: those shown, and those folded away.
// Files with a triggering line come first.
func (d Decision) FileGroups() [2][]policy.FileRisk {
	rank := func(file policy.FileRisk) int {
		if slices.ContainsFunc(file.Findings, func(f policy.Finding) bool { return f.Excerpt != "" }) {
			return 0
		}
		return 1
	}
	files := slices.SortedStableFunc(slices.Values(d.Files), func(a, b policy.FileRisk) int { return rank(a) - rank(b) })
	cut := min(len(files), shownFiles)
	return [2][]policy.FileRisk{files[:cut], files[cut:]}
}

// tone is the stylesheet's colour for a status or a kind of entry, which share their words.
func tone(word any) string {
	switch fmt.Sprint(word) {
	case "approved", "confirmed", "auto_approved", "merged", "merged_unattended":
		return "good"
	case "rejected", "denied", "bypassed":
		return "bad"
	case "smaller_plan_requested", "expired", "withdrawn", "discounted", "refused":
		return "warn"
	case "waiting_human", "asked", "reopened":
		return "info"
	default:
		return ""
	}
}
