// Package starter holds the files that init writes, in each language.
package starter

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"text/template"

	"github.com/approval-gate/approval-gate/policy"
)

// AgentsMarker opens the section of AGENTS.md, so that it is added only once.
const AgentsMarker = "<!-- approval-gate -->"

//go:embed en ja
var files embed.FS

// Preset chooses what a new contract lets merge unattended.
type Preset string

// The presets.
const (
	Standard Preset = "starter"
	Strict   Preset = "strict" // only low risk
)

// Contract is what a starter contract is made from.
type Contract struct {
	Project string
	// Detected is what the built-in detectors already treat as high risk.
	Detected []Detected
	// Examples are directories of sample code, which a team may want to call low risk.
	Examples []string
	// RunsCI is set when tests run on every pull request.
	RunsCI bool
	// TestChecks match the check runs of the repository's tests.
	TestChecks []string
	// PossibleTestChecks are found instead where each runs for other paths, so that a team must choose.
	PossibleTestChecks []string
	Strict             bool
	// Hook is set when the hook is installed, which enforces bypass_branch_protection.
	Hook              bool
	CarryOver         bool
	AutoApproveMedium bool
}

// Detected is one detector and the first few places where it fires.
type Detected struct {
	Rule   policy.RuleName
	Places []string
	More   bool
}

// Text returns the approval.yml.
func (c Contract) Text(language policy.Language) (string, error) {
	return render(language, "approval.yml.tmpl", c)
}

// Agents returns the section for AGENTS.md.
func Agents(language policy.Language) (string, error) {
	return render(language, "agents.md.tmpl", AgentsMarker)
}

func render[Data any](language policy.Language, name string, data Data) (string, error) {
	// Go's escapes are valid in YAML's double quotes, and keep a name on its line.
	parsed, err := template.New(name).Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(files, string(language)+"/"+name)
	if err != nil {
		return "", fmt.Errorf("starter files in %q: %w", language, err)
	}
	var text strings.Builder
	err = parsed.Execute(&text, data)
	return text.String(), err
}
