// Package chat words a decision for a chat channel, where it is read and not answered.
package chat

import (
	"fmt"
	"strings"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/audit"
)

const (
	// MaxLine is the most characters in a line of a Message.
	MaxLine    = 500
	shownFiles = 3
)

// Subject is a decision with its pull request.
type Subject struct {
	decision.Decision

	Repository, Title, Author string
	// Closed means that no answer can matter any more.
	Closed bool
	Links  templates.Links
}

// Link is a label of ours and an address.
type Link struct{ Label, URL string }

// Message is plain text, which its sender must keep from being read as markup.
type Message struct {
	// Headline holds no text of a user's.
	Headline string
	// Body and Details are single lines, each starting with words of ours.
	Body, Details []string
	Links         []Link
}

// Announce words the decision as it stands.
func Announce(s Subject) Message {
	say := templates.In(policy.English)
	waiting := s.Status == decision.StatusWaiting && !s.Closed
	status := say.Status(s.Status)
	if s.Status == decision.StatusWaiting && s.Closed {
		status = "closed unanswered"
	}
	pull := fmt.Sprintf("%s/pull/%d", s.Links.Repository, s.Pull)
	message := Message{
		Headline: fmt.Sprintf("%s in %s: %s (%s)", s.ID, s.Repository, status, strings.ToLower(say.Risk(s.Risk))),
		Body:     []string{line("Question: %s", say.Question(s.Need)), line("Pull request #%d by %s: %s", s.Pull, s.Author, s.Title)},
		Details:  s.answers(),
		Links:    []Link{{"Pull request", pull}},
	}
	if s.Ended != "" {
		message.Details = []string{line("%s %s", say.Ending(s.Ended), unlessEmpty("It is now %s.", string(s.ReplacedBy)))}
	}
	if waiting {
		message.Details = append(s.request(), message.Details...)
	}
	switch page := s.Links.Decision(s.ID); {
	case waiting && page != "":
		message.Links = []Link{{"Read the change and answer", page}, {"Pull request", pull}}
	case waiting:
		message.Links[0].Label = "Answer on GitHub"
	case page != "":
		message.Links = append(message.Links, Link{"Details", page})
	}
	return message
}

func (s Subject) request() []string {
	var lines, paths, owners []string
	for _, file := range s.Files[:min(len(s.Files), shownFiles)] {
		paths = append(paths, file.Path)
	}
	if more := s.FileCount - len(paths); more > 0 {
		paths = append(paths, fmt.Sprintf("%d more", more))
	}
	if len(paths) > 0 {
		lines = append(lines, line("Files: %s", strings.Join(paths, ", ")))
	}
	for _, owner := range s.Approvers.Owners {
		owners = append(owners, string(owner))
	}
	if len(owners) > 0 {
		lines = append(lines, line("Waiting for %s", strings.Join(owners, ", ")))
	}
	return append(lines, line("Expires %s UTC", s.ExpiresAt.UTC().Format("2006-01-02 15:04")))
}

func (s Subject) answers() []string {
	const most = 3
	var lines []string
	add := func(status decision.Status, a decision.Answer) {
		lines = append(lines, line("%s by %s (%s)%s",
			audit.Capital(templates.In(policy.English).Status(status)), a.By.Login, audit.Source(a.Source), unlessEmpty(": %s", a.Note)))
	}
	if s.Block != nil {
		add(s.Status, *s.Block)
	}
	for _, approval := range s.Approvals[:min(len(s.Approvals), most)] {
		add(decision.StatusApproved, approval)
	}
	return lines
}

func unlessEmpty(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// line puts text on one line of at most MaxLine characters, and says so if it was cut.
func line(format string, args ...any) string {
	const cut = "… (cut here)"
	text := []rune(templates.Visible(strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")))
	if len(text) > MaxLine {
		return string(text[:MaxLine-len(cut)]) + cut
	}
	return string(text)
}
