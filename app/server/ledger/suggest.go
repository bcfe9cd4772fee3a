package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/ledger/amend"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/risk"
	"github.com/approval-gate/approval-gate/policy/unidiff"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/audit"
)

const (
	leastPulls      = 10 // approved before anything is suggested
	mostSuggestions = 10
	mostFiles       = 20
	newestAnswers   = 200 // of each kind, that are read for one question
)

// question is a topic in one repository.
type question struct {
	repository int64
	topic      audit.Topic
}

// canBeAnswered reports whether a patch may answer the topic in advance: medium
// risk, or a detector that goes by a file's name and guards neither CI nor deployment.
func canBeAnswered(topic audit.Topic) bool {
	byName := []policy.RuleName{policy.RuleAuth, policy.RulePayments, policy.RulePersonalData}
	return topic == audit.Topic{Risk: policy.Medium} || topic == audit.Topic{Risk: policy.High, Rule: topic.Rule} && slices.Contains(byName, topic.Rule)
}

// suggest returns at most one suggestion for a repository, because two patches to one file would collide.
func (r Reader) suggest(ctx context.Context, instant map[question]int, p Period) ([]audit.Suggestion, error) {
	questions := slices.DeleteFunc(slices.Collect(maps.Keys(instant)), func(q question) bool {
		return !canBeAnswered(q.topic) || 10*instant[q] < 9*leastPulls
	})
	slices.SortFunc(questions, func(a, b question) int {
		return cmp.Or(instant[b]-instant[a], cmp.Compare(a.repository, b.repository), cmp.Compare(a.topic.Rule, b.topic.Rule))
	})
	suggestions, served := []audit.Suggestion{}, map[int64]bool{}
	for _, q := range questions {
		if served[q.repository] || len(suggestions) == mostSuggestions {
			continue
		}
		suggestion, err := r.suggestFor(ctx, q, p)
		if err != nil {
			return nil, err
		}
		if served[q.repository] = suggestion.Patch != ""; served[q.repository] {
			suggestions = append(suggestions, suggestion)
		}
	}
	return suggestions, nil
}

// suggestFor returns a suggestion without a patch if none is sure to be right.
func (r Reader) suggestFor(ctx context.Context, q question, p Period) (audit.Suggestion, error) {
	db := store.QueriesOn(r.DB)
	file, err := db.Contract(ctx, q.repository)
	contract, problems := contractfile.Parse(file.Text)
	if err != nil || file.Blob == "" || len(problems) > 0 || reserves(contract, q.topic.Rule) {
		return audit.Suggestion{}, err
	}
	repo, err := db.Repository(ctx, q.repository)
	hasFloor, floorErr := db.HasFloor(ctx, repo.Installation)
	// A floor would still ask, and the organization's own contract binds other repositories too.
	if err = errors.Join(err, floorErr); err != nil || hasFloor || !repo.Active || repo.Name == github.OrganizationRepository {
		return audit.Suggestion{}, err
	}
	approvals, err := r.approvalsUnder(ctx, file.Blob, q, p)
	if err != nil {
		return audit.Suggestion{}, err
	}
	for _, pass := range candidates(q.topic, approvals) {
		s := audit.Suggestion{Repository: repo.FullName(), Topic: q.topic, Bot: pass.Author, Files: pass.Files}
		if s.Answers, s.Instant = countCovered(pass, approvals); s.Answers < leastPulls || 10*s.Instant < 9*s.Answers {
			continue
		}
		if refused, err := r.everRefused(ctx, q, pass.Author, p); err != nil {
			return audit.Suggestion{}, err
		} else if refused {
			continue
		}
		pass.Checks = amend.RequiredChecks(contract, q.topic.Risk)
		if amended, err := pass.AddTo(string(file.Text)); err == nil {
			s.Checks, s.Patch = pass.Checks, fmt.Sprintf("--- a/%[1]s\n+++ b/%[1]s\n%s\n", file.Path, unidiff.Between(file.Text, []byte(amended)))
			err := s.Advise()
			return s, err
		}
	}
	return audit.Suggestion{}, nil
}

// everRefused reports whether the question was turned down or left to expire, for one author or for any.
func (r Reader) everRefused(ctx context.Context, q question, author string, p Period) (bool, error) {
	for _, kind := range []decision.EventKind{decision.EventRejected, decision.EventSmallerPlan, decision.EventExpired} {
		filter := Filter{Period: p, Repositories: []int64{q.repository}, Kind: kind, Risk: q.topic.Risk, Person: author}
		records, err := r.Newest(ctx, filter, 0, newestAnswers)
		// An objection without an id names no rule, so it counts against all of its risk.
		if err != nil || len(records) == newestAnswers ||
			slices.ContainsFunc(records, func(e Record) bool { return e.Rule == q.topic.Rule || e.Decision == "" }) {
			return true, err
		}
	}
	return false, nil
}

// reserves reports whether the contract itself asks for a person on a detector's findings.
func reserves(contract *policy.Contract, detector policy.RuleName) bool {
	setting := contract.Detectors[detector]
	setting.Exclude = nil
	return !reflect.ValueOf(setting).IsZero() || slices.Contains(contract.ReservedRules(), detector)
}

// approval is a decision that a person approved.
type approval struct {
	pull   int
	author pr.Person
	waited time.Duration
	files  []policy.FileRisk
}

// approvalsUnder returns the approvals under one version of the contract, whose findings therefore still hold.
func (r Reader) approvalsUnder(ctx context.Context, blob string, q question, p Period) ([]approval, error) {
	records, err := r.Newest(ctx, Filter{Period: p, Repositories: []int64{q.repository}, Kind: decision.EventApproved, Risk: q.topic.Risk}, 0, newestAnswers)
	if err != nil {
		return nil, err
	}
	var approvals []approval
	for _, record := range records {
		if c, _ := categoryOf(record); c.Topic != q.topic || c.Wait == 0 || !slices.Equal(record.Contracts, []string{blob}) {
			continue
		}
		decisions, err := store.QueriesOn(r.DB).Decisions(ctx, store.PullID{Repository: q.repository, Number: record.Pull})
		if err != nil {
			return nil, err
		}
		for _, d := range decisions {
			if d.ID == record.Decision && len(d.Files) > 0 && len(d.Files) == d.FileCount {
				approvals = append(approvals, approval{record.Pull, record.Author, record.Waited(), d.Files})
			}
		}
	}
	return approvals, nil
}

// candidates returns what might be let through, narrowest first: one bot's
// dependency changes, the files that one bot changes, and then anyone's.
func candidates(topic audit.Topic, approvals []approval) []amend.Pass {
	var bots []string
	for _, a := range approvals {
		// A detector cannot be narrowed for one author.
		if topic.Rule == "" && a.author.Bot && !slices.Contains(bots, a.author.Login) {
			bots = append(bots, a.author.Login)
		}
	}
	var passes []amend.Pass
	for _, author := range append(bots, "") {
		if author != "" {
			passes = append(passes, amend.Pass{Author: author})
		}
		if files := mostApprovedFiles(topic.Rule, author, approvals); len(files) > 0 {
			passes = append(passes, amend.Pass{Files: files, Detector: topic.Rule, Author: author})
		}
	}
	return passes
}

func mostApprovedFiles(detector policy.RuleName, author string, approvals []approval) []string {
	counts := map[string]int{}
	for _, a := range approvals {
		if a.isBy(author) && a.foundOnly(cmp.Or(detector, policy.RuleOther)) {
			for _, file := range a.files {
				counts[file.Path]++
			}
		}
	}
	files := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	files = slices.DeleteFunc(files, func(path string) bool { return !isPlainPath(path, detector) })
	return slices.Sorted(slices.Values(files[:min(len(files), mostFiles)]))
}

// isPlainPath reports whether a path can be written in a contract, and means
// nothing to any other detector, even one that this contract has switched off.
func isPlainPath(path string, detector policy.RuleName) bool {
	planned := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Create}, Content: policy.Planned}
	return templates.Visible(path) == path && amend.CanName(path) &&
		approval{files: risk.Assess(contractfile.Default(), []policy.Change{planned})}.foundOnly(policy.RuleOther, detector)
}

func (a approval) isBy(author string) bool { return author == "" || a.author.Login == author }

// foundOnly reports whether no other rule found anything in its files, and none was renamed or deleted.
func (a approval) foundOnly(rules ...policy.RuleName) bool {
	return !slices.ContainsFunc(a.files, func(file policy.FileRisk) bool {
		return file.OldPath != "" || file.Operation == policy.Delete ||
			slices.ContainsFunc(file.Findings, func(f policy.Finding) bool { return !slices.Contains(rules, f.Rule) })
	})
}

// countCovered counts the pull requests with an approval that the pass would
// have spared, and those among them whose every such approval took under a minute.
func countCovered(pass amend.Pass, approvals []approval) (pulls, instant int) {
	slowest := map[int]time.Duration{}
	for _, a := range approvals {
		covered := a.foundOnly(policy.RuleDependencies)
		if len(pass.Files) > 0 {
			covered = a.foundOnly(cmp.Or(pass.Detector, policy.RuleOther)) &&
				!slices.ContainsFunc(a.files, func(file policy.FileRisk) bool { return !slices.Contains(pass.Files, file.Path) })
		}
		if covered && a.isBy(pass.Author) {
			slowest[a.pull] = max(slowest[a.pull], a.waited)
		}
	}
	for _, waited := range slowest {
		if waited < time.Minute {
			instant++
		}
	}
	return len(slowest), instant
}
