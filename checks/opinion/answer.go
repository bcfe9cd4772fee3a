// Package opinion says what follows from the reviewer, a language model that reads
// a diff. The reviewer can withhold an unattended merge, and can do nothing else.
package opinion

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// Result is how a reading of a diff ended. It is empty until it has.
type Result string

// The model's two verdicts.
const (
	Pass Result = "pass"
	Ask  Result = "ask"
)

// The reasons for having no verdict. Each sends the change to its owners.
const (
	NoWriteAccess Result = "no_write_access"
	NotSetUp      Result = "not_set_up"
	OverLimit     Result = "daily_limit"
	TooLarge      Result = "too_large"
	Late          Result = "late"
	Interrupted   Result = "interrupted" // the server stopped while it waited
	Unreachable   Result = "unreachable"
	Unauthorized  Result = "unauthorized"
	RateLimited   Result = "rate_limited"
	APIError      Result = "api_error"
	Refused       Result = "refused"
	CutOff        Result = "cut_off"
	Malformed     Result = "malformed"
)

// Answer is what came of asking about one diff. It is stored.
type Answer struct {
	Result Result `json:"result,omitempty"`
	// Reason is the model's own text, so an author may have steered it.
	Reason string `json:"reason,omitempty"`
	Lines  []Line `json:"lines,omitempty"`
	Model  string `json:"model,omitempty"`
	// Prompt is the digest of the model's instructions.
	Prompt string `json:"prompt,omitempty"`
	// HTTPStatus is that of a request that the API turned down.
	HTTPStatus int `json:"http_status,omitempty"`
	// Earlier is set on an Ask about a diff that the pull request no longer has.
	Earlier bool `json:"earlier,omitempty"`
}

// IsVerdict reports whether the model itself answered.
func (a Answer) IsVerdict() bool { return a.Result == Pass || a.Result == Ask }

// Line is a line of the diff that the model pointed at. Its text is the diff's, with secrets masked.
type Line struct {
	Path   string `json:"path"`
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// Words are what the contracts say in their own words, for the model to read.
type Words struct {
	// Language is the one that the owners read.
	Language   policy.Language `json:"language,omitempty"`
	Principles []string        `json:"principles,omitempty"`
	Rules      []Rule          `json:"rules,omitempty"`
}

// Rule is the description of one of a contract's rules, or with no name, of a risk level.
type Rule struct {
	Name        policy.RuleName `json:"name,omitempty"`
	Risk        policy.Risk     `json:"risk"`
	Description string          `json:"description"`
}

// WordsOf gathers the principles and descriptions of the contracts.
func WordsOf(contracts ...*policy.Contract) Words {
	var words Words
	for _, contract := range contracts {
		words.Language = cmp.Or(words.Language, contract.Language)
		if contract.Principle != "" {
			words.Principles = append(words.Principles, contract.Principle)
		}
		for _, risk := range []policy.Risk{policy.Low, policy.Medium, policy.High} {
			words.Rules = append(words.Rules, Rule{Risk: risk, Description: contract.Levels[risk].Description})
		}
		for _, rule := range contract.Rules {
			words.Rules = append(words.Rules, Rule{rule.Name, rule.Risk, rule.Description})
		}
	}
	words.Rules = slices.DeleteFunc(words.Rules, func(rule Rule) bool { return rule.Description == "" })
	return words
}
