// Package doctor examines whether the App really gates a repository: its
// permissions and events, the contract, the owners, and the required check.
// It only reads.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/reviewer"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

// Config is the App to examine with.
type Config struct {
	App    *github.App
	WebURL string
	// HookURL is where the server expects webhooks; empty if it has no public address.
	HookURL  string
	Reviewer reviewer.Config
}

// repositoryAsTyped takes OWNER/REPO, or an address from which it is cloned or browsed.
var repositoryAsTyped = regexp.MustCompile(`^(?:(?:\w+://[^/]+|[^/]+\.[^/:]+)[/:])?(\w[\w-]*)/([\w.-]+?)(?:\.git)?(?:[/?#].*)?$`)

type examination struct {
	app      *github.App
	client   *github.Client
	report   findings.Report
	reviewer reviewer.Config
}

// Examine reports on a repository. After an error, the report holds what was found before it.
func Examine(ctx context.Context, config Config, repository string) (findings.Report, error) {
	match := repositoryAsTyped.FindStringSubmatch(strings.TrimSpace(repository))
	if match == nil || strings.Trim(match[2], ".") == "" {
		return findings.Report{Unfinished: true}, fmt.Errorf("%q is not a repository: write OWNER/REPO, such as acme/shop", repository)
	}
	exam := &examination{app: config.App, reviewer: config.Reviewer, report: findings.Report{
		Owner: match[1], Name: match[2], WebURL: strings.TrimRight(config.WebURL, "/"), HookURL: config.HookURL,
	}}
	err := exam.run(ctx)
	exam.report.Unfinished = err != nil
	return exam.report, err
}

func (e *examination) add(finding findings.Finding) {
	e.report.Findings = append(e.report.Findings, finding)
}

// addNamed adds a finding about some names, if there are any.
func (e *examination) addNamed(severity findings.Severity, kind findings.Kind, names []string) {
	if len(names) > 0 {
		e.add(findings.Finding{Severity: severity, Kind: kind, Names: names})
	}
}

func (e *examination) run(ctx context.Context) error {
	identity, err := e.app.Identity(ctx)
	if err != nil {
		return err
	}
	e.report.AppID, e.report.AppSlug, e.report.AppURL = identity.ID, identity.Slug, identity.URL
	if err := e.examineWebhook(ctx, identity); err != nil {
		return err
	}

	installation, err := e.app.InstallationOn(ctx, e.report.Owner, e.report.Name)
	if errors.Is(err, github.ErrNotFound) {
		e.addNamed(findings.Problem, findings.PermissionsMissing, lacking(identity.Permissions, essentialPermissions()))
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.NotInstalled})
		return nil
	}
	if err != nil {
		return err
	}
	e.report.InstallationURL = installation.SettingsURL
	if installation.Suspended() {
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.Suspended})
		return nil
	}
	e.examinePermissions(identity, installation)
	return e.examineRepository(ctx, installation)
}

func (e *examination) examineRepository(ctx context.Context, installation github.Installation) error {
	client := e.app.Installation(installation.ID)
	repo, err := client.Repository(ctx, e.report.Owner, e.report.Name)
	if err != nil {
		return err
	}
	e.client, e.report.Owner, e.report.Name = e.app.Repository(repo), repo.Owner, repo.Name
	surveys, err := client.Survey(ctx, []github.Repo{repo})
	switch {
	case err != nil:
		return err
	case len(surveys) == 0:
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.Archived})
		return nil
	case surveys[0].DefaultBranch == "":
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.Empty})
		return nil
	}
	survey := surveys[0]
	inForce, err := e.examineContracts(ctx, survey)
	if err != nil {
		return err
	}
	if !survey.Governance.OrgReachable && installation.OnOrganization() {
		e.add(findings.Finding{Severity: findings.Note, Kind: findings.OrganizationUnreachable})
	}
	if inForce.Contract().Labels {
		e.examineLabels(ctx)
	}
	// Each is worth knowing even if the other cannot be read.
	return errors.Join(e.examineOwners(ctx, survey.Governance.Codeowners, inForce, installation.OnOrganization()), e.examineBranches(ctx, survey.DefaultBranch, inForce),
		e.examineReviewer(ctx, inForce))
}
