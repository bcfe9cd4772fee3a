package demo

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/app/sandbox"
	content "github.com/approval-gate/approval-gate/templates/demo"
)

const (
	checkName     = "approval-gate"
	defaultBranch = "main"
	// pastRepository holds the history, so that the story's repository starts empty.
	pastRepository = "platform"
)

// organization is acme in the sandbox, and what its people can do.
type organization struct {
	text content.Text
	acme *sandbox.Account
	shop *sandbox.Repository

	repositories map[string]*sandbox.Repository // by name
	teams        []*sandbox.Team
	appID        int64

	agent, dependabot, author, maintainer, owner, admin *sandbox.Account

	// actions are what the sandbox's comments do not tell of each pull request.
	actions map[*sandbox.PullRequest][]action
}

type action struct {
	content.Event

	afterComments int
}

func newOrganization(github *sandbox.GitHub, text content.Text) *organization {
	s := &organization{
		text: text, acme: github.Organization("acme"), repositories: map[string]*sandbox.Repository{}, actions: map[*sandbox.PullRequest][]action{},
		agent: github.Bot("coding-agent[bot]"), dependabot: github.Bot("dependabot[bot]"),
		author: github.User("author"), maintainer: github.User("maintainer"), owner: github.User("security-owner"), admin: github.User("admin"),
	}
	s.acme.AddOwner(s.admin)
	s.appID, s.teams = github.App().ID, []*sandbox.Team{
		s.acme.CreateTeam("security", s.owner), s.acme.CreateTeam("maintainers", s.maintainer), s.acme.CreateTeam("developers", s.author),
	}
	s.shop = s.createRepository("shop")
	s.createRepository(pastRepository)
	return s
}

func (s *organization) createRepository(name string) *sandbox.Repository {
	repo := s.acme.CreateRepository(name, sandbox.Files(s.text.Repository))
	for _, team := range s.teams {
		repo.GrantTeam(team, sandbox.Write)
	}
	repo.Require(defaultBranch, sandbox.RequiredCheck{Name: checkName, AppID: s.appID})
	s.repositories[name] = repo
	return repo
}

// commenters are the accounts as which a visitor can comment.
func (s *organization) commenters() []*sandbox.Account {
	return []*sandbox.Account{s.owner, s.maintainer, s.author, s.agent}
}

func withPlans(sample content.Sample) content.Sample {
	sample.Body = strings.TrimSpace(sample.Body + "\n\n" + sample.Plans)
	return sample
}

// open proposes a sample change. An agent's pull request is assigned to the person who asked for it.
func (s *organization) open(repo *sandbox.Repository, bot *sandbox.Account, sample content.Sample) *sandbox.PullRequest {
	fill := strings.NewReplacer("{n}", strconv.Itoa(len(repo.PullRequests())+1), "{token}", "ghp_"+(rand.Text() + rand.Text())[:36])
	files := sandbox.Files{}
	for path, text := range sample.Files {
		files[fill.Replace(path)] = fill.Replace(text)
	}
	proposal := sandbox.Proposal{Title: sample.Title, Body: sample.Body}
	if bot == s.agent {
		proposal.Assignees = []*sandbox.Account{s.author}
	}
	pull := repo.Open(bot, proposal, files)
	s.note(pull, 0, bot, "pushed", pull.Head())
	return pull
}

func (s *organization) describe(pull *sandbox.PullRequest, body string) {
	s.note(pull, len(pull.Comments()), pull.Author, "edited the description", "")
	pull.EditBody(pull.Author, body)
}

// push has the agent add a line to the pull request's first file.
func (s *organization) push(pull *sandbox.PullRequest) error {
	if !pull.State().Open {
		return fmt.Errorf("#%d has merged already", pull.Number)
	}
	file, comments := pull.Files()[0], len(pull.Comments())
	line := "// One more change.\n"
	if strings.HasSuffix(file.Path, ".sql") {
		line = "-- One more change.\n"
	}
	s.note(pull, comments, s.agent, "pushed", pull.Push(s.agent, sandbox.Files{file.Path: file.Content() + "\n" + line}))
	return nil
}

func (s *organization) merge(pull *sandbox.PullRequest) error {
	if pull.State().MergedBy != nil { // A second click is no mistake.
		return nil
	}
	comments := len(pull.Comments())
	if err := pull.Merge(s.author); err != nil {
		return fmt.Errorf("merge #%d: %w", pull.Number, err)
	}
	s.note(pull, comments, s.author, "merged", pull.Head())
	return nil
}

func (s *organization) note(pull *sandbox.PullRequest, afterComments int, who *sandbox.Account, did, commit string) {
	s.actions[pull] = append(s.actions[pull], action{content.Event{Who: who.Login, Action: did, Commit: commit}, afterComments})
}

// decisionID returns the first id in the check's verdict, or "" if nothing is asked.
func decisionID(pull *sandbox.PullRequest) string {
	return regexp.MustCompile(`DQ-\d+-\d+`).FindString(pull.Check(checkName).Text)
}

func command(verb string, pull *sandbox.PullRequest) string { return verb + " " + decisionID(pull) }
