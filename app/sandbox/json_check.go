package sandbox

// json lists no pull requests, here or in a suite. GitHub lists none for a fork, so the App cannot go by them.
func (run *CheckRun) json() object {
	repo := run.Repository
	api := repo.api() + "/check-runs/" + decimal(run.ID)
	rendered := identified("CR", run.ID).with(object{
		"name": run.Name, "head_sha": run.HeadSHA, "external_id": run.ExternalID, "app": run.App.json(),
		"status": "completed", "conclusion": run.Conclusion, "started_at": run.Started, "completed_at": run.Created,
		"url": api, "html_url": repo.webURL() + "/runs/" + decimal(run.ID), "details_url": orNull(run.DetailsURL),
		"check_suite": object{"id": run.suite.id}, "pull_requests": []object{},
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
	return identified("CS", s.id).with(object{
		"head_sha": s.sha, "head_branch": nil, "before": nil, "after": s.sha, "status": status, "conclusion": orNull(conclusion),
		"app": s.app.json(), "url": api, "created_at": s.created, "updated_at": s.updated, "latest_check_runs_count": len(s.runs()),
		"head_commit": s.repo.objects.commits[s.sha].simpleJSON(), "pull_requests": []object{},
	}).withURLs(api, "check_runs")
}

func (r *Repository) statusJSON(status *commitStatus) object {
	return identified("SC", status.id).with(object{
		"context": status.context, "state": status.state, "url": r.api() + "/statuses", "created_at": status.created, "updated_at": status.created,
	}).withEach(nil, "description target_url avatar_url")
}
