// Package doctor words what the doctor command finds, and the fix for each finding.
package doctor

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

//go:embed findings.tmpl
var findings string

// NoApp is said when there are no credentials to examine with.
const NoApp = "there is no App to examine with: set GITHUB_APP_INTEGRATION_ID, GITHUB_APP_PRIVATE_KEY and GITHUB_APP_WEBHOOK_SECRET, " +
	"or run this with the directory and settings of the `approval-gate serve` that created one"

// Severity is how much a finding matters.
type Severity string

// The severities. Only a Problem leaves the repository unprotected or stuck.
const (
	Fine    Severity = "ok"
	Note    Severity = "note"
	Warning Severity = "warning"
	Problem Severity = "PROBLEM"
)

// Kind is what was found. It names the template that says so.
type Kind string

// Findings about the App and its installation.
const (
	PermissionsGranted     Kind = "permissions_granted"
	PermissionsMissing     Kind = "permissions_missing"
	PermissionsNotAccepted Kind = "permissions_not_accepted"
	PermissionsExcess      Kind = "permissions_excess"
	ActionsMissing         Kind = "actions_missing"
	EventsSubscribed       Kind = "events_subscribed"
	EventsMissing          Kind = "events_missing"
	NoWebhook              Kind = "no_webhook"
	WebhookElsewhere       Kind = "webhook_elsewhere"
	NotInstalled           Kind = "not_installed"
	Suspended              Kind = "suspended"
	Archived               Kind = "archived"
	Empty                  Kind = "empty"
)

// Findings about the contract and the owners.
const (
	ContractEnforced        Kind = "contract_enforced"
	ContractMissing         Kind = "contract_missing"
	ContractInvalid         Kind = "contract_invalid"
	ContractObserving       Kind = "contract_observing"
	OrganizationUnreachable Kind = "organization_unreachable"
	LabelsMissing           Kind = "labels_missing"
	CodeownersMissing       Kind = "codeowners_missing"
	CodeownersInvalid       Kind = "codeowners_invalid"
	OwnersCanAnswer         Kind = "owners_can_answer"
	UsersCannotOwn          Kind = "users_cannot_own"
	TeamsCannotOwn          Kind = "teams_cannot_own"
	TeamsEmpty              Kind = "teams_empty"
	AuthorTeamsEmpty        Kind = "author_teams_empty"
	OwnersOutside           Kind = "owners_outside"
	EmailOwners             Kind = "email_owners"
)

// Findings about a branch's required checks.
const (
	CheckPinned      Kind = "check_pinned"
	CheckNotRequired Kind = "check_not_required"
	CheckNotPinned   Kind = "check_not_pinned"
	CheckOfOtherApp  Kind = "check_of_other_app"
	WrongCheck       Kind = "wrong_check"
	BranchMissing    Kind = "branch_missing"
	BranchPattern    Kind = "branch_pattern"
)

// Findings about the reviewer.
const (
	ReviewerAnswers Kind = "reviewer_answers"
	ReviewerMissing Kind = "reviewer_missing"
	ReviewerFails   Kind = "reviewer_fails"
)

// Finding is one thing the doctor saw. Which fields are set depends on its kind.
type Finding struct {
	Severity Severity
	Kind     Kind
	// Subject is the file, branch or address it is about, and Names the permissions, events or owners.
	Subject  string
	Names    []string
	Problems []policy.Problem
	// Check is a required check, by ruleset id or with 0 in classic protection.
	Check   plan.CheckName
	Ruleset int64
}

// Report is all that was found about one repository.
type Report struct {
	Owner, Name string
	AppID       int64
	AppSlug     string
	// WebURL is GitHub's root. The others are the App's page, the installation's
	// settings and where webhooks should go.
	WebURL, AppURL, InstallationURL, HookURL string
	Findings                                 []Finding
	// Unfinished is set if a failed read cut the examination short.
	Unfinished bool
}

// Problems counts the findings that must be fixed.
func (r Report) Problems() int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != Problem }))
}

// maxListed keeps a finding readable when a file has thousands of faults.
const maxListed = 20

// Print writes the report for a terminal.
func (r Report) Print(w io.Writer) error {
	set := template.Must(template.New("").Funcs(template.FuncMap{"list": list, "first": first}).Parse(findings))
	var text strings.Builder
	for _, finding := range r.Findings {
		var said strings.Builder
		if err := set.ExecuteTemplate(&said, string(finding.Kind), struct {
			Report
			Found Finding
		}{r, finding}); err != nil {
			return fmt.Errorf("word a finding: %w", err)
		}
		fmt.Fprintf(&text, "%-9s%s\n", finding.Severity, strings.ReplaceAll(strings.TrimSpace(said.String()), "\n", "\n         "))
	}
	if err := set.ExecuteTemplate(&text, "verdict", r); err != nil {
		return fmt.Errorf("word the verdict: %w", err)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func first(problems []policy.Problem) []policy.Problem {
	return problems[:min(len(problems), maxListed)]
}

func list(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
