package github

import (
	"context"
	"fmt"
	"net/http"
	"time"

	gh "github.com/google/go-github/v62/github"

	"github.com/approval-gate/approval-gate/checks"
)

// maxAnnotations is the most GitHub takes in one request.
const maxAnnotations = 50

// CheckRun is a verdict as GitHub shows it.
type CheckRun struct {
	Name                                         checks.CheckName
	Head                                         checks.SHA
	Conclusion                                   checks.Conclusion
	ExternalID, DetailsURL, Title, Summary, Text string
	Annotations                                  []Annotation
}

// Annotation marks a line of a file. Level is notice, warning or failure.
type Annotation struct {
	Path                  string
	Line                  int
	Level, Title, Message string
}

// PublishedCheck is the App's latest run of one name on a commit.
type PublishedCheck struct {
	Conclusion checks.Conclusion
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
	_, err := attempt(ctx, c, "publish a check on "+run.Head.Short(), func(Repo) (struct{}, error) {
		// The answer repeats the whole text, and is not worth decoding.
		err := post(ctx, c.rest, c.path("check-runs"), options, nil)
		if hasStatus(err, http.StatusUnprocessableEntity) && len(options.Output.Annotations) > 0 {
			options.Output.Annotations = nil
			err = post(ctx, c.rest, c.path("check-runs"), options, nil)
		}
		return struct{}{}, err
	})
	if lacksCommit(err) {
		return fmt.Errorf("%w: %w", ErrStale, err)
	}
	return refusedIfFinal(err)
}

// LatestCheck returns the App's latest run of that name, or nil if it has none.
// Another App's run of the same name does not count, nor one after a time that is not zero.
func (c *Client) LatestCheck(ctx context.Context, head checks.SHA, name checks.CheckName, by time.Time) (*PublishedCheck, error) {
	return attempt(ctx, c, "read the check on "+head.Short(), func(Repo) (*PublishedCheck, error) {
		app := c.installation.app.config.AppID
		filter := gh.ListCheckRunsOptions{CheckName: new(string(name)), AppID: &app}
		if !by.IsZero() {
			filter.Filter = new("all")
		}
		runs, err := c.checkRuns(ctx, head, filter)
		var latest *PublishedCheck
		var latestID int64
		for _, run := range runs {
			inTime := by.IsZero() || !run.GetCompletedAt().After(by)
			if inTime && run.GetApp().GetID() == app && run.GetName() == string(name) && run.GetID() > latestID {
				latest, latestID = &PublishedCheck{checks.Conclusion(run.GetConclusion()), run.GetExternalID()}, run.GetID()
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
