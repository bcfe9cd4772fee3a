package reconcile

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
)

// saver is the transaction that ends an evaluation.
type saver struct {
	*evaluation

	tx     *store.Tx
	at     time.Time
	outbox []store.Outgoing
	out    checks.Result
}

// evaluate runs Evaluate on what other pull requests cannot change until the
// transaction ends, and stores the result unless it wants more facts.
func (c *saver) evaluate(ctx context.Context) error {
	if err := c.lockHistory(ctx); err != nil {
		return err
	}
	if err := c.evaluateWithReadings(ctx); err != nil || !c.out.Wanted.None() {
		return err
	}
	c.result.Due = earliest(c.result.Due, c.out.NextLook)
	// The ledger's lock is shared by every repository, so it is taken late.
	for _, step := range []func(context.Context) error{c.saveReads, c.saveDecisions, c.saveAnswers, c.saveMessages, c.saveVerdict} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *saver) lockHistory(ctx context.Context) error {
	repo, err := c.tx.LockRepository(ctx, c.repo.ID)
	if err != nil {
		return err
	}
	c.repo, c.at = repo, c.now()
	if repo.IDYear > c.at.Year() && repo.NumberedAt.Sub(c.at) < numberingMargin {
		c.at = repo.NumberedAt // another replica's clock is already in the new year
	}
	if _, err := c.tx.CheckLease(ctx, c.lease); err != nil {
		return err
	}
	h, pull := &c.history, c.snapshot.Pull
	h.LastNumber, h.Covered, h.Posts = c.lastNumber(c.at.Year()), map[decision.AnswerKey][]int{}, map[notice.Marker]pr.Post{}
	if h.Answers, err = c.tx.Answers(ctx, store.PullSummary{PullID: c.id, Head: pull.Head, EvaluatedAt: c.at}, pull.Author); err != nil {
		return err
	}
	for _, a := range h.Answers {
		if a.Scope == nil {
			continue
		}
		if h.Covered[a.Key], err = c.tx.Uses(ctx, c.repo.ID, a.Key); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(c.snapshot.Contracts.Assessments, func(t plan.Assessment) bool { return t.Contract.Strikes != policy.Strikes{} }) {
		if h.OtherConduct, err = c.tx.Record(ctx, c.id, pull.Author); err != nil {
			return err
		}
	}
	c.outbox, err = c.tx.Outbox(ctx, c.id)
	for _, outgoing := range c.outbox {
		h.Posts[notice.Marker(outgoing.Name)] = outgoing.Post
	}
	return err
}

// saveReads keeps what need not be read again.
func (c *saver) saveReads(ctx context.Context) error {
	for _, push := range c.foundPushes {
		if err := c.tx.AddPush(ctx, c.id, push, c.at); err != nil {
			return err
		}
	}
	if c.stored.Queued && !c.snapshot.Queued {
		if err := c.tx.SetQueued(ctx, c.id, false); err != nil {
			return err
		}
	}
	if !c.analysed {
		return nil
	}
	return c.tx.SaveAnalysis(ctx, c.id, c.analysis, c.at)
}

func (c *saver) saveDecisions(ctx context.Context) error {
	for i, d := range c.out.History.Decisions {
		save := c.tx.AddDecision
		if i < len(c.history.Decisions) {
			// Slack's message also shows that a live decision's pull request has closed.
			if reflect.DeepEqual(d, c.history.Decisions[i]) && (d.Ended != "" || c.stored.State == c.snapshot.Pull.State) {
				continue
			}
			save = c.tx.UpdateDecision
		}
		if err := save(ctx, c.repo.ID, d); err != nil {
			return err
		}
		if err := c.tellSlack(ctx, d); err != nil {
			return err
		}
	}
	if last := c.out.History.LastNumber; last > c.repo.IDNumber || c.repo.IDYear != c.at.Year() {
		return c.tx.SetCounter(ctx, c.repo.ID, c.at.Year(), last, c.at)
	}
	return nil
}

func (c *saver) tellSlack(ctx context.Context, d decision.Decision) error {
	channel := c.snapshot.Contracts.Contract().SlackChannel
	if channel == "" {
		return nil
	}
	return c.tx.Wake(ctx, c.cause(), store.Key{Kind: store.KindSlack, Repository: c.repo.ID, Subject: string(d.ID) + " " + channel})
}

// saveAnswers stores those that changed, and wakes the other pull requests they bear on.
func (c *saver) saveAnswers(ctx context.Context) error {
	for i, a := range c.out.History.Answers {
		if i < len(c.history.Answers) && a == c.history.Answers[i] {
			continue
		}
		if err := c.tx.SaveAnswer(ctx, c.repo.ID, a); err != nil {
			return err
		}
		var others []store.Key
		// An approval can lift a Request changes, which holds for every pull request on the commit.
		if a.Verb != command.Approve || slices.ContainsFunc(c.out.History.Answers, decision.Answer.RequestsChanges) {
			var err error
			if others, err = c.tx.OpenOnCommit(ctx, c.repo.ID, a.Head); err != nil {
				return err
			}
		}
		for _, number := range append(slices.Clone(c.history.Covered[a.Key]), a.Pull) {
			others = append(others, store.PullID{Repository: c.repo.ID, Number: number}.Key(store.KindPull))
		}
		others = slices.DeleteFunc(others, func(key store.Key) bool { return key == c.lease.Key })
		if err := c.tx.Wake(ctx, c.cause(), others...); err != nil {
			return err
		}
	}
	return nil
}

func (c *saver) saveVerdict(ctx context.Context) (err error) {
	pull, check := c.pull(), c.check()
	if err := c.wakeChecks(ctx, c.tx, pull.PullSummary); err != nil {
		return err
	}
	if len(c.out.Events) > 0 {
		if pull.Last.Ledger, err = ledger.Append(ctx, c.tx.SQL, c.entries(pull)); err != nil {
			return err
		}
		zerolog.Ctx(ctx).Info().Str("commit", string(pull.Head)).Str("outcome", string(pull.Outcome)).Msg("judged")
	}
	return c.tx.SavePull(ctx, pull, store.Output{Check: check, Ledger: pull.Last.Ledger, RestsOn: c.out.RestsOn})
}

// check is zero for a pull request that is not open.
func (c *saver) check() templates.CheckOutput {
	pull, v := c.snapshot.Pull, c.out.Verdict
	if pull.State != pr.Open {
		return templates.CheckOutput{}
	}
	check := templates.Check(v, c.links(c.repo))
	if isUngated(v.Check) {
		check.Summary += "\n\n" + templates.Ungated(v.Language, pull.Base, v.Check).Summary
	}
	return check
}

// pull is the pull request as this evaluation leaves it.
func (c *saver) pull() store.Pull {
	s, v := c.snapshot, c.out.Verdict
	pull := store.Pull{
		PullSummary: store.PullSummary{
			PullID: c.id, State: s.Pull.State, Head: s.Pull.Head, Base: s.Pull.Base, BaseTip: c.read.BaseTip,
			FirstCommits: roots(s.Diff.Commits), Check: v.Check, Outcome: v.Outcome, EvaluatedAt: c.at,
			Rules: c.rules(), Revisit: c.worthRevisiting(),
		},
		Judged: c.lease.Generation, Title: policy.Redact(s.Pull.Title), Author: s.Pull.Author,
		WatchesCI: c.out.WatchesCI, Rights: c.rights(),
		Last: store.LastEvaluation{
			Memory: c.out.History.Memory, Language: v.Language, UpdatedAt: s.Pull.UpdatedAt, Digest: store.DigestPull(s.Pull, c.read.OwnBase),
			Idle: s.Idle || v.Preview != "", Webhooks: c.stored.Webhooks, Ledger: c.stored.Last.Ledger, WatchedLabels: s.Contracts.Labels(), Contracts: c.judgedUnder(),
			MergeBase: s.Diff.MergeBase,
		},
	}
	if s.Pull.State != pr.Open {
		pull.BaseTip = "" // the diff was not read against it
	}
	// More may yet happen within the second that it was last updated in.
	if c.began.Add(c.github.ClockAhead()).Sub(s.Pull.UpdatedAt).Abs() > maybeBehind {
		pull.ActivityDigest = digestActivity(s.Pull.Head, c.read.OwnBase, s.Pull.UpdatedAt)
	}
	return pull
}

func (c *saver) rules() store.Rules {
	s := c.snapshot
	rules := store.Rules{
		Files: digestFiles(c.read.Governance, s.Pull.Base, s.DefaultBranch), Contracts: c.contracts.digest, Owners: digestOwners(s.Codeowners, c.analysis),
	}
	if s.Pull.Base != s.DefaultBranch {
		rules.OwnersTip = c.read.BaseTip
	}
	return rules
}

// rights names the teams and users that the verdict depends on.
func (c *saver) rights() *store.Rights {
	if !c.out.WatchesRights {
		return nil
	}
	facts, consulted := c.snapshot.Facts, c.out.Consulted
	rights := &store.Rights{
		Teams: consulted.Teams, Users: consulted.Access, Author: c.snapshot.Pull.Author.Handle().Key(),
		Anyone: consulted.Writers || slices.ContainsFunc(c.out.History.Answers, func(a decision.Answer) bool { return a.SelfApproved }),
	}
	for _, membership := range consulted.Memberships {
		rights.Teams, rights.Users = append(rights.Teams, membership.Team), append(rights.Users, membership.User)
	}
	rights.Lacking = slices.DeleteFunc(slices.Clone(rights.Users), func(user policy.Owner) bool { return facts.Access[user] >= pr.Write })
	return rights
}

// judgedUnder returns the blob ids of the contracts that judged the pull request while it was open.
// By the time it has merged, those in force may be the ones that it brought.
func (c *saver) judgedUnder() []string {
	switch {
	case c.snapshot.Pull.State == pr.Open:
		return blobsOf(c.snapshot.Contracts.Assessments)
	case c.stored.Last.Contracts != nil:
		return c.stored.Last.Contracts
	default:
		return blobsOf(c.analysis.Assessments)
	}
}

// worthRevisiting reports whether something that no survey shows could matter:
// an approver's rights, CI, a renamed label, a stack's base, or comments on a closed pull request.
func (c *saver) worthRevisiting() bool {
	v := c.out.Verdict
	if c.snapshot.Pull.State == pr.Open {
		approved := v.Outcome.Passes() || slices.ContainsFunc(c.out.History.Answers, func(a decision.Answer) bool {
			return a.Verb == command.Approve && !a.Withdrawn && a.Head == c.snapshot.Pull.Head
		})
		return c.out.WatchesCI || (v.Outcome.Passes() && len(c.snapshot.Contracts.Labels()) > 0) || (approved && c.out.WatchesRights) || c.snapshot.Pull.Base != c.read.OwnBase
	}
	return slices.ContainsFunc(v.Decisions, func(d decision.Decision) bool { return d.Kind == plan.KindReview && d.Status == decision.StatusWaiting }) ||
		slices.ContainsFunc(c.out.History.Answers, func(a decision.Answer) bool {
			return a.Pull == c.id.Number && a.Scope != nil && !a.Withdrawn && a.Scope.Until.After(c.at)
		})
}

func (c *saver) entries(pull store.Pull) []ledger.Entry {
	entries := make([]ledger.Entry, len(c.out.Events))
	for i, event := range c.out.Events {
		entries[i] = ledger.Entry{
			At: c.at, RepositoryID: c.repo.ID, Repository: c.repo.FullName(), Pull: pull.Number,
			Title: pull.Title, Author: pull.Author, Base: pull.Base, Contracts: pull.Last.Contracts, Event: event,
		}
		if (event.Kind == decision.EventMerged || event.Kind == decision.EventBypassed) && !c.read.MergedAt.IsZero() {
			entries[i].At, entries[i].RecordedAt = c.read.MergedAt, c.at
		}
	}
	return entries
}

// cause passes the webhook that woke this evaluation on to the work it calls for.
func (e *evaluation) cause() store.Cause {
	if e.Now().Sub(e.lease.At) > pr.ReadsCatchUp && e.lease.Generation == e.stored.Judged {
		return store.Cause{At: e.Now(), Priority: e.lease.Priority} // a timer woke it
	}
	return e.lease.Cause
}

// wakeChecks calls for publishing every check that the pull request bears on or has just left.
func (e *evaluation) wakeChecks(ctx context.Context, tx *store.Tx, now store.PullSummary) error {
	groups, err := tx.Groups(ctx, e.repo.ID)
	if err != nil {
		return err
	}
	var keys []store.Key
	add := func(head pr.SHA, name plan.CheckName) {
		if key := (store.CheckID{Repository: e.repo.ID, Head: head, Name: name}).Key(); head != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	// After a retarget the green left behind is on the same commit, and goes first.
	if e.stored.Head == now.Head {
		add(e.stored.Head, e.stored.Check)
	}
	add(now.Head, now.Check)
	add(e.stored.Head, e.stored.Check)
	for _, group := range groups {
		if slices.ContainsFunc(group.Members, func(m store.Member) bool { return m.Pull == e.id.Number }) {
			add(group.Head, now.Check)
		}
	}
	return tx.Wake(ctx, e.cause(), keys...)
}
