package sandbox

import "fmt"

// mergeGroup is one entry of a merge queue: a commit with the pull request and all those ahead of it.
type mergeGroup struct {
	pull     *PullRequest
	enqueuer *Account
	branch   string
	head     *commit // nil until built
}

// Enqueue adds the pull request to its base's merge queue, if its required checks pass.
func (p *PullRequest) Enqueue(who *Account) error {
	defer p.g.act()()
	if err := p.mergeable(who, Write); err != nil || p.group() != nil {
		return err
	}
	p.enqueue(who)
	p.Repository.rebuildQueue(who, p.state.Base)
	return choose(p.group() == nil, ErrConflict, nil)
}

// Dequeue takes the pull request out of the queue. Those behind it get new groups.
func (p *PullRequest) Dequeue(who *Account) {
	defer p.g.act()()
	p.dequeue(who)
}

// LeaveQueueBeforeRebuild takes the pull request out of the queue, and stops in the moment
// before GitHub rebuilds the groups behind it, whose commits still hold it.
func (p *PullRequest) LeaveQueueBeforeRebuild() {
	defer p.g.act()()
	p.group().leave(p.group().enqueuer, "dequeued")
}

// EnqueueAgain queues the pull request under the commit of a group that it had before,
// as GitHub does when neither it nor its base has changed.
func (p *PullRequest) EnqueueAgain(who *Account, groupHead string) {
	defer p.g.act()()
	p.enqueue(who).start(who, p.Repository.mustResolve(groupHead))
}

func (p *PullRequest) enqueue(who *Account) *mergeGroup {
	group, queues := &mergeGroup{pull: p, enqueuer: who}, p.Repository.queues
	queues[p.state.Base] = append(queues[p.state.Base], group)
	p.raise("enqueued", who, object{})
	return group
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
			front.leave(front.enqueuer, "merged")
			front.pull.finishMerge(front.enqueuer, front.head, "merge_queue_merge")
		}
	}
}

func (p *PullRequest) group() *mergeGroup {
	return find(p.Repository.queues[p.state.Base], func(group *mergeGroup) bool { return group.pull == p })
}

func (p *PullRequest) dequeue(who *Account) {
	if group := p.group(); group != nil {
		group.leave(who, "dequeued")
		p.raise("dequeued", who, object{"reason": "MANUAL"})
		p.Repository.rebuildQueue(who, p.state.Base)
	}
}

// rebuildQueue gives a new commit to every group that no longer stands on the one before it.
func (r *Repository) rebuildQueue(who *Account, base string) {
	parent := r.branches[base]
	for _, group := range r.queues[base] {
		if group.head == nil || group.head.parents[0] != parent {
			head, err := group.pull.mergeOnto(group.enqueuer, parent)
			if err != nil {
				group.pull.dequeue(who)
				return
			}
			group.destroy(who, "invalidated")
			group.start(who, head)
		}
		parent = group.head
	}
}

// start gives the group its commit and branch, and asks for checks.
func (m *mergeGroup) start(who *Account, head *commit) {
	suffix := choose(m.pull.g.quirks.QueueRefNamesHead, m.pull.state.head, head.parents[0])
	m.head, m.branch = head, fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", m.pull.state.Base, m.pull.Number, suffix.oid)
	m.pull.Repository.move(who, m.branch, head, "push")
	m.pull.Repository.raise("merge_group", "checks_requested", who, object{"merge_group": m.json()})
}

func (m *mergeGroup) leave(who *Account, reason string) {
	queues, base := m.pull.Repository.queues, m.pull.state.Base
	queues[base] = without(queues[base], m)
	m.destroy(who, reason)
}

func (m *mergeGroup) destroy(who *Account, reason string) {
	if m.head != nil {
		delete(m.pull.Repository.branches, m.branch)
		m.pull.Repository.raise("merge_group", "destroyed", who, object{"merge_group": m.json(), "reason": reason})
	}
}
