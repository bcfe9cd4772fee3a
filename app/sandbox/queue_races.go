package sandbox

import "fmt"

// LeaveQueueBeforeRebuild takes the pull request out of the queue, and stops in the moment
// before GitHub rebuilds the groups behind it, whose commits still hold it.
func (p *PullRequest) LeaveQueueBeforeRebuild() {
	defer p.g.act()()
	group, queues := p.group(), p.Repository.queues
	queues[p.state.Base] = without(queues[p.state.Base], group)
	group.destroy(group.enqueuer, "dequeued")
}

// EnqueueAgain queues the pull request under the commit of a group that it had before,
// as GitHub does when neither it nor its base has changed.
func (p *PullRequest) EnqueueAgain(who *Account, groupHead string) {
	defer p.g.act()()
	repo, base, head := p.Repository, p.state.Base, p.Repository.objects.commits[groupHead]
	group := &mergeGroup{pull: p, enqueuer: who, parent: head.parents[0], head: head}
	group.branch = fmt.Sprintf("gh-readonly-queue/%s/pr-%d-%s", base, p.Number, group.parent.oid)
	repo.queues[base] = append(repo.queues[base], group)
	p.raise("enqueued", who, object{})
	repo.raise("merge_group", "checks_requested", who, object{"merge_group": group.json()})
}
