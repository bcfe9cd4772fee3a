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

func createCheckRun(c *request) *response {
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

func listCheckRuns(c *request, at *commit) *response {
	runs := filter(c.repo.runs[at.oid], func(run *CheckRun) bool {
		return c.filterAllows("check_name", run.Name) && c.filterAllows("app_id", decimal(run.App.ID))
	})
	if c.filterAllows("filter", "latest") {
		runs = c.g.latest(runs)
	}
	slices.SortFunc(runs, func(a, b *CheckRun) int { return cmp.Compare(b.ID, a.ID) })
	return page(c, "check_runs", runs, (*CheckRun).json)
}

func listCheckSuites(c *request, at *commit) *response {
	return page(c, "check_suites", c.repo.suites[at.oid], func(suite *checkSuite) object {
		return suite.json().with(object{"repository": c.repo.json()})
	})
}

// getCombinedStatus says "pending" for a commit with no statuses at all, as GitHub does.
func getCombinedStatus(c *request, at *commit) *response {
	statuses := c.repo.statuses[at.oid]
	unsuccessful := without(each(statuses, func(status *commitStatus) Conclusion { return status.state }), Success)
	state := choose(len(statuses) == 0 || len(unsuccessful) > 0, Pending, Success)
	return ok(object{
		"state": choose(len(without(unsuccessful, Pending)) > 0, Failure, state), "sha": at.oid, "total_count": len(statuses),
		"statuses": each(pageOf(c, "page", statuses), c.repo.statusJSON), "repository": c.repo.json(), "url": c.g.api() + c.call.Path,
	}.withURLs(c.repo.api(), "commit"))
}

// pullsAt lists the open pull requests with that head. Those from forks are left out, as on GitHub.
func (r *Repository) pullsAt(sha string) []*PullRequest {
	return filter(r.pulls, func(pull *PullRequest) bool { return pull.state.Open && pull.state.head.oid == sha && pull.source == r })
}

func (p *PullRequest) minimalJSON() object {
	repo := object{"id": p.Repository.ID, "name": p.Repository.name, "url": p.Repository.api()}
	return object{
		"id": p.ID, "number": p.Number, "url": p.api(),
		"head": object{"ref": p.Branch, "sha": p.state.head.oid, "repo": repo},
		"base": object{"ref": p.state.Base, "sha": p.state.baseAtPush.oid, "repo": repo},
	}
}

func (run *CheckRun) json() object {
	repo := run.Repository
	api := repo.api() + "/check-runs/" + decimal(run.ID)
	rendered := identified("CR", run.ID).with(object{
		"name": run.Name, "head_sha": run.HeadSHA, "external_id": run.ExternalID, "app": run.App.json(),
		"status": "completed", "conclusion": run.Conclusion, "started_at": run.Started, "completed_at": run.Created,
		"url": api, "html_url": repo.webURL() + "/runs/" + decimal(run.ID), "details_url": orNull(run.DetailsURL),
		"check_suite": object{"id": run.suite.id}, "pull_requests": each(repo.pullsAt(run.HeadSHA), (*PullRequest).minimalJSON),
		"output": object{
			"title": orNull(run.Title), "summary": orNull(run.Summary), "text": orNull(run.Text), "annotations_count": len(run.Annotations),
		}.withURLs(api, "annotations"),
	})
	if run.Conclusion == Pending {
		rendered.with(object{"status": "in_progress"}).withEach(nil, "conclusion completed_at")
	}
	return rendered
}

func (s *checkSuite) json() object {
	status, conclusion := s.result()
	api := s.repo.api() + "/check-suites/" + decimal(s.id)
	pulls := s.repo.pullsAt(s.sha)
	suite := identified("CS", s.id).with(object{
		"head_sha": s.sha, "head_branch": nil, "before": nil, "after": s.sha, "status": status, "conclusion": orNull(conclusion),
		"app": s.app.json(), "url": api, "created_at": s.created, "updated_at": s.updated, "latest_check_runs_count": len(s.runs()),
		"head_commit": s.repo.objects.commits[s.sha].simpleJSON(), "pull_requests": each(pulls, (*PullRequest).minimalJSON),
	}).withURLs(api, "check_runs")
	if len(pulls) > 0 {
		suite["head_branch"] = pulls[0].Branch
	}
	return suite
}

func (r *Repository) statusJSON(status *commitStatus) object {
	return identified("SC", status.id).with(object{
		"context": status.context, "state": status.state, "url": r.api() + "/statuses", "created_at": status.created, "updated_at": status.created,
	}).withEach(nil, "description target_url avatar_url")
}
