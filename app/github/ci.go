package github

import (
	"context"
	"fmt"

	gh "github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/ci"
)

const completed = "completed"

// readCI reads what everyone but the App has reported on a commit.
func (c *Client) readCI(ctx context.Context, head checks.SHA) (*ci.Results, error) {
	var (
		runs     []*gh.CheckRun
		suites   []*gh.CheckSuite
		statuses []*gh.RepoStatus
	)
	repo := c.repo()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		runs, err = c.checkRuns(ctx, head, gh.ListCheckRunsOptions{Filter: new("latest")})
		return err
	})
	group.Go(func() (err error) {
		suites, err = countedPages(func(page gh.ListOptions) ([]*gh.CheckSuite, *int, *gh.Response, error) {
			found, response, err := c.rest.Checks.ListCheckSuitesForRef(ctx, repo.Owner, repo.Name, string(head), &gh.ListCheckSuiteOptions{ListOptions: page})
			if err != nil {
				return nil, nil, nil, err
			}
			return found.CheckSuites, found.Total, response, nil
		})
		return err
	})
	group.Go(func() (err error) {
		statuses, err = countedPages(func(page gh.ListOptions) ([]*gh.RepoStatus, *int, *gh.Response, error) {
			found, response, err := c.rest.Repositories.GetCombinedStatus(ctx, repo.Owner, repo.Name, string(head), &page)
			if err != nil {
				return nil, nil, nil, err
			}
			return found.Statuses, found.TotalCount, response, nil
		})
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return summarizeCI(c.installation.app.config.AppID, runs, suites, statuses), nil
}

func summarizeCI(ownApp int64, runs []*gh.CheckRun, suites []*gh.CheckSuite, statuses []*gh.RepoStatus) *ci.Results {
	var results ci.Results
	runsInSuite := map[int64]int{}
	for _, run := range runs {
		if run.GetApp().GetID() != ownApp {
			results.Runs = append(results.Runs, ci.Run{Name: run.GetName(), State: checkState(run.GetStatus(), run.GetConclusion())})
			runsInSuite[run.GetCheckSuite().GetID()]++
		}
	}
	for _, status := range statuses {
		results.Runs = append(results.Runs, ci.Run{Name: status.GetContext(), State: outcome(status.GetState())})
	}
	for _, suite := range suites {
		if suite.GetApp().GetID() != ownApp {
			results.Suites = append(results.Suites, ci.Suite{
				App: suite.GetApp().GetSlug(), State: checkState(suite.GetStatus(), suite.GetConclusion()), Runs: runsInSuite[suite.GetID()],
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

// checkRuns lists runs: by default the latest of each name in each suite.
func (c *Client) checkRuns(ctx context.Context, head checks.SHA, filter gh.ListCheckRunsOptions) ([]*gh.CheckRun, error) {
	return countedPages(func(page gh.ListOptions) ([]*gh.CheckRun, *int, *gh.Response, error) {
		filter.ListOptions = page
		found, response, err := c.rest.Checks.ListCheckRunsForRef(ctx, c.repo().Owner, c.repo().Name, string(head), &filter)
		if err != nil {
			return nil, nil, nil, err
		}
		return found.CheckRuns, found.Total, response, nil
	})
}

// countedPages is allPages for a listing that states its length. One that shifts
// between pages could hide a failure, so the length must hold throughout.
func countedPages[T any](list func(gh.ListOptions) (items []T, total *int, response *gh.Response, err error)) ([]T, error) {
	var stated *int
	all, err := allPages(func(page gh.ListOptions) ([]T, *gh.Response, error) {
		items, total, response, err := list(page)
		switch {
		case err != nil:
			return nil, nil, err
		case total == nil:
			return nil, nil, incomplete("a list's length")
		case stated != nil && *stated != *total:
			return nil, nil, fmt.Errorf("%w: a list changed between pages", ErrStale)
		}
		stated = total
		return items, response, nil
	})
	if err == nil && len(all) < *stated {
		return nil, fmt.Errorf("%w: a list has %d of its %d entries", ErrStale, len(all), *stated)
	}
	return all, err
}
