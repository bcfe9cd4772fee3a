package github

import (
	"context"
	"errors"

	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/pr"
)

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
	if err := c.run(ctx, q); err != nil {
		return nil, err
	}
	bySuite := map[int64]ci.Workflow{}
	for _, suite := range commit.CheckSuites.Nodes {
		bySuite[suite.DatabaseID] = ci.Workflow{ID: suite.WorkflowRun.Workflow.DatabaseID, Event: suite.WorkflowRun.Event}
	}
	return bySuite, nil
}
