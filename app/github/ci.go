package github

import (
	"context"
	"errors"
	"time"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/pr"
)

const completed = "completed"

// RunApp is the App behind a check run or suite.
type RunApp struct {
	ID   int64
	Slug string
}

type restRun struct {
	ID                       int64
	Name, Status, Conclusion string
	App                      RunApp
	Suite                    struct{ ID int64 } `json:"check_suite"`
	ExternalID               string             `json:"external_id"`
	CompletedAt              time.Time          `json:"completed_at"`
}

type restSuite struct {
	ID                 int64
	Status, Conclusion string
	App                RunApp
	CreatedAt          time.Time `json:"created_at"`
	UpdatedAt          time.Time `json:"updated_at"`
}

type restStatus struct{ Context, State string }

// readCI reads what everyone but the App has reported on a commit.
func (c *Client) readCI(ctx context.Context, head pr.SHA) (*ci.Results, error) {
	var runs []restRun
	var suites []restSuite
	var statuses []restStatus
	commit := c.rest.below(pathOf("commits/%s", string(head)))
	group, groupCtx := NewGroup(ctx)
	readInto(group, &runs, func() ([]restRun, error) { return exactList[restRun](groupCtx, commit, "check-runs?filter=latest") })
	readInto(group, &suites, func() ([]restSuite, error) { return exactList[restSuite](groupCtx, commit, "check-suites") })
	readInto(group, &statuses, func() ([]restStatus, error) { return exactList[restStatus](groupCtx, commit, "status") })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	results := summarizeCI(c.installation.app.config.AppID, runs, suites, statuses)
	if results.NeedsWorkflows() {
		c.addWorkflows(ctx, head, results)
	}
	return results, nil
}

func summarizeCI(ownApp int64, runs []restRun, suites []restSuite, statuses []restStatus) *ci.Results {
	var results ci.Results
	hasRuns := map[int64]bool{}
	for _, run := range runs {
		if run.App.ID != ownApp {
			results.Runs = append(results.Runs, ci.Run{Name: run.Name, State: checkState(run.Status, run.Conclusion), Suite: run.Suite.ID})
			hasRuns[run.Suite.ID] = true
		}
	}
	for _, status := range statuses {
		results.Runs = append(results.Runs, ci.Run{Name: status.Context, State: outcome(status.State)})
	}
	for _, suite := range suites {
		state := checkState(suite.Status, suite.Conclusion)
		if suite.Conclusion == "action_required" && suite.App.Slug == ci.Actions && !hasRuns[suite.ID] {
			state = ci.AwaitsMaintainer
		}
		if suite.App.ID != ownApp {
			results.Suites = append(results.Suites, ci.Suite{ID: suite.ID, App: suite.App.Slug, State: state, Created: suite.CreatedAt, Updated: suite.UpdatedAt})
		}
	}
	return &results
}

func checkState(status, conclusion string) ci.State {
	if status != completed {
		return ci.Pending
	}
	return outcome(conclusion)
}

// outcome reads a check's conclusion or a status's state. An unknown one fails.
func outcome(word string) ci.State {
	switch word {
	case "success":
		return ci.Succeeded
	case "neutral", "skipped":
		return ci.Skipped
	case "pending":
		return ci.Pending
	case "cancelled":
		return ci.Cancelled
	default:
		return ci.Failed
	}
}

// addWorkflows fills in which workflow each suite ran. That takes PermissionActions,
// which an installation may lack, so a failure only leaves the workflows unknown.
func (c *Client) addWorkflows(ctx context.Context, head pr.SHA, results *ci.Results) {
	bySuite, err := c.workflowsByREST(ctx, head)
	if errors.Is(err, ErrUnavailable) {
		bySuite, err = c.workflowsByGraphQL(ctx, head)
	}
	results.ReadAgain = err != nil && !errors.Is(err, ErrUnavailable)
	for i, suite := range results.Suites {
		results.Suites[i].Workflow = bySuite[suite.ID]
	}
}

func (c *Client) workflowsByREST(ctx context.Context, head pr.SHA) (map[int64]ci.Workflow, error) {
	runs, _, err := countedList[struct {
		Suite    int64 `json:"check_suite_id"`
		Workflow int64 `json:"workflow_id"`
		Event    string
	}](ctx, c.rest, pathOf("actions/runs?head_sha=%s", string(head)))
	bySuite := map[int64]ci.Workflow{}
	for _, run := range runs {
		bySuite[run.Suite] = ci.Workflow{ID: run.Workflow, Event: run.Event}
	}
	return bySuite, err
}

func (c *Client) workflowsByGraphQL(ctx context.Context, head pr.SHA) (map[int64]ci.Workflow, error) {
	var commit struct {
		CheckSuites struct {
			Nodes []struct {
				DatabaseID  int64
				WorkflowRun struct {
					Event    string
					Workflow struct{ DatabaseID int64 }
				}
			}
		}
	}
	q := c.newQuery("Workflows")
	q.addObject(q.repository, string(head),
		"... on Commit { checkSuites(first: 100) { nodes { databaseId workflowRun { event workflow { databaseId } } } } }", &commit)
	err := c.run(ctx, q)
	bySuite := map[int64]ci.Workflow{}
	for _, suite := range commit.CheckSuites.Nodes {
		bySuite[suite.DatabaseID] = ci.Workflow{ID: suite.WorkflowRun.Workflow.DatabaseID, Event: suite.WorkflowRun.Event}
	}
	return bySuite, err
}
