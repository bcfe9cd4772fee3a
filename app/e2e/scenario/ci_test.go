package scenario_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const testsRequired = "auto_approve: [{risk: low, required_checks: [unit_tests_pass]}]\n"

func testsMapped() files { return contract(testsRequired + "checks: {unit_tests_pass: ['test*']}") }

// workflow has one job that needs no other.
func workflow(name, job string) sandbox.Workflow {
	return sandbox.Workflow{Name: name, Jobs: map[string][]string{job: nil}}
}

func stagedTests() sandbox.Workflow {
	return sandbox.Workflow{Name: "ci", Jobs: map[string][]string{"test-unit": nil, "build": nil, "test-e2e": {"build", "test-unit"}}}
}

func (p pull) start(workflow sandbox.Workflow) *sandbox.WorkflowRun {
	started := p.w.Repo.Run(workflow, p.Head())
	p.w.Settle()
	return started
}

func (p pull) end(started *sandbox.WorkflowRun, job string, conclusion sandbox.Conclusion) {
	started.End(job, conclusion)
	p.w.Settle()
}

// ran runs a workflow of one job to its end.
func (p pull) ran(name, job string, conclusion sandbox.Conclusion) *sandbox.WorkflowRun {
	started := p.start(workflow(name, job))
	p.end(started, job, conclusion)
	return started
}

// labelled runs a labeller, which "[skip ci]" does not stop, and lets CI's time to start pass.
func (p pull) labelled() {
	labeller := workflow("labeller", "label")
	labeller.On = "pull_request_target"
	p.end(p.start(labeller), "label", sandbox.Success)
	p.w.Wait(time.Minute)
}

func TestAJobThatIsStillToCome(t *testing.T) {
	t.Parallel()
	run(t, []scenario{
		{name: "holds a mapped check", files: testsMapped(), play: func(w world) {
			p := w.open(docs())
			tests := p.start(stagedTests())
			p.end(tests, "test-unit", sandbox.Success)
			p.is(pr.WaitingForChecks, "may add another")
			p.end(tests, "build", sandbox.Success)
			p.is(pr.WaitingForChecks, "test-e2e")
			p.neverGreen()
			p.end(tests, "test-e2e", sandbox.Success)
			p.is(pr.AutoApproved)
		}},
		{name: "fails it if what it needs fails", files: testsMapped(), play: func(w world) {
			p := w.open(docs())
			tests := p.start(stagedTests())
			p.end(tests, "test-unit", sandbox.Success)
			p.end(tests, "build", sandbox.Failure)
			p.is(pr.WaitingForChecks, "failed", "test-e2e")
			p.neverGreen()
		}},
		{name: "fails it if the run is cancelled first", files: testsMapped(), play: func(w world) {
			p := w.open(docs())
			tests := p.start(stagedTests())
			p.end(tests, "test-unit", sandbox.Success)
			tests.Cancel()
			w.Settle()
			p.is(pr.WaitingForChecks, "failed")
			p.neverGreen()
		}},
	})
}

func TestUnmappedTestsMustHaveRun(t *testing.T) {
	t.Parallel()
	const mapping = `unit_tests_pass: ["NAME"]`
	run(t, []scenario{
		{name: "after [skip ci], an owner is asked", files: contract(testsRequired), play: func(w world) {
			p := w.open(docs(), sandbox.Message("Reword [skip ci]"))
			w.Nil(p.start(workflow("ci", "test")))
			p.labelled()
			p.waitsFor("@acme/platform")
			w.Contains(p.last(), mapping)
			p.neverGreen()
			p.do(w.PlatformOwner, "/approve {id}")
			p.is(pr.Approved)
		}},
		{name: "beside an approval, the check says which mapping to write", files: high("required_checks: [unit_tests_pass]"), play: func(w world) {
			p := w.open(auth())
			p.ran("ci", "build", sandbox.Success)
			p.labelled()
			p.do(w.SecurityOwner, "/approve {id}")
			p.is(pr.WaitingForChecks, mapping)
			p.neverGreen()

			w.land(contract("require_human_approval: [{risk: high, required_checks: [unit_tests_pass]}]\nchecks:\n  unit_tests_pass: [\"build\"]"))
			p.is(pr.Approved)
		}},
	})
}

func TestANewerRunOfAWorkflow(t *testing.T) {
	t.Parallel()
	replacesAFailure := func(w world) {
		p := w.open(docs())
		p.ran("ci", "test", sandbox.Failure)
		p.is(pr.WaitingForChecks, "failed")
		again := p.start(workflow("ci", "test"))
		p.is(pr.WaitingForChecks, "waiting for CI")
		w.Wait(time.Minute)
		p.end(again, "test", sandbox.Success)
		p.is(pr.AutoApproved)
	}
	replacesACancellation := func(w world) {
		p := w.open(docs())
		first, second := p.start(workflow("ci", "test")), p.start(workflow("ci", "test"))
		first.Cancel()
		p.end(second, "test", sandbox.Success)
		p.is(pr.AutoApproved)
	}
	workflowRuns := sandbox.REST(http.MethodGet, "/actions/runs")
	run(t, []scenario{
		{name: "replaces a failed one", files: testsMapped(), play: replacesAFailure},
		{name: "also with no mapping", files: contract(testsRequired), play: replacesAFailure},
		{name: "also where only GraphQL names the workflow", files: testsMapped(), play: func(w world) {
			w.GitHub.Fail(workflowRuns, sandbox.Status(http.StatusNotFound))
			replacesAFailure(w)
		}},
		{name: "replaces a cancelled one", files: testsMapped(), play: replacesACancellation},
		{name: "also without the Actions permission", files: testsMapped(), play: func(w world) {
			w.GitHub.Withhold("actions:read")
			replacesACancellation(w)
		}},
		{name: "does not replace another workflow's job of that name", files: testsMapped(), play: func(w world) {
			p := w.open(docs())
			p.ran("backend", "test", sandbox.Failure)
			p.ran("frontend", "test", sandbox.Success)
			p.is(pr.WaitingForChecks, "failed")
			p.neverGreen()
		}},
		{name: "without the permission, the failed one must be re-run", files: testsMapped(), play: func(w world) {
			w.GitHub.Withhold("actions:read")
			p := w.open(docs())
			failed := p.ran("ci", "test", sandbox.Failure)
			p.ran("ci", "test", sandbox.Success)
			p.is(pr.WaitingForChecks, "re-run the failed one itself", "Actions (read)")
			p.neverGreen()
			failed.Rerun()
			p.end(failed, "test", sandbox.Success)
			p.is(pr.AutoApproved)
		}},
		{name: "a failed read of the workflows is tried again", files: testsMapped(), play: func(w world) {
			outage := w.GitHub.Fail(workflowRuns, sandbox.Status(http.StatusBadGateway))
			p := w.open(docs())
			p.ran("ci", "test", sandbox.Failure)
			p.ran("ci", "test", sandbox.Success)
			p.is(pr.WaitingForChecks, "failed")
			outage.Remove()
			w.Wait(time.Minute)
			p.is(pr.AutoApproved)
		}},
		{name: "is not asked about while nothing has failed", files: testsMapped(), play: func(w world) {
			p := w.open(docs())
			p.ran("backend", "test", sandbox.Success)
			p.ran("frontend", "test", sandbox.Success)
			p.is(pr.AutoApproved)
			w.Empty(w.GitHub.Calls(workflowRuns))
		}},
	})
}

func TestAWorkflowThatAwaitsAMaintainer(t *testing.T) {
	t.Parallel()
	isPending := func(w world) {
		p, held := w.open(docs()), workflow("ci", "test")
		held.NeedsMaintainer = true
		tests := p.start(held)
		w.Wait(time.Hour)
		p.is(pr.WaitingForChecks, "awaits a maintainer's approval")
		w.NotContains(p.check().Title+p.check().Summary, "failed")
		w.Empty(p.AppComments())
		tests.Approve()
		p.end(tests, "test", sandbox.Success)
		p.is(pr.AutoApproved)
	}
	run(t, []scenario{
		{name: "mapped", files: testsMapped(), play: isPending},
		{name: "unmapped", files: contract(testsRequired), play: isPending},
	})
}
