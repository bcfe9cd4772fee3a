package model_test

import (
	"slices"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// workflowRun is a commit's last run of a workflow whose second test job does not exist until the build has ended.
type workflowRun struct {
	*sandbox.WorkflowRun

	// left is how many test jobs are still to end.
	left int
	// replaces is set if a run before it failed or was cancelled.
	replaces bool
}

// advanceCI takes a head's tests one stage on. A run that has ended is followed by a new one.
func (w *world) advanceCI(s step) {
	pull, found := w.openPull(s)
	if !found || !w.ci {
		return
	}
	head := w.present().pulls[pull].head
	run, passed := w.runs[head], slices.Contains(w.present().tested, head)
	result := choose(s.what, sandbox.Success, sandbox.Success, sandbox.Failure, sandbox.Success, sandbox.Success, sandbox.Cancelled, sandbox.Success)
	if passed && result == sandbox.Success {
		return
	}
	next := w.begin(s, "a job on %.7s ends with %s", head.sha, result)
	next.tested = slices.DeleteFunc(slices.Clone(next.tested), func(c *commit) bool { return c == head })
	if run == nil || run.left == 0 {
		workflow := sandbox.Workflow{Name: "ci", Jobs: map[string][]string{"test-unit": nil, "build": nil, "test-e2e": {"build", "test-unit"}}}
		run = &workflowRun{WorkflowRun: w.repo.Run(workflow, head.sha), left: 2, replaces: run != nil}
		w.runs[head] = run
	}
	run.left--
	if result == sandbox.Cancelled {
		run.Cancel()
	} else {
		if run.left == 0 || result == sandbox.Failure {
			run.End("build", sandbox.Success)
		}
		run.End(choose(run.left, "test-e2e", "test-unit"), result)
	}
	if result != sandbox.Success {
		run.left = 0
	} else if run.left == 0 {
		next.tested = append(next.tested, head)
	}
	w.dispatch(s.webhooks, "", nil)
}
