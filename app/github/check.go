package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

// maxAnnotations is the most GitHub takes in one request.
const maxAnnotations = 50

// CheckRun is a verdict as GitHub shows it.
type CheckRun struct {
	Name                                         plan.CheckName
	Head                                         pr.SHA
	Conclusion                                   verdict.Conclusion
	ExternalID, DetailsURL, Title, Summary, Text string
	Annotations                                  []verdict.Annotation
}

// PublishedCheck is the App's latest run of one name on a commit.
type PublishedCheck struct {
	Conclusion verdict.Conclusion
	ExternalID string
}

// CreateCheck publishes a new completed run. If GitHub refuses its annotations,
// the verdict goes without them.
func (c *Client) CreateCheck(ctx context.Context, run CheckRun) error {
	options := gh.CreateCheckRunOptions{
		Name: string(run.Name), HeadSHA: string(run.Head), Status: new(completed), Conclusion: new(string(run.Conclusion)),
		ExternalID: optional(run.ExternalID), DetailsURL: optional(run.DetailsURL),
		Output: &gh.CheckRunOutput{Title: &run.Title, Summary: &run.Summary, Text: optional(run.Text)},
	}
	for _, mark := range run.Annotations[:min(len(run.Annotations), maxAnnotations)] {
		line := max(mark.Line, 1)
		options.Output.Annotations = append(options.Output.Annotations, &gh.CheckRunAnnotation{
			Path: &mark.Path, StartLine: &line, EndLine: &line,
			AnnotationLevel: &mark.Level, Title: optional(mark.Title), Message: &mark.Message,
		})
	}
	err := c.do(ctx, "publish a check on "+run.Head.Short(), func() error {
		// The answer repeats the whole text, and is not worth decoding.
		err := c.rest.send(ctx, http.MethodPost, "check-runs", options, nil)
		if hasStatus(err, http.StatusUnprocessableEntity) && len(options.Output.Annotations) > 0 {
			options.Output.Annotations = nil
			err = c.rest.send(ctx, http.MethodPost, "check-runs", options, nil)
		}
		return err
	})
	if lacksCommit(err) {
		return fmt.Errorf("%w: %w", ErrStale, err)
	}
	return markRefused(err)
}

// LatestCheck returns the App's latest run of that name, or nil if it has none.
// Another App's run of the same name does not count, nor one after a time that is not zero.
func (c *Client) LatestCheck(ctx context.Context, head pr.SHA, name plan.CheckName, by time.Time) (*PublishedCheck, error) {
	return attempt(ctx, c, "read the check on "+head.Short(), func() (*PublishedCheck, error) {
		app := c.installation.app.config.AppID
		filter := url.Values{"check_name": {string(name)}, "app_id": {strconv.FormatInt(app, 10)}}
		if !by.IsZero() {
			filter.Set("filter", "all")
		}
		runs, err := exactList[restRun](ctx, c.rest, pathOf("commits/%s/check-runs?", string(head))+filter.Encode())
		var latest *PublishedCheck
		var latestID int64
		for _, run := range runs {
			inTime := by.IsZero() || !run.CompletedAt.After(by)
			if inTime && run.App.ID == app && run.Name == string(name) && run.ID > latestID {
				latest, latestID = &PublishedCheck{verdict.Conclusion(run.Conclusion), run.ExternalID}, run.ID
			}
		}
		return latest, err
	})
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
