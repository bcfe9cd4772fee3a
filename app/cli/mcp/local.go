package mcp

import (
	"context"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/agent"
)

type contractOutput struct {
	Source       string                             `json:"source" jsonschema:"where the contract was read; empty if there is none and the built-in default applies"`
	Text         string                             `json:"text" jsonschema:"the contract as written; what it leaves out has its default"`
	Language     policy.Language                    `json:"language" jsonschema:"the language that owners read"`
	Unattended   []policy.Risk                      `json:"unattended" jsonschema:"the risk levels that can merge with no approval"`
	Requirements map[policy.Risk]policy.Requirement `json:"requirements" jsonschema:"what an approval takes, by risk level"`
	AgentRules   []agentRule                        `json:"agent_rules" jsonschema:"what no diff can prove, so that it is up to you"`
}

type agentRule struct {
	Name      string           `json:"name"`
	Treatment policy.Treatment `json:"treatment"`
}

func (t tools) getContract(ctx context.Context, _ *sdk.CallToolRequest, _ struct{}) (contractOutput, error) {
	g, err := localgit.ReadGovernance(ctx, t.config.Dir, localgit.Sources{})
	if err != nil {
		return contractOutput{}, err
	}
	if fault := g.Contract.Fault; fault != nil {
		return contractOutput{}, fmt.Errorf("%s is invalid, which blocks every pull request but its repair: %s", g.ContractFile, fault.Problems)
	}
	contract := g.InForce()
	output := contractOutput{
		Source: g.ContractFile.String(), Text: policy.Redact(string(g.ContractFile.Text)), Language: contract.Language,
		Unattended: []policy.Risk{}, Requirements: contract.Requirements, AgentRules: []agentRule{},
	}
	for _, entry := range contract.AutoApprove {
		if !slices.Contains(output.Unattended, entry.Risk) {
			output.Unattended = append(output.Unattended, entry.Risk)
		}
	}
	for _, operation := range contract.Operations {
		if len(operation.Rules) == 0 {
			output.AgentRules = append(output.AgentRules, agentRule{operation.Name, operation.Treatment})
		}
	}
	return output, nil
}

type changeInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"files or directories that you plan to change; leave out to use the branch and working tree"`
	Base  string   `json:"base,omitempty" jsonschema:"the branch to merge into; leave out for the default branch"`
}

func (t tools) forecast(ctx context.Context, change changeInput, title, body string) (agent.Forecast, error) {
	loaded, err := localgit.Load(ctx, localgit.Request{
		Sources: localgit.Sources{Base: change.Base}, Dir: t.config.Dir, Paths: change.Paths, Title: title, Body: body,
	})
	if err != nil {
		return agent.Forecast{}, err
	}
	return agent.Forecast{Verdict: checks.Forecast(loaded.Snapshot), Contract: loaded.Rules.InForce()}, nil
}

type classification struct {
	verdict.Report

	FileCount int    `json:"file_count" jsonschema:"how many files changed; if truncated, the riskiest are listed"`
	NextStep  string `json:"next_step"`
}

func (t tools) classifyChanges(ctx context.Context, _ *sdk.CallToolRequest, input changeInput) (classification, error) {
	verdict, err := t.forecast(ctx, input, "", "")
	if err != nil {
		return classification{}, err
	}
	report := verdict.Report()
	return classification{Report: shortened(report), FileCount: len(report.Files), NextStep: agent.NextStep(verdict)}, nil
}

// shortened keeps an answer small enough for an agent's context. Files come riskiest first.
func shortened(report verdict.Report) verdict.Report {
	const maxFiles, maxDecisions, maxFilesOfDecision = 100, 50, 20
	report.Files = cut(report.Files, maxFiles, &report.Truncated)
	report.Decisions = cut(report.Decisions, maxDecisions, &report.Truncated)
	for i := range report.Decisions {
		report.Decisions[i].Files = cut(report.Decisions[i].Files, maxFilesOfDecision, &report.Truncated)
	}
	return report
}

func cut[T any](list []T, most int, truncated *bool) []T {
	*truncated = *truncated || len(list) > most
	return list[:min(len(list), most)]
}

type packetInput struct {
	changeInput

	Title string `json:"title,omitempty" jsonschema:"the pull request's title"`
	Body  string `json:"body" jsonschema:"the pull request's description, in Markdown"`
}

type packetOutput struct {
	Complete bool           `json:"complete"`
	Risk     policy.Risk    `json:"risk"`
	Outcome  pr.Outcome     `json:"outcome"`
	Missing  []policy.Field `json:"missing_packet"`
	Sections string         `json:"sections" jsonschema:"the missing sections, to fill in and add to the description"`
	NextStep string         `json:"next_step"`
}

func (t tools) checkPacket(ctx context.Context, _ *sdk.CallToolRequest, input packetInput) (packetOutput, error) {
	verdict, err := t.forecast(ctx, input.changeInput, input.Title, input.Body)
	if err != nil {
		return packetOutput{}, err
	}
	report := verdict.Report()
	return packetOutput{
		Complete: len(report.MissingPacket) == 0, Risk: report.Risk, Outcome: report.Outcome, Missing: report.MissingPacket,
		Sections: templates.In(verdict.Language).Sections(report.MissingPacket), NextStep: agent.NextStep(verdict),
	}, nil
}
