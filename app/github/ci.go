package github

import (
	"context"
	"time"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/ci"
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
}

type restStatus struct{ Context, State string }

// readCI reads what everyone but the App has reported on a commit.
func (c *Client) readCI(ctx context.Context, head checks.SHA) (*ci.Results, error) {
	var (
		runs     []restRun
		suites   []restSuite
		statuses []restStatus
	)
	commit := c.rest.below(pathOf("commits/%s", string(head)))
	group, ctx := NewGroup(ctx)
	group.Go(func() (err error) {
		runs, err = exactList[restRun](ctx, commit, "check-runs?filter=latest")
		return err
	})
	group.Go(func() (err error) {
		suites, err = exactList[restSuite](ctx, commit, "check-suites")
		return err
	})
	group.Go(func() (err error) {
		statuses, err = exactList[restStatus](ctx, commit, "status")
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return summarizeCI(c.installation.app.config.AppID, runs, suites, statuses), nil
}

func summarizeCI(ownApp int64, runs []restRun, suites []restSuite, statuses []restStatus) *ci.Results {
	var results ci.Results
	runsInSuite := map[int64]int{}
	for _, run := range runs {
		if run.App.ID != ownApp {
			results.Runs = append(results.Runs, ci.Run{Name: run.Name, State: checkState(run.Status, run.Conclusion)})
			runsInSuite[run.Suite.ID]++
		}
	}
	for _, status := range statuses {
		results.Runs = append(results.Runs, ci.Run{Name: status.Context, State: outcome(status.State)})
	}
	for _, suite := range suites {
		if suite.App.ID != ownApp {
			results.Suites = append(results.Suites, ci.Suite{
				App: suite.App.Slug, State: checkState(suite.Status, suite.Conclusion), Runs: runsInSuite[suite.ID],
			})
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
	default:
		return ci.Failed
	}
}
