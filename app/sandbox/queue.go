package sandbox

import "fmt"

// mergeGroup is one entry of a merge queue: a commit with the pull request and all those ahead of it.
type mergeGroup struct {
	pull     *PullRequest
	enqueuer *Account
	branch   string
	parent   *commit
	head     *commit // nil until built
}

// Enqueue adds the pull request to its base's merge queue, if its required checks pass.
func (p *PullRequest) Enqueue(who *Account) error {
	defer p.g.act()()
	if err := p.mergeable(who, Write); err != nil || p.group() != nil {
		return err
	}
	repo, base := p.Repository, p.state.Base
	repo.queues[base] = append(repo.queues[base], &mergeGroup{pull: p, enqueuer: who})
	p.raise("enqueued", who, object{})
	repo.rebuildQueue(who, base)
	if p.group() == nil {
		return ErrConflict
	}
	return nil
}

// Dequeue takes the pull request out of the queue. Those behind it get new groups.
func (p *PullRequest) Dequeue(who *Account) {
	defer p.g.act()()
	p.dequeue(who)
}

// GroupHead returns the commit of the pull request's merge group, or "" if it is not queued.
func (p *PullRequest) GroupHead() string {
	defer p.g.lock()()
	if group := p.group(); group != nil {
		return group.head.oid
	}
	return ""
}

// AdvanceQueue merges groups from the front while their required checks pass, and ejects those that failed.
func (r *Repository) AdvanceQueue(base string) {
	defer r.g.act()()
	for len(r.queues[base]) > 0 {
		front := r.queues[base][0]
		switch unmet, failed := r.unmet(base, front.head); {
		case failed:
			front.pull.dequeue(front.enqueuer)
		case unmet != "":
			return
		default:
			r.queues[base] = r.queues[base][1:]
			front.destroy(front.enqueuer, "merged")
			front.pull.finishMerge(front.enqueuer, front.head, "merge_queue_merge")
		}
	}
}

func (p *PullRequest) group() *mergeGroup {
	return find(p.Repository.queues[p.state.Base], func(group *mergeGroup) bool { return group.pull == p })
}

func (p *PullRequest) dequeue(who *Account) {
	group, repo, base := p.group(), p.Repository, p.state.Base
	if group == nil {
		return
	}
	repo.queues[base] = without(repo.queues[base], group)
	group.destroy(who, "dequeued")
	p.raise("dequeued", who, object{"reason": "MANUAL"})
	repo.rebuildQueue(who, base)
}

// rebuildQueue gives a new commit to every group that no longer stands on the one before it.
func (r *Repository) rebuildQueue(who *Account, base string) {
	parent := r.branches[base]
	for _, group := range r.queues[base] {
		if group.parent != parent && group.build(who, parent) != nil {
			group.pull.dequeue(who)
			return
		}
		parent = group.head
	}
}

func (m *mergeGroup) build(who *Account, parent *commit) error {
	head, err := m.pull.mergeOnto(m.enqueuer, parent)
	if err != nil {
		return err
	}
	m.destroy(who, "invalidated")
	suffix := choose(m.pull.g.quirks.QueueRefNamesHead, m.pull.state.head, parent)
	m.parent, m.head = parent, head
	m.branch = fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", m.pull.state.Base, m.pull.Number, suffix.oid)
	m.pull.Repository.move(who, m.branch, head, "push")
	m.pull.Repository.raise("merge_group", "checks_requested", who, object{"merge_group": m.json()})
	return nil
}

func (m *mergeGroup) destroy(who *Account, reason string) {
	if m.head != nil {
		delete(m.pull.Repository.branches, m.branch)
		m.pull.Repository.raise("merge_group", "destroyed", who, object{"merge_group": m.json(), "reason": reason})
	}
}
