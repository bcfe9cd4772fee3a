package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/github"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

func (e *examination) examineWebhook(ctx context.Context, identity github.Identity) error {
	if e.report.HookURL == "" && len(identity.Events) == 0 {
		e.add(findings.Finding{Severity: findings.Note, Kind: findings.NoWebhook})
		return nil
	}
	var missing []string
	for _, event := range github.Events() {
		if !slices.Contains(identity.Events, event) {
			missing = append(missing, string(event))
		}
	}
	if len(missing) == 0 {
		e.add(findings.Finding{Severity: findings.Fine, Kind: findings.EventsSubscribed})
	}
	e.addNamed(findings.Problem, findings.EventsMissing, missing)
	if e.report.HookURL == "" {
		return nil
	}
	// Only a warning: a relay may well stand between GitHub and the server.
	address, err := e.app.WebhookURL(ctx)
	if err == nil && !strings.EqualFold(address, e.report.HookURL) {
		e.add(findings.Finding{Severity: findings.Warning, Kind: findings.WebhookElsewhere, Subject: address})
	}
	return err
}

func (e *examination) examinePermissions(identity github.Identity, installation github.Installation) {
	needed := essentialPermissions()
	if !installation.OnOrganization() {
		delete(needed, github.PermissionMembers)
	}
	if !installation.Permissions[github.PermissionActions].Covers(github.LevelRead) {
		e.add(findings.Finding{Severity: findings.Warning, Kind: findings.ActionsMissing})
	}
	missing := lacking(identity.Permissions, needed)
	notAccepted := slices.DeleteFunc(lacking(installation.Permissions, needed), func(name string) bool { return slices.Contains(missing, name) })
	if len(missing)+len(notAccepted) == 0 {
		e.add(findings.Finding{Severity: findings.Fine, Kind: findings.PermissionsGranted})
	}
	e.addNamed(findings.Problem, findings.PermissionsMissing, missing)
	e.addNamed(findings.Problem, findings.PermissionsNotAccepted, notAccepted)
	e.addNamed(findings.Warning, findings.PermissionsExcess, lacking(github.Permissions(), identity.Permissions))
}

// essentialPermissions are those without which the App cannot gate a repository.
func essentialPermissions() map[github.Permission]github.Level {
	needed := github.Permissions()
	delete(needed, github.PermissionActions)
	return needed
}

// lacking lists, sorted, the wanted permissions that the held ones do not cover.
func lacking(held, wanted map[github.Permission]github.Level) []string {
	var names []string
	for name, level := range wanted {
		if !held[name].Covers(level) {
			names = append(names, fmt.Sprintf("%s:%s", name, level))
		}
	}
	slices.Sort(names)
	return names
}
