package sandbox

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
)

const actionsSlug = "github-actions"

// Workflow is a workflow of GitHub Actions.
type Workflow struct {
	Name string
	On   string // the event; pull_request if empty
	// Jobs maps each job's name to the jobs that it needs.
	Jobs map[string][]string
	// NeedsMaintainer holds the run until [WorkflowRun.Approve], as for a first-time contributor.
	NeedsMaintainer bool
}

// WorkflowRun is one run of a workflow. It has a check suite of its own.
type WorkflowRun struct {
	workflow Workflow
	suite    *checkSuite
	// ended holds the jobs that have ended in the present attempt.
	ended     map[string]Conclusion
	cancelled bool
}

// Run starts a workflow on a commit. It returns nil if "[skip ci]" in the commit's message stops it.
func (r *Repository) Run(workflow Workflow, sha string) *WorkflowRun {
	defer r.g.act()()
	head := r.mustResolve(sha)
	workflow.On = cmp.Or(workflow.On, "pull_request")
	if strings.Contains(head.message, "[skip ci]") && (workflow.On == "push" || workflow.On == "pull_request") {
		return nil
	}
	run := &WorkflowRun{workflow: workflow, suite: r.addSuite(r.g.otherApp(actionsSlug), head.oid), ended: map[string]Conclusion{}}
	run.suite.workflowRun = run
	if workflow.NeedsMaintainer {
		run.suite.raiseIfCompleted()
	} else {
		run.startJobs("")
	}
	return run
}

// Approve lets a run start that waited for a maintainer.
func (w *WorkflowRun) Approve() {
	defer w.suite.repo.g.act()()
	w.workflow.NeedsMaintainer = false
	w.startJobs("")
}

// End ends a job. Those that need it start, or are skipped if it did not succeed.
func (w *WorkflowRun) End(job string, conclusion Conclusion) {
	defer w.suite.repo.g.act()()
	w.end(job, conclusion)
}

// Cancel cancels the jobs that are running. Those that had not started never appear.
func (w *WorkflowRun) Cancel() {
	defer w.suite.repo.g.act()()
	w.cancelled = true
	for _, run := range filter(w.suite.runs(), func(run *CheckRun) bool { return run.Conclusion == Pending }) {
		w.suite.add(&CheckRun{Name: run.Name, Conclusion: Cancelled})
	}
}

// Rerun presses "Re-run all jobs", which keeps the suite.
func (w *WorkflowRun) Rerun() {
	defer w.suite.repo.g.act()()
	w.ended, w.cancelled = map[string]Conclusion{}, false
	w.startJobs("")
}

func (w *WorkflowRun) end(job string, conclusion Conclusion) {
	w.ended[job] = conclusion
	w.suite.add(&CheckRun{Name: job, Conclusion: conclusion})
	w.startJobs(job)
}

// startJobs starts the jobs whose turn has come now that one has ended, or with "" those that need none.
func (w *WorkflowRun) startJobs(after string) {
	for _, job := range slices.Sorted(maps.Keys(w.workflow.Jobs)) {
		needs := w.workflow.Jobs[job]
		results := each(needs, func(needed string) Conclusion { return w.ended[needed] })
		switch {
		case after != "" && !slices.Contains(needs, after) || slices.Contains(results, ""):
		case len(without(results, Success)) > 0:
			w.end(job, Skipped)
		default:
			w.suite.add(&CheckRun{Name: job, Conclusion: Pending})
		}
	}
}

func (w *WorkflowRun) workflowID() int64 {
	return int64(crc32.ChecksumIEEE([]byte(w.workflow.Name)) >> 1)
}

func (w *WorkflowRun) json() object {
	suite, repo := w.suite, w.suite.repo
	status, conclusion := suite.result()
	api := repo.api() + "/actions/runs/" + decimal(suite.id)
	return identified("WFR", suite.id).with(object{
		"name": w.workflow.Name, "display_title": w.workflow.Name, "path": ".github/workflows/" + w.workflow.Name + ".yml",
		"workflow_id": w.workflowID(), "check_suite_id": suite.id, "event": w.workflow.On, "run_number": 1, "url": api,
		"status": status, "conclusion": orNull(conclusion), "created_at": suite.created, "updated_at": suite.updated, "head_sha": suite.sha,
		"repository": repo.json(), "head_repository": repo.json(),
	}).withEach(nil, "head_branch head_commit pull_requests").withURLs(api, "artifacts cancel check_suite html jobs logs rerun workflow")
}

func (w *WorkflowRun) graph(*request) object {
	if w == nil {
		return nil
	}
	return object{"event": w.workflow.On, "workflow": object{"databaseId": w.workflowID()}}
}

func listWorkflowRuns(c *request) *response {
	suites := filter(c.repo.suites[c.call.Query.Get("head_sha")], func(suite *checkSuite) bool { return suite.workflowRun != nil })
	slices.Reverse(suites)
	return page(c, "workflow_runs", suites, func(suite *checkSuite) object { return suite.workflowRun.json() })
}
