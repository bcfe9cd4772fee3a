package sandbox

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"
)

const (
	outputByteLimit = 65_535
	annotationLimit = 50
)

type checkRunInput struct {
	Name        string       `json:"name"`
	HeadSHA     string       `json:"head_sha"`
	Status      string       `json:"status"`
	Conclusion  Conclusion   `json:"conclusion"`
	DetailsURL  string       `json:"details_url"`
	ExternalID  string       `json:"external_id"`
	StartedAt   time.Time    `json:"started_at"`
	CompletedAt time.Time    `json:"completed_at"`
	Output      *checkOutput `json:"output"`
}

type checkOutput struct {
	Title       string       `json:"title"`
	Summary     *string      `json:"summary"`
	Text        string       `json:"text"`
	Annotations []Annotation `json:"annotations"`
}

func createCheckRun(c *request) *answer {
	input := c.input.checkRunInput
	if c.credential.installation == nil {
		return forbidden("You must authenticate via a GitHub App.")
	}
	if problem := cmp.Or(input.problem(), input.Output.problem()); problem != "" {
		return invalid(problem)
	}
	if c.repo.objects.commits[input.HeadSHA] == nil {
		return invalid("No commit found for SHA: " + input.HeadSHA)
	}
	run := &CheckRun{
		Name: input.Name, Conclusion: cmp.Or(input.Conclusion, Pending),
		DetailsURL: input.DetailsURL, ExternalID: input.ExternalID, Started: input.StartedAt.UTC().Truncate(time.Second),
	}
	if output := input.Output; output != nil {
		run.Title, run.Summary, run.Text, run.Annotations = output.Title, *output.Summary, output.Text, output.Annotations
	}
	c.repo.suite(c.credential.app, input.HeadSHA).add(run)
	return created(run.json())
}

func (in *checkRunInput) problem() string {
	switch {
	case in.Name == "":
		return `"name" wasn't supplied`
	case !slices.Contains([]string{"", "queued", "in_progress", "completed"}, in.Status):
		return in.Status + " is not a status that Apps may set"
	case !slices.Contains([]Conclusion{"", Success, Failure, Neutral, Skipped, ActionRequired, Cancelled, "timed_out"}, in.Conclusion):
		return string(in.Conclusion) + " is not a conclusion that Apps may set"
	case in.Conclusion == "" && (in.Status == "completed" || !in.CompletedAt.IsZero()):
		return `"conclusion" wasn't supplied`
	default:
		return ""
	}
}

func (out *checkOutput) problem() string {
	switch {
	case out == nil:
		return ""
	case out.Title == "" || out.Summary == nil:
		return `output needs "title" and "summary"`
	case len(*out.Summary) > outputByteLimit:
		return "summary exceeds a maximum bytesize of 65535"
	case len(out.Text) > outputByteLimit:
		return "text exceeds a maximum bytesize of 65535"
	case len(out.Annotations) > annotationLimit:
		return "No more than 50 annotations are allowed"
	default:
		return cmp.Or(each(out.Annotations, Annotation.problem)...)
	}
}

func (a Annotation) problem() string {
	switch {
	case a.Path == "" || a.Message == "" || !slices.Contains([]string{"notice", "warning", "failure"}, a.Level):
		return "an annotation needs a path, a message and an annotation_level"
	case a.StartLine < 1 || a.EndLine < a.StartLine:
		return "an annotation's lines start at 1, and end_line is not before start_line"
	case a.StartColumn != 0 && a.StartLine != a.EndLine:
		return "an annotation over several lines cannot have columns"
	case len(a.Message) > 64<<10 || utf8.RuneCountInString(a.Title) > 255:
		return "an annotation's message is limited to 64 KB and its title to 255 characters"
	default:
		return ""
	}
}

// filterAllows reports whether a query parameter is absent or has that value.
func (c *request) filterAllows(parameter, value string) bool {
	return cmp.Or(c.call.Query.Get(parameter), value) == value
}

func listCheckRuns(c *request, at *commit) *answer {
	runs := filter(c.repo.checksOn(at.oid).runs, func(run *CheckRun) bool {
		return c.filterAllows("check_name", run.Name) && c.filterAllows("app_id", decimal(run.App.ID))
	})
	if c.filterAllows("filter", "latest") {
		runs = c.g.latest(runs)
	}
	slices.SortFunc(runs, func(a, b *CheckRun) int { return cmp.Compare(b.ID, a.ID) })
	return page(c, "check_runs", runs, (*CheckRun).json)
}

func listCheckSuites(c *request, at *commit) *answer {
	return page(c, "check_suites", c.repo.checksOn(at.oid).suites, func(suite *checkSuite) object {
		return suite.json().with(object{"repository": c.repo.json()})
	})
}

// getCombinedStatus says "pending" for a commit with no statuses at all, as GitHub does.
func getCombinedStatus(c *request, at *commit) *answer {
	statuses := c.repo.checksOn(at.oid).statuses
	unsuccessful := without(each(statuses, func(status *commitStatus) Conclusion { return status.state }), Success)
	state := choose(len(statuses) == 0 || len(unsuccessful) > 0, Pending, Success)
	return ok(object{
		"state": choose(len(without(unsuccessful, Pending)) > 0, Failure, state), "sha": at.oid, "total_count": len(statuses),
		"statuses": each(pageOf(c, "page", statuses), c.repo.statusJSON), "repository": c.repo.json(), "url": c.g.api() + c.call.Path,
	}.withURLs(c.repo.api(), "commit"))
}
