package sandbox

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// Proposal describes a pull request to open. Every field may be left out.
type Proposal struct {
	Title     string
	Body      string
	Base      string      // the default branch if empty
	Branch    string      // created from the base unless it exists
	Fork      *Repository // where the branch lives, if not in the repository itself
	Draft     bool
	Assignees []*Account
}

// PullRequest is a pull request.
type PullRequest struct {
	ID         int64
	Number     int
	Repository *Repository
	Author     *Account
	Branch     string

	g       *GitHub
	source  *Repository
	created time.Time
	state   PullState
	stale   *PullState // what the API answers while it lags
}

// PullState is a pull request at one moment. Its lists are never changed in place.
type PullState struct {
	Title     string
	Body      string
	Base      string
	Open      bool
	Draft     bool
	MergedBy  *Account // nil unless merged
	Assignees []*Account
	Labels    []string
	// ReviewRequests are the people and teams asked to review, as "@login" and "@org/team", in the order asked. Asking twice lists them twice.
	ReviewRequests []string

	head        *commit
	baseAtPush  *commit // base.sha: the base's tip at the last push, not now
	mergeCommit *commit
	stackBottom *PullRequest // the lowest of its native stack, which may be itself
	stackedOver int          // how many of that stack are below it
	updated     time.Time
	closed      time.Time
	comments    []*Comment // of every kind, oldest first
}

// Open opens a pull request, after pushing the edits as one commit. An existing branch needs none.
func (r *Repository) Open(author *Account, proposal Proposal, edits ...Edit) *PullRequest {
	defer r.g.act()()
	pull := &PullRequest{
		ID: r.g.nextID(), Number: len(r.pulls) + 1, Repository: r, Author: author,
		g: r.g, source: cmp.Or(proposal.Fork, r), created: r.g.now(),
	}
	pull.Branch = cmp.Or(proposal.Branch, "change-"+strconv.Itoa(pull.Number))
	base := cmp.Or(proposal.Base, r.defaultBranch)
	head := pull.source.branches[pull.Branch]
	if head == nil || len(edits) > 0 {
		head = pull.source.commit(author, []*commit{cmp.Or(head, r.mustResolve(base))}, edits)
		pull.source.move(author, pull.Branch, head, "push")
	}
	pull.state = PullState{
		Title: cmp.Or(proposal.Title, "Change "+strconv.Itoa(pull.Number)), Body: proposal.Body, Base: base, Open: true,
		Draft: proposal.Draft, Assignees: slices.Clone(proposal.Assignees), head: head, baseAtPush: r.mustResolve(base),
	}
	r.pulls = append(r.pulls, pull)
	pull.source.outgoing = append(pull.source.outgoing, pull)
	pull.raise("opened", author, object{})
	return pull
}

// PullRequests returns all the repository's pull requests, oldest first.
func (r *Repository) PullRequests() []*PullRequest {
	defer r.g.lock()()
	return slices.Clone(r.pulls)
}

func (r *Repository) findPull(number string) *PullRequest {
	if n, err := strconv.Atoi(number); err == nil && n >= 1 && n <= len(r.pulls) {
		return r.pulls[n-1]
	}
	return nil
}

// State returns the pull request as it is now.
func (p *PullRequest) State() PullState {
	defer p.g.lock()()
	return p.state
}

// Head returns the id of the head commit.
func (p *PullRequest) Head() string { return p.State().head.oid }

// Files returns the pull request's whole diff.
func (p *PullRequest) Files() []FileChange {
	defer p.g.lock()()
	return slices.Clone(p.files(&p.state))
}

// Lag freezes what the API says about the pull request and which comments it has,
// until catchUp is called. Webhooks still tell the truth.
func (p *PullRequest) Lag() (catchUp func()) {
	defer p.g.lock()()
	frozen := p.state
	p.stale = &frozen
	return func() {
		defer p.g.act()()
		p.stale = nil
	}
}

func (p *PullRequest) visible() *PullState { return cmp.Or(p.stale, &p.state) }

// diffBase returns the commit the diff is measured against: the base's tip, while the pull request is open.
func (p *PullRequest) diffBase(state *PullState) *commit {
	if tip := p.Repository.branches[state.Base]; state.Open && tip != nil {
		return tip
	}
	return state.baseAtPush
}

func (p *PullRequest) files(state *PullState) []FileChange {
	return p.Repository.diff(p.diffBase(state), state.head)
}

func (p *PullRequest) changedFiles(state *PullState) int {
	count := len(p.files(state))
	return choose(p.g.quirks.ChangedFilesCapped, min(count, pullFileLimit), count)
}

// Push adds a commit to the pull request's branch and returns its id.
func (p *PullRequest) Push(who *Account, edits ...Edit) string {
	return p.source.Push(who, p.Branch, edits...)
}

// ForcePush moves the pull request's branch to an existing commit.
func (p *PullRequest) ForcePush(who *Account, sha string) { p.source.SetBranch(who, p.Branch, sha) }

// Rebase force-pushes the whole change, and any further edits, as one commit on the base's tip.
func (p *PullRequest) Rebase(who *Account, edits ...Edit) error {
	defer p.g.act()()
	base := p.diffBase(&p.state)
	combined, err := p.source.combine(base, p.state.head)
	if err != nil {
		return err
	}
	p.updateHead(who, p.source.commit(who, []*commit{base}, append([]Edit{combined, AuthoredBy(p.state.head.author)}, edits...)))
	return nil
}

// UpdateBranch merges the base into the branch. Edits are slipped into the merge commit.
func (p *PullRequest) UpdateBranch(who *Account, edits ...Edit) error {
	defer p.g.act()()
	merge, err := p.source.mergeCommit(who, p.state.head, p.diffBase(&p.state), "Merge branch '"+p.state.Base+"' into "+p.Branch, edits...)
	if err != nil {
		return err
	}
	p.updateHead(who, merge)
	return nil
}

// updateHead moves the branch and, as GitHub has been seen to, the approving reviews with it.
func (p *PullRequest) updateHead(who *Account, head *commit) {
	for _, review := range p.state.comments {
		if review.verdict == Approve && review.commit == p.state.head && !p.g.quirks.ReviewsKeepCommit {
			review.commit = head
		}
	}
	p.source.move(who, p.Branch, head, "push")
}

func (p *PullRequest) synchronize(who *Account, head *commit) {
	before := p.state.head
	p.dequeue(who)
	p.state.head, p.state.baseAtPush = head, p.diffBase(&p.state)
	p.raise("synchronize", who, object{"before": before.oid, "after": head.oid})
}

// EditBody replaces the description.
func (p *PullRequest) EditBody(who *Account, body string) { p.edit(who, "body", &p.state.Body, body) }

// EditTitle replaces the title.
func (p *PullRequest) EditTitle(who *Account, title string) {
	p.edit(who, "title", &p.state.Title, title)
}

func (p *PullRequest) edit(who *Account, name string, field *string, text string) {
	defer p.g.act()()
	changes := object{name: object{"from": *field}}
	*field = text
	p.raise("edited", who, object{"changes": changes})
}

// Retarget changes the base branch. The head stays.
func (p *PullRequest) Retarget(who *Account, base string) {
	defer p.g.act()()
	p.dequeue(who)
	changes := object{"base": object{"ref": object{"from": p.state.Base}, "sha": object{"from": p.state.baseAtPush.oid}}}
	p.state.Base, p.state.baseAtPush, p.state.stackBottom, p.state.stackedOver = base, p.Repository.mustResolve(base), nil, 0
	p.raise("edited", who, object{"changes": changes})
}

// StackOn puts the pull request in a native stack above another, whose branch should be its base.
func (p *PullRequest) StackOn(who *Account, below *PullRequest) {
	defer p.g.act()()
	bottom := cmp.Or(below.state.stackBottom, below)
	p.state.stackBottom, below.state.stackBottom, p.state.stackedOver = bottom, bottom, below.state.stackedOver+1
	p.raise("stacked", who, object{})
}

// SetDraft converts the pull request to a draft, or marks it ready for review.
func (p *PullRequest) SetDraft(who *Account, draft bool) {
	defer p.g.act()()
	p.state.Draft = draft
	p.raise(choose(draft, "converted_to_draft", "ready_for_review"), who, object{})
}

// Assign adds an assignee.
func (p *PullRequest) Assign(who, assignee *Account) {
	defer p.g.act()()
	p.state.Assignees = append(without(p.state.Assignees, assignee), assignee)
	p.raise("assigned", who, object{"assignee": assignee.json()})
}

// Unassign removes an assignee.
func (p *PullRequest) Unassign(who, assignee *Account) {
	defer p.g.act()()
	p.state.Assignees = without(p.state.Assignees, assignee)
	p.raise("unassigned", who, object{"assignee": assignee.json()})
}

// SetLabel adds or removes a label.
func (p *PullRequest) SetLabel(who *Account, name string, present bool) {
	defer p.g.act()()
	p.setLabel(who, name, present)
}

func (p *PullRequest) setLabel(who *Account, name string, present bool) {
	if slices.Contains(p.state.Labels, name) == present {
		return
	}
	p.state.Labels = without(p.state.Labels, name)
	if present {
		p.state.Labels, p.Repository.labels = append(p.state.Labels, name), append(without(p.Repository.labels, name), name)
	}
	p.raise(choose(present, "labeled", "unlabeled"), who, object{"label": p.Repository.labelJSON(name)})
}

// Close closes the pull request without merging it.
func (p *PullRequest) Close(who *Account) {
	defer p.g.act()()
	p.close(who)
}

func (p *PullRequest) close(who *Account) {
	p.dequeue(who)
	p.state.baseAtPush = p.diffBase(&p.state)
	p.state.Open, p.state.closed = false, p.g.now()
	p.raise("closed", who, object{})
}

// Reopen opens the pull request again, at whatever its branch holds now.
func (p *PullRequest) Reopen(who *Account) {
	defer p.g.act()()
	p.state.Open, p.state.closed, p.state.head = true, time.Time{}, p.source.mustResolve(p.Branch)
	p.raise("reopened", who, object{})
}

func (p *PullRequest) raise(action string, who *Account, payload object) {
	p.state.updated = p.g.now()
	if p.Repository.sendsEvent("pull_request") {
		payload["number"], payload["pull_request"] = p.Number, p.json(&p.state)
		p.Repository.raise("pull_request", action, who, payload)
	}
}
