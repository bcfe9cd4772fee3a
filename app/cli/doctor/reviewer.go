package doctor

import (
	"context"

	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

// examineReviewer sends a made-up change, and none of the repository's code.
func (e *examination) examineReviewer(ctx context.Context, inForce plan.Contracts) error {
	severity := findings.Warning
	if inForce.UseReviewer() {
		severity = findings.Problem
	}
	client := reviewer.New(e.reviewer)
	if client == nil {
		if inForce.UseReviewer() {
			e.add(findings.Finding{Severity: severity, Kind: findings.ReviewerMissing})
		}
		return nil
	}
	sample := policy.Change{
		FileChange: policy.FileChange{Path: "notes.txt", Operation: policy.Create}, Content: policy.Text,
		Hunks: []policy.Hunk{{{Kind: policy.Added, Number: 1, Text: "The office is closed on Sundays."}}},
	}
	p, err := prompt.New(opinion.Words{}, []policy.Change{sample}, client.MaxBytes)
	if err != nil {
		return err
	}
	reply := client.Ask(ctx, p)
	if reply.IsVerdict() {
		e.add(findings.Finding{Severity: findings.Fine, Kind: findings.ReviewerAnswers, Subject: client.Model})
		return nil
	}
	why := templates.In(policy.English).Reviewer(opinion.Status{Answer: reply.Answer}) + " " + templates.Visible(reply.Problem)
	e.add(findings.Finding{Severity: severity, Kind: findings.ReviewerFails, Subject: why})
	return nil
}
