package sandbox

import (
	"cmp"
	"slices"
	"time"
)

// Conclusion is how a check run or commit status stands.
type Conclusion string

// The conclusions. Pending is a run that has not finished.
const (
	Pending        Conclusion = "pending"
	Success        Conclusion = "success"
	Failure        Conclusion = "failure"
	Neutral        Conclusion = "neutral"
	Skipped        Conclusion = "skipped"
	ActionRequired Conclusion = "action_required"
	Cancelled      Conclusion = "cancelled"
)

func (c Conclusion) passes() bool { return c == Success || c == Neutral || c == Skipped }

// CheckRun is a check run. The zero value stands for no run.
type CheckRun struct {
	ID          int64
	Repository  *Repository
	App         *App
	HeadSHA     string
	Name        string
	Conclusion  Conclusion
	Title       string
	Summary     string
	Text        string
	Annotations []Annotation
	DetailsURL  string
	ExternalID  string
	Started     time.Time
	Created     time.Time

	suite *checkSuite
}

// Annotation marks lines of a file.
type Annotation struct {
	Path        string `json:"path"`
	StartLine   int    `json:"start_line"`
	EndLine     int    `json:"end_line"`
	StartColumn int    `json:"start_column"`
	Level       string `json:"annotation_level"`
	Title       string `json:"title"`
	Message     string `json:"message"`
}

type checkSuite struct {
	id      int64
	repo    *Repository
	app     *App
	sha     string
	created time.Time
	updated time.Time
	// workflowRun is nil in an App's one ordinary suite.
	workflowRun *WorkflowRun
}

type commitStatus struct {
	id      int64
	context string
	state   Conclusion
	created time.Time
}

// ReportCI adds a check run by GitHub Actions to a commit, all in one suite. [Repository.Run] gives a workflow its own.
func (r *Repository) ReportCI(sha, name string, conclusion Conclusion) {
	r.ReportCheck(r.g.OtherApp(actionsSlug), sha, name, conclusion)
}

// ReportCheck adds a check run by any App. A later run of the same name replaces it.
func (r *Repository) ReportCheck(app *App, sha, name string, conclusion Conclusion) {
	defer r.g.act()()
	r.suite(app, r.mustResolve(sha).oid).add(&CheckRun{Name: name, Conclusion: conclusion})
}

// QueueSuite gives a commit an App's check suite with no runs in it, which stays queued.
func (r *Repository) QueueSuite(app *App, sha string) {
	defer r.g.act()()
	r.suite(app, r.mustResolve(sha).oid)
}

// SetStatus sets a commit status to Pending, Success or Failure.
func (r *Repository) SetStatus(who *Account, sha, context string, state Conclusion) {
	defer r.g.act()()
	sha = r.mustResolve(sha).oid
	status := &commitStatus{id: r.g.nextID(), context: context, state: state, created: r.g.now()}
	r.statuses[sha] = append(filter(r.statuses[sha], func(s *commitStatus) bool { return s.context != context }), status)
	r.raise("status", "", who, r.statusJSON(status).with(object{"sha": sha, "name": r.fullName(), "branches": []object{}}))
}

// Rerun presses Re-run on one of the App's check runs.
func (r *Repository) Rerun(who *Account, run CheckRun) {
	defer r.g.act()()
	r.raise("check_run", "rerequested", who, object{"check_run": run.json()})
}

// RerunAll presses "Re-run all checks" on the App's suite for a commit.
func (r *Repository) RerunAll(who *Account, sha string) {
	defer r.g.act()()
	r.raise("check_suite", "rerequested", who, object{"check_suite": r.suite(r.g.app, sha).json()})
}

// CheckRuns returns every check run the App under test ever wrote, in order.
func (g *GitHub) CheckRuns() []CheckRun {
	defer g.lock()()
	return each(g.checkRuns, func(run *CheckRun) CheckRun { return *run })
}

// CheckRuns returns the App's runs on one commit, in order.
func (r *Repository) CheckRuns(sha string) []CheckRun {
	defer r.g.lock()()
	return each(r.ownRuns(sha), func(run *CheckRun) CheckRun { return *run })
}

// Check returns the App's deciding run of that name on a commit, or the zero run.
func (r *Repository) Check(sha, name string) CheckRun {
	defer r.g.lock()()
	if run := find(r.g.latest(r.ownRuns(sha)), func(run *CheckRun) bool { return run.Name == name }); run != nil {
		return *run
	}
	return CheckRun{}
}

// Check returns the App's deciding run of that name on the head commit, or the zero run.
func (p *PullRequest) Check(name string) CheckRun { return p.Repository.Check(p.Head(), name) }

func (r *Repository) ownRuns(sha string) []*CheckRun {
	return filter(r.runs[sha], func(run *CheckRun) bool { return run.App == r.g.app })
}

// latest keeps the deciding run of each suite and name.
func (g *GitHub) latest(runs []*CheckRun) []*CheckRun {
	var latest []*CheckRun
	for _, run := range runs {
		i := slices.IndexFunc(latest, func(other *CheckRun) bool { return other.suite == run.suite && other.Name == run.Name })
		if i < 0 {
			latest = append(latest, run)
		} else if !g.quirks.LatestRunByStart || !run.Started.Before(latest[i].Started) {
			latest[i] = run
		}
	}
	return latest
}

func (s *checkSuite) add(run *CheckRun) {
	r := s.repo
	run.ID, run.Repository, run.App, run.HeadSHA, run.Created, run.suite = r.g.nextID(), r, s.app, s.sha, r.g.now(), s
	run.Started, s.updated = choose(run.Started.IsZero(), run.Created, run.Started), run.Created
	r.runs[s.sha] = append(r.runs[s.sha], run)
	if run.App == r.g.app {
		r.g.checkRuns = append(r.g.checkRuns, run)
	}
	if !r.sendsEvent("check_run") {
		return
	}
	rendered := run.json()
	r.raise("check_run", "created", run.App.Bot, object{"check_run": rendered})
	if run.Conclusion != Pending {
		r.raise("check_run", "completed", run.App.Bot, object{"check_run": rendered})
	}
	s.raiseIfCompleted()
}

func (s *checkSuite) raiseIfCompleted() {
	if status, _ := s.result(); status == "completed" {
		s.repo.raise("check_suite", "completed", s.app.Bot, object{"check_suite": s.json()})
	}
}

// suite returns an App's ordinary suite on a commit, opening it if need be.
func (r *Repository) suite(app *App, sha string) *checkSuite {
	if suite := find(r.suites[sha], func(suite *checkSuite) bool { return suite.app == app && suite.workflowRun == nil }); suite != nil {
		return suite
	}
	return r.addSuite(app, sha)
}

func (r *Repository) addSuite(app *App, sha string) *checkSuite {
	suite := &checkSuite{id: r.g.nextID(), repo: r, app: app, sha: sha, created: r.g.now(), updated: r.g.now()}
	r.suites[sha] = append(r.suites[sha], suite)
	return suite
}

// requestSuite does what GitHub does for a pushed commit: it opens a suite for the App.
func (r *Repository) requestSuite(who *Account, head *commit) {
	if r.owner.installation.covers(r) && len(r.suites[head.oid]) == 0 {
		r.raise("check_suite", "requested", who, object{"check_suite": r.suite(r.g.app, head.oid).json()})
	}
}

func (s *checkSuite) runs() []*CheckRun {
	return filter(s.repo.g.latest(s.repo.runs[s.sha]), func(run *CheckRun) bool { return run.suite == s })
}

func (s *checkSuite) result() (status string, conclusion Conclusion) {
	runs, w := s.runs(), cmp.Or(s.workflowRun, &WorkflowRun{})
	switch failed := find(runs, func(run *CheckRun) bool { return !run.Conclusion.passes() }); {
	case w.workflow.NeedsMaintainer:
		return "completed", ActionRequired
	case w.cancelled:
		return "completed", Cancelled
	case len(runs) == 0:
		return "queued", ""
	case len(w.ended) < len(w.workflow.Jobs) || slices.ContainsFunc(runs, func(run *CheckRun) bool { return run.Conclusion == Pending }):
		return "in_progress", ""
	case failed != nil:
		return "completed", failed.Conclusion
	default:
		return "completed", Success
	}
}
