package ledger

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/audit"
)

const (
	leastAnswers    = 10 // before a habit is believed
	mostSuggestions = 10
	mostPatterns    = 8
	sampledEntries  = 500 // in which the files that were asked about are looked for
)

// habit is one question as one repository meets it, from people or from one bot.
type habit struct {
	repository int64
	topic      audit.Topic
	bot        string
}

// isReflex reports whether the question is always approved, nine times in ten
// within a minute, and a contract could stop it being asked.
func (h habit) isReflex(o *audit.Outcomes) bool {
	fixed := []policy.RuleName{policy.RuleGovernance, policy.RuleSecret, policy.RuleDestructive}
	avoidable := h.topic.Cause == "" && h.topic.About == "" && !slices.Contains(fixed, h.topic.Rule) &&
		(h.topic.Rule != "" || h.topic.Risk == policy.Medium)
	return avoidable && o.Settled() == o.Approved && o.Timed >= leastAnswers && 10*o.Instant >= 9*o.Timed
}

func (r Reader) suggest(ctx context.Context, habits map[habit]*audit.Outcomes, p Period) ([]audit.Suggestion, error) {
	var reflexes []habit
	for h, outcomes := range habits {
		if h.isReflex(outcomes) {
			reflexes = append(reflexes, h)
		}
	}
	slices.SortFunc(reflexes, func(a, b habit) int {
		return cmp.Or(habits[b].Timed-habits[a].Timed, cmp.Compare(a.repository, b.repository),
			cmp.Compare(a.topic.Rule, b.topic.Rule), cmp.Compare(a.bot, b.bot))
	})
	suggestions := []audit.Suggestion{}
	for _, h := range reflexes[:min(len(reflexes), mostSuggestions)] {
		approvals, err := r.Newest(ctx,
			Filter{Period: p, Repositories: []int64{h.repository}, Kind: checks.EventApproved, Risk: h.topic.Risk}, 0, sampledEntries)
		if err != nil {
			return nil, err
		}
		suggestion := audit.Suggestion{Topic: h.topic, Bot: h.bot, Answers: habits[h].Timed, Instant: habits[h].Instant}
		var files []string
		for _, approval := range approvals {
			suggestion.Repository = cmp.Or(suggestion.Repository, approval.Repository)
			if approval.Rule == h.topic.Rule {
				files = append(files, approval.Files...)
			}
		}
		if err := suggestion.Advise(patternsFor(files)); err != nil {
			return nil, err
		}
		suggestions = append(suggestions, suggestion)
	}
	return suggestions, nil
}

// patternsFor names the files, or their directories if they are many. It goes no
// wider than that: of too many directories, it names the most asked about.
func patternsFor(files []string) []string {
	patterns := mostCommon(files, func(file string) string { return "/" + file })
	if len(patterns) > mostPatterns {
		patterns = mostCommon(files, func(file string) string {
			if directory, _ := path.Split(file); directory != "" {
				return "/" + directory
			}
			return "/" + file
		})
	}
	patterns = patterns[:min(len(patterns), mostPatterns)]
	for i, pattern := range patterns {
		patterns[i] = strings.Map(func(r rune) rune {
			if strings.ContainsRune(`[]{}*!\# `, r) {
				return '?' // the one character, without its meaning in a pattern
			}
			return r
		}, pattern)
	}
	return patterns
}

func mostCommon(files []string, key func(string) string) []string {
	var keys []string
	counts := map[string]int{}
	for _, file := range files {
		k := key(file)
		if counts[k]++; counts[k] == 1 {
			keys = append(keys, k)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys
}
