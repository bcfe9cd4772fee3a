package sandbox

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrRefused is returned when GitHub would not let a pull request merge or join the queue.
var ErrRefused = errors.New("merging is blocked")

// RequiredCheck is a check that must pass before a branch takes a merge.
type RequiredCheck struct {
	Name    string
	AppID   int64 // zero lets anyone satisfy it
	Classic bool  // set in classic branch protection rather than a ruleset
}

// Require adds a required check to a branch.
func (r *Repository) Require(branch string, check RequiredCheck) {
	defer r.g.act()()
	r.required[branch] = append(r.required[branch], check)
}

// CanMerge returns why Merge would be refused, or nil.
func (p *PullRequest) CanMerge(who *Account) error {
	defer p.g.lock()()
	return p.mergeable(who, Write)
}

// Merge merges the pull request, if its required checks pass.
func (p *PullRequest) Merge(who *Account) error { return p.merge(who, Write) }

// Bypass merges as an admin, whatever the checks say.
func (p *PullRequest) Bypass(admin *Account) error { return p.merge(admin, Admin) }

func (p *PullRequest) merge(who *Account, as Role) error {
	defer p.g.act()()
	if err := p.mergeable(who, as); err != nil {
		return err
	}
	merge, err := p.mergeOnto(who, p.diffBase(&p.state))
	if err != nil {
		return err
	}
	p.finishMerge(who, merge, "pr_merge")
	return nil
}

func (p *PullRequest) mergeable(who *Account, as Role) error {
	switch {
	case !p.state.Open || p.state.Draft:
		return fmt.Errorf("%w: the pull request is closed or a draft", ErrRefused)
	case p.Repository.role(who) < as:
		return fmt.Errorf("%w: %s does not have %s access", ErrRefused, who.Login, as)
	case as == Admin:
		return nil
	}
	if name, _ := p.Repository.unmet(cmp.Or(p.state.stackBottom, p).state.Base, p.state.head); name != "" {
		return fmt.Errorf("%w: the required check %q has not passed", ErrRefused, name)
	}
	return nil
}

func (p *PullRequest) mergeOnto(who *Account, base *commit) (*commit, error) {
	return p.Repository.mergeCommit(who, base, p.state.head, fmt.Sprintf("Merge pull request #%d from %s", p.Number, p.Branch))
}

func (p *PullRequest) finishMerge(who *Account, merge *commit, kind string) {
	p.state.MergedBy, p.state.mergeCommit = who, merge
	p.close(who)
	p.Repository.move(who, p.state.Base, merge, kind)
}

// unmet names a required check that has not passed on a commit, and says whether it ended badly or is still awaited.
func (r *Repository) unmet(branch string, head *commit) (name string, failed bool) {
	for _, required := range r.required[branch] {
		var results []Conclusion
		for _, run := range r.g.latest(r.runs[head.oid]) {
			if run.Name == required.Name && (required.AppID == 0 || required.AppID == run.App.ID) {
				results = append(results, run.Conclusion)
			}
		}
		status := find(r.statuses[head.oid], func(s *commitStatus) bool { return s.context == required.Name })
		if status != nil && required.AppID == 0 {
			results = append(results, status.state)
		}
		blocking := filter(results, func(c Conclusion) bool { return !c.passes() })
		if len(without(blocking, Pending)) > 0 {
			return required.Name, true
		}
		if len(results) == 0 || len(blocking) > 0 {
			name = required.Name
		}
	}
	return name, false
}
