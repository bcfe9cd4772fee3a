package mcp

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// question has no field that its schema requires, so that all that is missing is listed at once.
type question struct {
	Summary           oneLine   `json:"summary,omitempty" yaml:"summary,omitempty" jsonschema:"required: what this is about, in a sentence"`
	Question          oneLine   `json:"question,omitempty" yaml:"question,omitempty" jsonschema:"required: exactly one question"`
	Options           []oneLine `json:"options,omitempty" yaml:"options,omitempty" jsonschema:"required: two or more answers to choose from"`
	Files             []oneLine `json:"files,omitempty" yaml:"files,omitempty" jsonschema:"required: the files that would change; their owners are asked"`
	RollbackPlan      oneLine   `json:"rollback_plan,omitempty" yaml:"rollback_plan,omitempty" jsonschema:"required: how the change could be undone"`
	Risk              oneLine   `json:"risk,omitempty" yaml:"risk,omitempty" jsonschema:"low, medium or high"`
	UserVisibleChange oneLine   `json:"user_visible_change,omitempty" yaml:"user_visible_change,omitempty"`
	RelatedIssue      oneLine   `json:"related_issue,omitempty" yaml:"related_issue,omitempty"`
	ExpiresAt         oneLine   `json:"expires_at,omitempty" yaml:"expires_at,omitempty" jsonschema:"an RFC 3339 time in the future"`
	FallbackIfExpired oneLine   `json:"fallback_if_expired,omitempty" yaml:"fallback_if_expired,omitempty" jsonschema:"request_smaller_plan or reject"`
}

// oneLine is a text that is written without its secrets, and on one line so that it cannot close the fence.
type oneLine string

// MarshalYAML implements yaml.Marshaler.
func (l oneLine) MarshalYAML() (any, error) {
	text := policy.Redact(string(l))
	if strings.ContainsAny(text, "\r\n") {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}, nil
	}
	return text, nil
}

type draft struct {
	Ready    bool     `json:"ready"`
	Comment  string   `json:"comment" jsonschema:"post this, unchanged, as a comment on the pull request; empty unless ready"`
	Problems []string `json:"problems" jsonschema:"everything to mend first"`
}

// draftQuestion reads its own comment back as the App will.
func (t tools) draftQuestion(ctx context.Context, _ *sdk.CallToolRequest, input question) (draft, error) {
	// Agents work with absolute paths, for which the App would find the wrong owners.
	workspace, err := localgit.Open(ctx, t.config.Dir)
	if err != nil {
		return draft{}, err
	}
	for i, file := range input.Files {
		if !filepath.IsAbs(string(file)) {
			continue
		}
		if paths := workspace.PathsOf(string(file)); len(paths) > 0 {
			input.Files[i] = oneLine(paths[0])
		}
	}
	text, err := yaml.Marshal(input)
	if err != nil {
		return draft{}, fmt.Errorf("write the question: %w", err)
	}
	ask, faults := command.ParseAsk(string(text))
	output := draft{Problems: []string{}}
	for _, fault := range append(faults, ask.Faults(time.Now())...) {
		output.Problems = append(output.Problems, templates.In(policy.English).AskFault(fault))
	}
	if output.Ready = len(output.Problems) == 0; output.Ready {
		output.Comment = "/ask\n```yaml\n" + string(text) + "```\n"
	}
	return output, nil
}
