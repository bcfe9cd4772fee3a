// Package amend adds one way to merge unattended to the text of a contract, and
// proves that nothing else in the contract has changed.
package amend

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

var errSideEffect = errors.New("the addition would change the rest of the contract")

// Pass is a kind of change that should merge unattended.
type Pass struct {
	// Files are exact paths. Without any, it is the Author's dependency changes.
	Files []string
	// Detector, if set, makes the files high risk today, and will leave them out.
	Detector policy.RuleName
	// Author is a login, or empty for anyone.
	Author string
	Checks []policy.CheckName
}

type rule struct {
	Name  policy.RuleName `json:"name" yaml:"name"`
	Risk  policy.Risk     `json:"risk" yaml:"risk"`
	Paths []string        `json:"paths" yaml:"paths"`
}

type entry struct {
	Risk    policy.Risk        `json:"risk" yaml:"risk"`
	Rules   []policy.RuleName  `json:"rules" yaml:"rules,flow"`
	Authors []string           `json:"authors,omitempty" yaml:"authors,flow,omitempty"`
	Checks  []policy.CheckName `json:"required_checks" yaml:"required_checks,flow"`
}

// RequiredChecks returns every check that the contract requires of an unattended
// merge or of an approval at this risk. One of them is always about CI.
func RequiredChecks(contract *policy.Contract, risk policy.Risk) []policy.CheckName {
	names := append([]policy.CheckName{policy.NoSecretDetected}, contract.Requirements[risk].RequiredChecks...)
	for _, entry := range contract.AutoApprove {
		names = append(names, entry.RequiredChecks...)
	}
	if !slices.ContainsFunc(names, isCI) {
		names = append(names, policy.UnitTestsPass)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isCI(name policy.CheckName) bool {
	return name != policy.NoSecretDetected && name != policy.NoProductionConfigChange
}

// AddTo returns the contract's text with the additions that let the changes pass.
func (p Pass) AddTo(text string) (string, error) {
	before, problems := contractfile.Parse([]byte(text))
	if len(problems) > 0 {
		return "", errShape
	}
	if p.Detector != "" && slices.ContainsFunc(before.AutoApprove, p.isLooser) {
		return "", errSideEffect
	}
	// The parser's columns do not count a byte order mark.
	body := strings.TrimPrefix(text, policy.ByteOrderMark)
	mark := strings.TrimSuffix(text, body)

	added := entry{Risk: policy.Medium, Rules: []policy.RuleName{policy.RuleDependencies}, Checks: p.Checks}
	if p.Author != "" {
		added.Authors = []string{p.Author}
	}
	var err error
	if len(p.Files) > 0 {
		added.Rules[0] = unusedName(before)
		body, err = appendItems(body, []string{"rules"}, rule{added.Rules[0], policy.Medium, p.patterns()})
	}
	if p.Detector != "" && err == nil {
		body, err = appendItems(body, []string{"detectors", string(p.Detector), "exclude"}, p.patterns()...)
	}
	if err == nil {
		body, err = appendItems(body, []string{"auto_approve"}, added)
	}
	if err != nil {
		return "", err
	}
	after, problems := contractfile.Parse([]byte(mark + body))
	if len(problems) > 0 || !p.isOnlyDifference(before, after, added) {
		return "", errSideEffect
	}
	return mark + body, nil
}

// isLooser reports whether an entry could pass the files on less CI, once they are medium risk.
func (p Pass) isLooser(e policy.AutoApproval) bool {
	return e.Risk == policy.Medium && len(e.Rules) == 0 &&
		slices.ContainsFunc(p.Checks, func(name policy.CheckName) bool { return isCI(name) && !slices.Contains(e.RequiredChecks, name) })
}

func unusedName(contract *policy.Contract) policy.RuleName {
	name := policy.RuleName("routine")
	for n := 2; slices.ContainsFunc(contract.Rules, func(r policy.Rule) bool { return r.Name == name }); n++ {
		name = policy.RuleName(fmt.Sprint("routine-", n))
	}
	return name
}

var literal = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

func patternFor(file string) string { return "/" + literal.Replace(file) }

// CanName reports whether a contract has a pattern for exactly this file.
func CanName(file string) bool {
	pattern, err := policy.ParsePattern(patternFor(file))
	return err == nil && pattern.Match(file)
}

func (p Pass) patterns() []string {
	patterns := make([]string, len(p.Files))
	for i, file := range p.Files {
		patterns[i] = patternFor(file)
	}
	return patterns
}

// isOnlyDifference takes the additions out of the parsed result, and compares what is left.
func (p Pass) isOnlyDifference(before, after *policy.Contract, added entry) bool {
	isAdded := func(e policy.AutoApproval) bool {
		return e.Risk == added.Risk && slices.Equal(e.Rules, added.Rules) && slices.Equal(e.Authors, added.Authors) && slices.Equal(e.RequiredChecks, added.Checks)
	}
	at := slices.IndexFunc(after.AutoApprove, isAdded)
	if at < 0 || slices.ContainsFunc(before.AutoApprove, isAdded) || slices.Contains(after.AutoApprove[at].Except, added.Rules[0]) {
		return false
	}
	rest := *after
	rest.AutoApprove = slices.Delete(rest.AutoApprove, at, at+1)
	if len(p.Files) > 0 {
		at := slices.IndexFunc(rest.Rules, func(r policy.Rule) bool { return r.Name == added.Rules[0] })
		if at < 0 {
			return false
		}
		rest.Rules = slices.Delete(rest.Rules, at, at+1)
		if setting, found := rest.Detectors[p.Detector]; found {
			setting.Exclude = slices.DeleteFunc(setting.Exclude, func(pattern policy.Pattern) bool {
				return slices.Contains(p.patterns(), pattern.String())
			})
			rest.Detectors[p.Detector] = setting
		}
	}
	return reflect.DeepEqual(withoutEmpties(*before), withoutEmpties(rest))
}

// withoutEmpties makes an emptied list or setting equal to one that was never written.
func withoutEmpties(contract policy.Contract) policy.Contract {
	contract.Rules, contract.AutoApprove = append([]policy.Rule{}, contract.Rules...), append([]policy.AutoApproval{}, contract.AutoApprove...)
	detectors := map[policy.RuleName]policy.DetectorSetting{}
	for name, setting := range contract.Detectors {
		if len(setting.Exclude) == 0 {
			setting.Exclude = nil
		}
		if !reflect.ValueOf(setting).IsZero() {
			detectors[name] = setting
		}
	}
	contract.Detectors = detectors
	return contract
}
