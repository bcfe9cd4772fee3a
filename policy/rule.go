package policy

import (
	"maps"
	"regexp"
	"slices"
)

// Agents stands, in a list of authors, for every bot that is not a dependency bot.
const Agents = "agents"

// Rule gives a risk to the files that meet all its conditions.
type Rule struct {
	Name        RuleName
	Risk        Risk
	Question    string
	Description string
	Quorum

	// The conditions on a file.
	Paths         []Pattern // empty: any path
	Exclude       []Pattern
	Operations    []Operation // empty: any operation
	Adds, Removes *regexp.Regexp

	// The conditions on the pull request. Authors are logins, "@org/team" or Agents.
	Authors  []string
	MinLines int
	Labels   []string
	Title    *regexp.Regexp
	Bases    []string
}

// Covers reports whether the path meets paths and exclude.
func (r *Rule) Covers(path string) bool {
	matches := func(pattern Pattern) bool { return pattern.Match(path) }
	return (len(r.Paths) == 0 || slices.ContainsFunc(r.Paths, matches)) && !slices.ContainsFunc(r.Exclude, matches)
}

// IsAboutPull reports whether the rule has a condition that one file's change does not settle.
func (r *Rule) IsAboutPull() bool { return r.OnlyRaises() || len(r.Authors)+len(r.Bases) > 0 }

// OnlyRaises reports whether the rule has a condition that an author can meet at will.
func (r *Rule) OnlyRaises() bool { return len(r.Labels) > 0 || r.Title != nil || r.MinLines > 0 }

// DetectorSetting narrows a built-in detector, or says who approves what it finds.
type DetectorSetting struct {
	Off     bool
	Exclude []Pattern
	Quorum
}

// Quorum is who must approve what a rule or a detector finds. The zero Quorum adds nothing.
type Quorum struct {
	// Approvers are asked as well as the code owners.
	Approvers []Owner `json:"approvers,omitempty"`
	// Approvals is how many of the Approvers must approve or, without them, of the code owners.
	Approvals int `json:"approvals,omitempty"`
}

// Rule returns the contract's own rule of that name, or nil.
func (c *Contract) Rule(name RuleName) *Rule {
	if at := slices.IndexFunc(c.Rules, func(r Rule) bool { return r.Name == name }); at >= 0 {
		return &c.Rules[at]
	}
	return nil
}

// NamedQuorum is a Quorum with its rule or detector.
type NamedQuorum struct {
	Rule RuleName
	Quorum
}

// Quorums returns those of the rules, then those of the detectors.
func (c *Contract) Quorums() []NamedQuorum {
	var quorums []NamedQuorum
	for _, rule := range c.Rules {
		quorums = append(quorums, NamedQuorum{rule.Name, rule.Quorum})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Detectors)) {
		quorums = append(quorums, NamedQuorum{name, c.Detectors[name].Quorum})
	}
	return slices.DeleteFunc(quorums, func(q NamedQuorum) bool { return q.Approvals == 0 })
}

// RulesForPeople returns the rules and detectors that exist to have a person look:
// they say who approves, or can only raise. An auto_approve entry passes one only by naming it.
func (c *Contract) RulesForPeople() []RuleName {
	var names []RuleName
	for _, quorum := range c.Quorums() {
		names = append(names, quorum.Rule)
	}
	for _, rule := range c.Rules {
		if rule.OnlyRaises() && rule.Approvals == 0 && rule.Risk == Medium {
			names = append(names, rule.Name)
		}
	}
	return names
}
