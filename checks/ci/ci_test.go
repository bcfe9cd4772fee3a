package ci_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/ci"
)

var pushed = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// suite is a check suite whose jobs are written "NAME=STATE". It began and ended so many minutes after the push.
type suite struct {
	app          string
	workflow     int64
	event        string
	state        ci.State
	jobs         string
	began, ended int
}

func results(suites ...suite) ci.Results {
	var all ci.Results
	for i, s := range suites {
		id := int64(i + 1)
		if s.app == "" {
			s.app = ci.Actions
		}
		all.Suites = append(all.Suites, ci.Suite{
			ID: id, App: s.app, State: s.state, Workflow: ci.Workflow{ID: s.workflow, Event: s.event},
			Created: pushed.Add(time.Duration(s.began) * time.Minute), Updated: pushed.Add(time.Duration(s.ended) * time.Minute),
		})
		for job := range strings.FieldsSeq(s.jobs) {
			name, state, _ := strings.Cut(job, "=")
			all.Runs = append(all.Runs, ci.Run{Name: name, State: ci.State(state), Suite: id})
		}
	}
	return all
}

func TestJudge(t *testing.T) {
	t.Parallel()
	const pending, passes, fails, unproven = ci.Pending, ci.Succeeded, ci.Failed, ci.Unproven
	passed := suite{workflow: 1, state: ci.Succeeded, jobs: "test=succeeded"}
	failed := suite{workflow: 1, state: ci.Failed, jobs: "test=failed", ended: 5}
	cancelled := suite{workflow: 1, state: ci.Cancelled, jobs: "test=cancelled"}
	of := func(workflow int64, s suite) suite {
		s.workflow = workflow
		return s
	}
	for name, test := range map[string]struct {
		suites []suite
		// The check is judged with no mapping, with "test*" and with "test".
		unmapped, wildcard, exact ci.State
		note                      ci.Note
	}{
		"nothing":                    {nil, pending, pending, pending, ""},
		"tests passed":               {[]suite{passed}, passes, passes, passes, ""},
		"only a labeller":            {[]suite{{state: passes, jobs: "label=succeeded"}}, unproven, pending, pending, ""},
		"tests were skipped":         {[]suite{{state: passes, jobs: "build=succeeded test=skipped"}}, unproven, fails, fails, ""},
		"an optional job is skipped": {[]suite{{state: passes, jobs: "test=succeeded test-mac=skipped"}}, passes, passes, passes, ""},
		"another job failed":         {[]suite{{state: fails, jobs: "test=succeeded lint=failed"}}, fails, passes, passes, ""},
		"an App that never reports":  {[]suite{passed, {app: "idle", state: pending}}, passes, passes, passes, ""},

		"a job is still to come":        {[]suite{{state: pending, jobs: "test=succeeded"}}, pending, pending, passes, ci.NoteMoreJobs},
		"in another workflow":           {[]suite{passed, {state: pending, jobs: "build=pending"}}, pending, pending, passes, ci.NoteMoreJobs},
		"what it needs has failed":      {[]suite{{state: fails, jobs: "test=succeeded build=failed test-e2e=skipped"}}, fails, fails, passes, ""},
		"it was cancelled before that":  {[]suite{{state: ci.Cancelled, jobs: "test=succeeded"}}, fails, fails, passes, ""},
		"awaiting a maintainer":         {[]suite{{state: ci.AwaitsMaintainer}}, pending, pending, pending, ci.NoteMaintainer},
		"run again once it was allowed": {[]suite{{workflow: 1, state: ci.AwaitsMaintainer}, passed}, passes, passes, passes, ""},

		"cancelled, then passed":     {[]suite{cancelled, passed}, passes, passes, passes, ""},
		"failed, then passed":        {[]suite{failed, passed}, passes, passes, passes, ""},
		"passed, then failed":        {[]suite{passed, failed}, fails, fails, fails, ""},
		"passed, then cancelled":     {[]suite{passed, cancelled}, fails, fails, fails, ""},
		"failed, and running again":  {[]suite{failed, of(2, passed), {workflow: 1, state: pending}}, pending, pending, pending, ""},
		"failed, then left out":      {[]suite{failed, of(2, passed), {workflow: 1, state: passes, jobs: "lint=succeeded test=skipped"}}, fails, fails, fails, ""},
		"failed in another workflow": {[]suite{failed, of(2, passed)}, fails, fails, fails, ""},
		"cancelled in another":       {[]suite{cancelled, of(2, passed)}, fails, fails, fails, ""},
		"failed beside a push's run": {[]suite{failed, {workflow: 1, event: "push", state: passes, jobs: "test=succeeded"}}, fails, fails, fails, ""},
		"failed, then run by hand":   {[]suite{failed, {workflow: 1, event: "workflow_dispatch", state: passes, jobs: "test=succeeded", began: 6}}, passes, passes, passes, ""},

		"unknown workflows: failed":    {[]suite{of(0, failed), of(0, passed)}, fails, fails, fails, ci.NoteUnknownWorkflow},
		"unknown workflows: cancelled": {[]suite{of(0, cancelled), of(0, passed)}, passes, passes, passes, ""},
		"unknown workflows: other jobs": {
			[]suite{{state: ci.Cancelled, jobs: "test=cancelled docs=cancelled"}, of(0, passed)}, fails, fails, fails, ci.NoteUnknownWorkflow,
		},
		"unknown workflows: out of time": {
			[]suite{{state: ci.Cancelled, jobs: "test=cancelled", ended: 10}, of(0, passed)}, fails, fails, fails, ci.NoteUnknownWorkflow,
		},
	} {
		judge := func(patterns ...string) ci.Check {
			check, _ := results(test.suites...).Judge("unit_tests_pass", patterns, pushed, pushed.Add(time.Hour))
			return check
		}
		assert.Equal(t, []ci.State{test.unmapped, test.wildcard, test.exact}, []ci.State{judge().State, judge("test*").State, judge("test").State}, name)
		assert.Equal(t, test.note, judge("test*").Note, name)
	}
}

func TestJudgeSaysWhenToLookAgain(t *testing.T) {
	t.Parallel()
	labelled := results(suite{state: ci.Succeeded, jobs: "label=succeeded"})
	check, next := labelled.Judge("unit_tests_pass", nil, pushed, pushed)
	assert.Equal(t, ci.Pending, check.State, "other CI may not have started")
	assert.Equal(t, pushed.Add(30*time.Second), next)

	unread := results(suite{state: ci.Failed, jobs: "test=failed"}, suite{state: ci.Succeeded, jobs: "test=succeeded"})
	unread.ReadAgain = true
	_, next = unread.Judge("unit_tests_pass", []string{"test"}, pushed, pushed)
	assert.Equal(t, pushed.Add(time.Minute), next)
}

func TestAWorkflowThatAwaitsAMaintainerIsNotSilence(t *testing.T) {
	t.Parallel()
	assert.True(t, results(suite{state: ci.Skipped, jobs: "test=skipped"}).Silent())
	assert.False(t, results(suite{state: ci.AwaitsMaintainer}).Silent())
}

func TestWhichNamesShowThatTestsRan(t *testing.T) {
	t.Parallel()
	for want, names := range map[ci.State][]string{
		ci.Succeeded: {
			"test", "Tests", "test (ubuntu-latest, 3.12)", "test (no-default-features)", "unit_tests", "runUnitTests", "ci/circleci: test", "pytest",
			"Lint and test", "build & test", "Build, test, publish", "ci (test)", "e2e", "rspec", "CI / jest", "単体テスト",
		},
		ci.Unproven: {
			"label", "triage", "build", "build (ubuntu-latest)", "lint", "license/cla", "attest", "CodeQL", "continuous-integration/jenkins",
			"label-tests", "Deploy to test", "deploy (test)", "Publish to TestPyPI", "Check test plan", "skip-tests", "lint-tests", "Spec lint",
		},
	} {
		for _, name := range names {
			check, _ := ci.Results{Runs: []ci.Run{{Name: name, State: ci.Succeeded}}}.Judge("unit_tests_pass", nil, pushed, pushed.Add(time.Hour))
			assert.Equal(t, want, check.State, name)
		}
	}
}
