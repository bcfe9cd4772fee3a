package site

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// MaxNote is the most characters in a note.
const MaxNote = 1500

// Viewer is what the signed-in person can do about a decision.
type Viewer struct {
	Login string

	CanApprove, CanObject, CanRevoke, CanReopen bool
	// UnknownTeams are the decision's teams of which GitHub would not say whether they are a member.
	UnknownTeams []policy.Owner
	// Sent is the answer that they gave on the page, until the gate has read it.
	Sent command.Verb
	// Unconfirmed are their approvals that await confirmation.
	Unconfirmed []decision.Answer
	// Confirmed means that they confirmed one, and the gate has yet to look.
	Confirmed bool
}

// Recording reports whether the gate has yet to take in what they did.
func (v Viewer) Recording() bool { return v.Sent != "" || v.Confirmed }

// CanAnswer reports whether they have any button to press.
func (v Viewer) CanAnswer() bool {
	return !v.Recording() && (v.CanApprove || v.CanObject || v.CanRevoke)
}

// Draft is what the viewer had entered in the form.
type Draft struct {
	Note string
	// Option is the chosen option of an /ask, counted from 1.
	Option int
}

// Receipt tells the viewer what became of the answer that they just gave.
type Receipt struct {
	Item

	Verb command.Verb
	// Refused means that the gate has read it, and it does not count.
	Refused bool
}

// Since is how a decision differs from the one that the viewer last answered.
type Since struct {
	Answer decision.Answer
	// Diff has the files that changed since, and Added those that the answered decision did not hold.
	Diff  Diff
	Added []string
	// OnGitHub means that the lines cannot be shown here: there are too many files, or GitHub did not give them.
	OnGitHub bool
}

// Decision is one decision's page.
type Decision struct {
	Item

	Viewer Viewer
	CSRF   string
	// Archived means that the App can no longer work in the repository.
	Archived bool
	// Pushed means that a newer commit has come, which the gate has yet to look at.
	Pushed bool
	// Blocks are the objections in force on its commit.
	Blocks []decision.Answer

	Diff Diff
	// DiffFailed means that GitHub did not give the changed lines.
	DiffFailed bool
	Since      *Since
	// Others are the pull request's other decisions, the viewer's first.
	Others  []Item
	History []Entry

	Receipt *Receipt
	// Failure is why the answer in Draft was not given.
	Failure Problem
	Draft   Draft
}

// FormPath is where its forms post to. A rename cannot change it.
func (d Decision) FormPath() string {
	return templates.RepositoryPath(d.On.RepositoryID) + "/decisions/" + string(d.ID)
}

// Yours returns the other decision that the viewer should go to, if this one is not theirs.
func (d Decision) Yours() *Item {
	if d.Viewer.CanApprove || len(d.Others) == 0 || !d.Others[0].Mine || d.Others[0].ID == d.ReplacedBy {
		return nil
	}
	return &d.Others[0]
}

// Reasons say why the change did not merge unattended, beyond what its files' findings say.
func (d Decision) Reasons() []policy.Obstacle {
	return slices.DeleteFunc(slices.Clone(d.Obstacles), func(o policy.Obstacle) bool { return o.Reason == policy.BecauseRule })
}

// Opinion is the reviewer's part in the question.
func (d Decision) Opinion() opinion.Status { return opinion.Status{Answer: d.Reviewer} }

// Dependencies are the first that a change moves, in words, and how many more there are.
type Dependencies struct {
	Moves []string
	More  int
}

// Dependencies says in a few lines what the manifests and lock files say in many.
func (d Decision) Dependencies() Dependencies {
	const most = 20
	moves, more := templates.In(policy.English).Moves(d.Files)
	return Dependencies{moves[:min(len(moves), most)], more + max(0, len(moves)-most)}
}

// ShownOthers returns the first of Others.
func (d Decision) ShownOthers() []Item { return d.Others[:min(len(d.Others), 10)] }

// NotCounting returns the approvals that do not count, but for one that the viewer can confirm or just did.
func (d Decision) NotCounting() []decision.Uncounted {
	return slices.DeleteFunc(slices.Clone(d.Uncounted), func(u decision.Uncounted) bool {
		return u.Reason == command.ReasonUnconfirmed && u.By.Login == d.Viewer.Login && (d.Viewer.Confirmed || len(d.Viewer.Unconfirmed) > 0)
	})
}

// Confirm is the page on which a person confirms their commands on a pull request.
type Confirm struct {
	Pull

	CSRF string
	// Unconfirmed await them, and Confirmed they have confirmed.
	Unconfirmed, Confirmed []decision.Answer
	// Recording means that the gate has yet to look at one of Confirmed.
	Recording bool
}

// FormPath is where its forms post to.
func (c Confirm) FormPath() string {
	return templates.RepositoryPath(c.RepositoryID) + "/pull/" + strconv.Itoa(c.Number) + "/confirm"
}

// ChoiceNote is the start of the note that answers an /ask with one of its options.
func ChoiceNote(number int, option string) string {
	const longest = 200
	option = strings.Join(strings.Fields(option), " ")
	if runes := []rune(option); len(runes) > longest {
		option = string(runes[:longest]) + "…"
	}
	return fmt.Sprintf("Option %d: %s", number, templates.CodeSpan(option))
}

// answerName names an answer by its command.
func answerName(verb command.Verb) string {
	return cmp.Or(map[command.Verb]string{
		command.Approve: "approval", command.Reject: "rejection", command.SmallerPlan: "request for less", command.Revoke: "withdrawal",
	}[verb], string(verb))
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
