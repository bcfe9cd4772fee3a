package demo

import (
	"fmt"
	"strings"

	"github.com/approval-gate/approval-gate/app/sandbox"
	content "github.com/approval-gate/approval-gate/templates/demo"
)

// proposable names the samples that a visitor can open.
func proposable() []string { return []string{"docs", "feature", "auth", "migration", "secret"} }

func pullPath(pull *sandbox.PullRequest) string {
	return fmt.Sprintf("/%s/pull/%d", pull.Repository.FullName(), pull.Number)
}

// guide is what is said beside a pull request, which is nil on other pages.
func (d *Demo) guide(shown *sandbox.PullRequest) content.Guide {
	s := &d.story
	guide := content.Guide{Done: s.done, Strayed: s.strayed, Ending: s.text.Ending}
	if shown != s.pull && s.pull != nil {
		guide.StoryURL = pullPath(s.pull)
	}
	guide.Alone = shown != s.pull || shown != nil && shown.Check(checkName).ID != s.left.ID
	for _, step := range steps() {
		guide.Steps = append(guide.Steps, s.text.Steps[step.name])
	}
	for _, name := range proposable() {
		guide.Proposes = append(guide.Proposes, content.Choice{Value: name, Label: s.text.Samples[name].Label})
	}
	return guide
}

// view is the page with a pull request on it, or with the welcome if there is none.
func (d *Demo) view(shown *sandbox.PullRequest) content.View {
	view := content.View{Guide: d.guide(shown), Welcome: d.story.text.Welcome}
	for _, pull := range d.story.shop.PullRequests() {
		view.Tabs = append(view.Tabs, tab(pull, pull == shown))
	}
	if shown != nil {
		view.Pull = d.pullView(shown)
	}
	return view
}

func tab(pull *sandbox.PullRequest, current bool) content.Tab {
	return content.Tab{Number: pull.Number, Title: pull.State().Title, URL: pullPath(pull), Current: current}
}

func (d *Demo) pullView(pull *sandbox.PullRequest) *content.Pull {
	state, run := pull.State(), pull.Check(checkName)
	view := &content.Pull{
		Tab: tab(pull, true), Repository: pull.Repository.FullName(), Author: pull.Author.Login, Branch: pull.Branch, Base: state.Base,
		Merged: state.MergedBy != nil, Blocked: pull.CanMerge(d.story.author) != nil,
		Files: fileViews(pull.Files()), Timeline: d.story.timeline(pull),
		Check: content.Check{
			Name: checkName, Conclusion: string(run.Conclusion), Commit: pull.Head(),
			Title: run.Title, Summary: run.Summary, Text: run.Text, DetailsURL: run.DetailsURL,
		},
	}
	for i := d.seen[pull]; i < len(view.Timeline); i++ {
		view.Timeline[i].Fresh = true
	}
	latest := d.seen[pull]
	if latest == 0 && len(pull.AppComments()) > 0 { // A new description can fill the screen.
		latest = len(view.Timeline) - 1
	}
	if latest < len(view.Timeline) {
		view.Timeline[latest].Latest = true
	}
	if run.Conclusion == sandbox.ActionRequired && decisionID(pull) != "" {
		view.Reply = command("/approve", pull)
	}
	for _, person := range d.story.commenters() {
		view.People = append(view.People, person.Login)
	}
	return view
}

// timeline is the description, then the comments with the actions in between.
func (s *organization) timeline(pull *sandbox.PullRequest) []content.Event {
	events := []content.Event{{Who: pull.Author.Login, Body: pull.State().Body}}
	actions, comments := s.actions[pull], pull.Comments()
	for i := 0; i <= len(comments); i++ {
		for ; len(actions) > 0 && actions[0].afterComments <= i; actions = actions[1:] {
			events = append(events, actions[0].Event)
		}
		if i < len(comments) {
			events = append(events, content.Event{Who: comments[i].Author.Login, Body: comments[i].Body(), Reactions: comments[i].Reactions()})
		}
	}
	return events
}

func fileViews(changes []sandbox.FileChange) []content.File {
	files := make([]content.File, len(changes))
	for i, change := range changes {
		files[i] = content.File{Path: change.Path, Lines: strings.Split(change.Patch, "\n")}
	}
	return files
}
