package terminal

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
)

// Validation is what validate found. It is also its JSON.
type Validation struct {
	Valid bool `json:"valid"`
	// Contract and Codeowners are the files' paths; empty if there is none.
	Contract           string           `json:"contract"`
	Problems           []policy.Problem `json:"problems"`
	Codeowners         string           `json:"codeowners"`
	CodeownersProblems []policy.Problem `json:"codeowners_problems"`
	// ForTheAgent are the named operations that no diff can prove.
	ForTheAgent []string `json:"for_the_agent"`

	// The rest needs the repository's files, and is empty without them.
	UnmatchedPatterns []RulePattern `json:"unmatched_patterns"`
	UnusedOwnerLines  []OwnerLine   `json:"unused_codeowners_lines"`
	UnownedHighRisk   []string      `json:"unowned_high_risk"`
	// Ignored look like a contract or CODEOWNERS, but are not the one that is read.
	Ignored []string `json:"ignored_files"`

	// OtherTools are the files of tools whose rules the migration guide translates.
	OtherTools []ToolFile `json:"other_tools"`

	// InForce is nil for an invalid contract.
	InForce *policy.Contract `json:"-"`
}

// RulePattern is a pattern of the contract, and the rule or detector it is under.
type RulePattern struct {
	Rule    policy.RuleName `json:"rule"`
	Pattern string          `json:"pattern"`
}

// ToolFile is another tool's configuration.
type ToolFile struct {
	Tool string `json:"tool"`
	Path string `json:"path"`
}

// OwnerLine is a line of CODEOWNERS.
type OwnerLine struct {
	Line    int    `json:"line"`
	Pattern string `json:"pattern"`
}

// Validation prints the mistakes, or else what is in force and what looks unintended.
func (s Screen) Validation(v Validation) error {
	return s.print(func(p page) {
		switch {
		case !v.Valid:
			p.line(bold+";"+red, "%s is invalid: %s", v.Contract, count(len(v.Problems), "problem"))
			p.problems(v.Contract, v.Problems)
		case v.Contract == "":
			p.line(bold+";"+yellow, "There is no approval.yml, so the App only previews the default. approval-gate init writes one.")
		default:
			p.line(bold+";"+green, "%s is valid", v.Contract)
		}
		if v.InForce != nil {
			p.section("In force", slices.Concat(flow(v.InForce), rules(v.InForce), settings(v.InForce)))
			p.section("Named operations", rowsOf(v.InForce.Operations, operation))
		}
		p.ownership(v)
		list(p, "Patterns that match no file", v.UnmatchedPatterns, func(u RulePattern) []cell {
			return []cell{{yellow, u.Pattern}, {dim, string(u.Rule)}}
		})
		list(p, "Files that are not read, for their name or because another comes first", v.Ignored, single)
		list(p, "Other tools' rules, which are not read", v.OtherTools, func(f ToolFile) []cell {
			return []cell{{plain, f.Path}, {dim, f.Tool}, {plain, "translate them with " + contractfile.MigrationGuide}}
		})
	})
}

func setting(name, format string, args ...any) []cell {
	return []cell{{dim, name}, {plain, fmt.Sprintf(format, args...)}}
}

// flow says what happens to a pull request of each risk.
func flow(c *policy.Contract) [][]cell {
	rows := [][]cell{setting("mode", "%s%s", c.Mode, when(c.Mode == policy.Observe, ": previews only, and blocks nothing"))}
	for _, auto := range c.AutoApprove {
		unnarrowed := auto.Risk == policy.Medium && len(auto.Authors)+len(auto.Rules)+len(auto.Except) == 0 && !auto.IsLimited() && !auto.Reviewer
		rows = append(rows, setting("unattended", "%s", clauses(
			string(auto.Risk)+" risk"+when(unnarrowed, ", by anyone: only high risk, deletions, sensitive lines, the licence and what cannot be scanned stop"),
			clause("at any size:", auto.Changes), when(auto.MaxLines > 0, fmt.Sprintf("up to %d changed lines", auto.MaxLines)),
			clause("only by", auto.Authors), clause("only under", auto.Rules), clause("never under", auto.Except), clause("given", auto.RequiredChecks),
			when(auto.Reviewer, "if the reviewer sees no reason to ask"))))
	}
	if len(c.AutoApprove) == 0 {
		rows = append(rows, setting("unattended", "nothing: every change needs a person"))
	}
	for _, risk := range []policy.Risk{policy.Medium, policy.High} {
		r := c.Requirements[risk]
		rows = append(rows, setting(string(risk)+" risk", "%s", clauses(
			count(r.Approvals, "approval"), "barred: "+string(r.Barred), when(r.RequireNote, "with a note"),
			when(r.Confirm == policy.ConfirmBrowser, "confirmed in a browser"), clause("given", r.RequiredChecks))))
		rows = append(rows, setting("", "%s", cmp.Or(clause("packet:", r.Packet), "no packet")))
	}
	denied := clauses(when(!c.Detectors[policy.RuleSecret].Off, "secrets"), when(c.DenyDestructive, "destructive commands against production"))
	return append(rows, setting("denied", "%s", cmp.Or(denied, "nothing built in")))
}

func rules(c *policy.Contract) (rows [][]cell) {
	for _, rule := range c.Rules {
		rows = append(rows, setting("rule", "%s: %s", rule.Name, clauses(
			string(rule.Risk), clause("in", rule.Paths), clause("except", rule.Exclude), clause("on", rule.Operations),
			matching("adding", rule.Adds), matching("removing", rule.Removes), when(rule.MinLines > 0, "from "+count(rule.MinLines, "changed line")),
			clause("by", rule.Authors), clause("labelled", rule.Labels), matching("titled", rule.Title), clause("into", rule.Bases), quorum(rule.Quorum))))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Detectors)) {
		detector := c.Detectors[name]
		rows = append(rows, setting("detector", "%s: %s", name, cmp.Or(when(detector.Off, "off"), clauses(clause("except", detector.Exclude), quorum(detector.Quorum)), "on")))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Checks)) {
		rows = append(rows, setting("check", "%s: %s", name, join(c.Checks[name], ", ")))
	}
	return rows
}

func matching(lead string, expression *regexp.Regexp) string {
	if expression == nil {
		return ""
	}
	return lead + " /" + expression.String() + "/"
}

func quorum(q policy.Quorum) string {
	if len(q.Approvers) == 0 {
		return when(q.Approvals > 0, count(q.Approvals, "approval")+" from the code owners")
	}
	return clause("a code owner, and "+count(q.Approvals, "approval")+" from", q.Approvers)
}

func settings(c *policy.Contract) [][]cell {
	rows := [][]cell{
		setting("unanswered", "%s", clauses(
			when(c.RemindAfter > 0, "a reminder after "+policy.FormatDuration(c.RemindAfter)),
			when(c.EscalateAfter > 0, "open to the fallback owners after "+policy.FormatDuration(c.EscalateAfter)),
			string(c.FallbackIfExpired)+" after "+policy.FormatDuration(c.ExpiresAfter))),
		setting("approved", "for %s", policy.FormatDuration(c.ApprovalValidFor)),
		setting("unowned files", "go to %s", ownersOr(c.FallbackOwners, "the repository's admins")),
	}
	on := clauses(
		when(c.Floor, "floor"), when(c.Language != policy.English, "language "+string(c.Language)), when(c.Labels, "labels"),
		clause("branches", c.Branches), when(c.CarryOver, "carry_over"), when(c.AcceptReviews, "accept_reviews"),
		when(c.StandingMax > 0, "standing_approvals up to "+policy.FormatDuration(c.StandingMax)), when(c.Sample > 0, fmt.Sprintf("sample %.4g%%", c.Sample*100)),
		clause("break_glass by", c.BreakGlass), when(c.Strikes.InARow > 0, fmt.Sprintf("strikes at %d in a row", c.Strikes.InARow)),
		when(c.Strikes.In30Days > 0, fmt.Sprintf("strikes at %d in 30 days", c.Strikes.In30Days)), when(c.SlackChannel != "", "slack "+c.SlackChannel))
	if on != "" {
		rows = append(rows, setting("also on", "%s", on))
	}
	return rows
}

func operation(o policy.NamedOperation) []cell {
	meaning := cell{plain, clause("enforced by", o.Rules)}
	if len(o.Rules) == 0 {
		meaning = cell{yellow, "for the agent: not enforced on pull requests"}
	}
	return []cell{{dim, string(o.Treatment)}, {plain, o.Name}, meaning}
}

func (p page) ownership(v Validation) {
	switch problems := v.CodeownersProblems; {
	case v.Codeowners == "" && !v.Valid:
	case v.Codeowners == "":
		p.heading("There is no CODEOWNERS, so every question goes to the fallback owners")
	case len(problems) == 0:
		p.heading("%s is valid", v.Codeowners)
	default:
		p.heading("%s has %s; GitHub skips an invalid line", v.Codeowners, count(len(problems), "problem"))
		p.problems(v.Codeowners, problems[:min(len(problems), mostFiles)])
		p.more(len(problems) - mostFiles)
	}
	list(p, "High-risk files with no owner", v.UnownedHighRisk, single)
	list(p, "CODEOWNERS lines that decide no file's owners", v.UnusedOwnerLines, func(l OwnerLine) []cell {
		return []cell{{dim, fmt.Sprintf("line %d", l.Line)}, {yellow, l.Pattern}}
	})
}
