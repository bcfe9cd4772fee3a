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
	"github.com/approval-gate/approval-gate/checks/verdict"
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
func (s *saver) evaluate(ctx context.Context) error {
	if err := s.lockHistory(ctx); err != nil {
		return err
	}
	if err := s.evaluateWithReadings(ctx); err != nil || !s.out.Wanted.None() {
		return err
	}
	s.repeatBy(s.out.NextLook)
	for _, step := range []func(context.Context) error{s.saveReads, s.saveDecisions, s.saveAnswers, s.saveMessages, s.saveVerdict} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *saver) lockHistory(ctx context.Context) error {
	repo, err := s.tx.LockRepository(ctx, s.repo.ID)
	if err != nil {
		return err
	}
	s.repo, s.at = repo, s.now()
	if repo.IDYear > s.at.Year() && repo.NumberedAt.Sub(s.at) < numberingMargin {
		s.at = repo.NumberedAt // another replica's clock is already in the new year
	}
	if _, err := s.tx.CheckLease(ctx, s.lease); err != nil {
		return err
	}
	h, pull := &s.history, s.snapshot.Pull
	h.LastNumber, h.Covered, h.Posts = s.lastNumber(s.at.Year()), map[decision.AnswerKey][]int{}, map[notice.Marker]pr.Post{}
	if h.Answers, err = s.tx.Answers(ctx, store.PullSummary{PullID: s.id, Head: pull.Head, EvaluatedAt: s.at}, pull.Author); err != nil {
		return err
	}
	for _, a := range h.Answers {
		if a.Scope == nil {
			continue
		}
		if h.Covered[a.Key], err = s.tx.Uses(ctx, s.repo.ID, a.Key); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(s.snapshot.Contracts.Assessments, func(t plan.Assessment) bool { return t.Contract.Strikes != policy.Strikes{} }) {
		if h.OtherConduct, err = s.tx.Record(ctx, s.id, pull.Author); err != nil {
			return err
		}
	}
	s.outbox, err = s.tx.Outbox(ctx, s.id)
	for _, outgoing := range s.outbox {
		h.Posts[notice.Marker(outgoing.Name)] = outgoing.Post
	}
	return err
}

// saveReads keeps what need not be read again.
func (s *saver) saveReads(ctx context.Context) error {
	for _, push := range s.foundPushes {
		if err := s.tx.AddPush(ctx, s.id, push, s.at); err != nil {
			return err
		}
	}
	if s.stored.Queued && !s.snapshot.Queued {
		if err := s.tx.SetQueued(ctx, s.id, false); err != nil {
			return err
		}
	}
	if !s.analysed {
		return nil
	}
	return s.tx.SaveAnalysis(ctx, s.id, s.analysis, s.at)
}

func (s *saver) saveDecisions(ctx context.Context) error {
	for i, d := range s.out.History.Decisions {
		save := s.tx.AddDecision
		if i < len(s.history.Decisions) {
			// Slack's message also shows that a live decision's pull request has closed.
			if reflect.DeepEqual(d, s.history.Decisions[i]) && (d.Ended != "" || s.stored.State == s.snapshot.Pull.State) {
				continue
			}
			save = s.tx.UpdateDecision
		}
		if err := save(ctx, s.repo.ID, d); err != nil {
			return err
		}
		if err := s.tellSlack(ctx, d); err != nil {
			return err
		}
	}
	if last := s.out.History.LastNumber; last > s.repo.IDNumber || s.repo.IDYear != s.at.Year() {
		return s.tx.SetCounter(ctx, s.repo.ID, s.at.Year(), last, s.at)
	}
	return nil
}

func (s *saver) tellSlack(ctx context.Context, d decision.Decision) error {
	channel := s.snapshot.Contracts.Contract().SlackChannel
	if channel == "" {
		return nil
	}
	return s.tx.Wake(ctx, s.cause(), store.Key{Kind: store.KindSlack, Repository: s.repo.ID, Subject: string(d.ID) + " " + channel})
}

// saveAnswers stores those that changed, and wakes the other pull requests they bear on.
func (s *saver) saveAnswers(ctx context.Context) error {
	for i, a := range s.out.History.Answers {
		if i < len(s.history.Answers) && a == s.history.Answers[i] {
			continue
		}
		if err := s.tx.SaveAnswer(ctx, s.repo.ID, a); err != nil {
			return err
		}
		var others []store.Key
		// An approval can lift a Request changes, which holds for every pull request on the commit.
		if a.Verb != command.Approve || slices.ContainsFunc(s.out.History.Answers, decision.Answer.RequestsChanges) {
			var err error
			if others, err = s.tx.OpenOnCommit(ctx, s.repo.ID, a.Head); err != nil {
				return err
			}
		}
		for _, number := range append(slices.Clone(s.history.Covered[a.Key]), a.Pull) {
			others = append(others, s.pullID(number).Key(store.KindPull))
		}
		others = slices.DeleteFunc(others, func(key store.Key) bool { return key == s.lease.Key })
		if err := s.tx.Wake(ctx, s.cause(), others...); err != nil {
			return err
		}
	}
	return nil
}

func (s *saver) saveVerdict(ctx context.Context) (err error) {
	pull, check := s.pull(), s.check()
	if err := s.repeatUnsureGreen(ctx, pull.PullSummary); err != nil {
		return err
	}
	if err := s.wakeChecks(ctx, s.tx, pull.PullSummary); err != nil {
		return err
	}
	if len(s.out.Events) > 0 {
		// The ledger's lock is shared by every repository, so it is taken late.
		if _, err := s.tx.FlushJobs(ctx); err != nil {
			return err
		}
		if pull.Last.Ledger, err = ledger.Append(ctx, s.tx.SQL, s.entries(pull)); err != nil {
			return err
		}
		zerolog.Ctx(ctx).Info().Str("commit", string(pull.Head)).Str("outcome", string(pull.Outcome)).Msg("judged")
	}
	return s.tx.SavePull(ctx, pull, store.Output{Check: check, Ledger: pull.Last.Ledger, RestsOn: s.out.RestsOn})
}

// check is zero for a pull request that is not open.
func (s *saver) check() verdict.Output {
	pull, v := s.snapshot.Pull, s.out.Verdict
	if pull.State != pr.Open {
		return verdict.Output{}
	}
	check := templates.Check(v, s.links())
	if isUngated(v.Check) {
		check.Summary += "\n\n" + templates.Ungated(v.Language, pull.Base, v.Check).Summary
	}
	return check
}

// pull is the pull request as this evaluation leaves it.
func (s *saver) pull() store.Pull {
	snapshot, v := s.snapshot, s.out.Verdict
	pull := store.Pull{
		PullSummary: store.PullSummary{
			PullID: s.id, State: snapshot.Pull.State, Head: snapshot.Pull.Head, Base: snapshot.Pull.Base, BaseTip: s.read.BaseTip,
			FirstCommits: firstCommits(snapshot.Diff.Commits), Check: v.Check, Outcome: v.Outcome, EvaluatedAt: s.at,
			Rules: s.rules(), Revisit: s.worthRevisiting(),
		},
		Judged: s.lease.Generation, Title: policy.Redact(snapshot.Pull.Title), Author: snapshot.Pull.Author,
		WatchesCI: s.out.WatchesCI, Rights: s.rights(),
		Last: store.LastEvaluation{
			Memory: s.out.History.Memory, Language: v.Language, UpdatedAt: snapshot.Pull.UpdatedAt, Digest: store.DigestPull(snapshot.Pull, s.read.OwnBase),
			Idle: snapshot.Idle || v.Preview != "", Webhooks: s.stored.Webhooks, Ledger: s.stored.Last.Ledger, WatchedLabels: snapshot.Contracts.Labels(), Contracts: s.judgedUnder(),
			MergeBase: snapshot.Diff.MergeBase,
		},
	}
	if snapshot.Pull.State != pr.Open {
		pull.BaseTip = "" // the diff was not read against it
	}
	// More may yet happen within the second that it was last updated in.
	if s.began.Add(s.github.ClockAhead()).Sub(snapshot.Pull.UpdatedAt).Abs() > maybeBehind {
		pull.ActivityDigest = digestActivity(snapshot.Pull.Head, s.read.OwnBase, snapshot.Pull.UpdatedAt)
	}
	return pull
}

func (s *saver) rules() store.Rules {
	snapshot := s.snapshot
	rules := store.Rules{
		Files: digestFiles(s.read.Governance, snapshot.Pull.Base, snapshot.DefaultBranch), Contracts: s.contracts.digest, Owners: digestOwners(snapshot.Codeowners, s.analysis),
	}
	if snapshot.Pull.Base != snapshot.DefaultBranch {
		rules.OwnersTip = s.read.BaseTip
	}
	return rules
}

// rights names the teams and users that the verdict depends on.
func (s *saver) rights() *store.Rights {
	if !s.out.WatchesRights {
		return nil
	}
	facts, consulted := s.snapshot.Facts, s.out.Consulted
	rights := &store.Rights{
		Teams: consulted.Teams, Users: consulted.Access, Author: s.snapshot.Pull.Author.Handle().Key(),
		Anyone: consulted.Writers || slices.ContainsFunc(s.out.History.Answers, func(a decision.Answer) bool { return a.SelfApproved }),
	}
	for _, membership := range consulted.Memberships {
		rights.Teams, rights.Users = append(rights.Teams, membership.Team), append(rights.Users, membership.User)
	}
	rights.Lacking = slices.DeleteFunc(slices.Clone(rights.Users), func(user policy.Owner) bool { return facts.Access[user] >= pr.Write })
	return rights
}

// judgedUnder returns the blob ids of the contracts that judged the pull request while it was open.
// By the time it has merged, those in force may be the ones that it brought.
func (s *saver) judgedUnder() []string {
	switch {
	case s.snapshot.Pull.State == pr.Open:
		return blobsOf(s.snapshot.Contracts.Assessments)
	case s.stored.Last.Contracts != nil:
		return s.stored.Last.Contracts
	default:
		return blobsOf(s.analysis.Assessments)
	}
}

// worthRevisiting reports whether something that no survey shows could matter:
// an approver's rights, CI, a renamed label, a stack's base, or comments on a closed pull request.
func (s *saver) worthRevisiting() bool {
	v := s.out.Verdict
	if s.snapshot.Pull.State == pr.Open {
		approved := v.Outcome.Passes() || slices.ContainsFunc(s.out.History.Answers, func(a decision.Answer) bool {
			return a.Verb == command.Approve && !a.Withdrawn && a.Head == s.snapshot.Pull.Head
		})
		return s.out.WatchesCI || (v.Outcome.Passes() && len(s.snapshot.Contracts.Labels()) > 0) || (approved && s.out.WatchesRights) || s.snapshot.Pull.Base != s.read.OwnBase
	}
	return slices.ContainsFunc(v.Decisions, func(d decision.Decision) bool { return d.Kind == plan.KindReview && d.Status == decision.StatusWaiting }) ||
		slices.ContainsFunc(s.out.History.Answers, func(a decision.Answer) bool {
			return a.Pull == s.id.Number && a.Scope != nil && !a.Withdrawn && a.Scope.Until.After(s.at)
		})
}

func (s *saver) entries(pull store.Pull) []ledger.Entry {
	entries := make([]ledger.Entry, len(s.out.Events))
	for i, event := range s.out.Events {
		entries[i] = ledger.Entry{
			At: s.at, RepositoryID: s.repo.ID, Repository: s.repo.FullName(), Pull: pull.Number,
			Title: pull.Title, Author: pull.Author, Base: pull.Base, Contracts: pull.Last.Contracts, Event: event,
		}
		if (event.Kind == decision.EventMerged || event.Kind == decision.EventBypassed) && !s.read.MergedAt.IsZero() {
			entries[i].At, entries[i].RecordedAt = s.read.MergedAt, s.at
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
		if head != "" {
			keys = append(keys, store.CheckID{Repository: e.repo.ID, Head: head, Name: name}.Key())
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
	return tx.Wake(ctx, e.cause(), pr.Distinct(keys)...)
}
