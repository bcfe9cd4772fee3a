package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// commentKind is named after the webhook event that reports it.
type commentKind string

const (
	issueComment  commentKind = "issue_comment"
	review        commentKind = "pull_request_review"
	reviewComment commentKind = "pull_request_review_comment"
)

// Verdict is the state of a review.
type Verdict string

// The verdicts a reviewer can give.
const (
	Approve        Verdict = "APPROVED"
	RequestChanges Verdict = "CHANGES_REQUESTED"
	CommentOnly    Verdict = "COMMENTED"

	dismissed Verdict = "DISMISSED"
)

// Comment is a comment in the conversation, a review, or a review's comment on a line.
type Comment struct {
	ID      int64
	Author  *Account
	Created time.Time

	pull      *PullRequest
	kind      commentKind
	body      string
	via       *App
	editor    *Account
	edited    time.Time
	reactions []reaction

	verdict Verdict  // of a review
	commit  *commit  // of a review or review comment
	review  *Comment // of a review comment
	path    string   // of a review comment
}

type reaction struct {
	content string
	by      *Account
}

// Comment adds a comment to the conversation.
func (p *PullRequest) Comment(who *Account, body string) *Comment {
	defer p.g.act()()
	return p.post(&Comment{kind: issueComment, Author: who, body: body})
}

// CommentThrough comments as a person, by an App that holds their token.
func (p *PullRequest) CommentThrough(app *App, who *Account, body string) *Comment {
	defer p.g.act()()
	return p.post(&Comment{kind: issueComment, Author: who, body: body, via: app})
}

// CommentWithID comments under the id that the comment had in an earlier sandbox,
// so that a database written against that one fits this one too.
func (p *PullRequest) CommentWithID(id int64, who *Account, body string) *Comment {
	const rangeOfKind = 100_000_000 // see post
	defer p.g.act()()
	p.g.lastID = max(p.g.lastID, id%rangeOfKind)
	return p.post(&Comment{ID: id, kind: issueComment, Author: who, body: body})
}

// ReplyByEmail comments with CRLF line ends and the App's last comment quoted underneath.
func (p *PullRequest) ReplyByEmail(who *Account, body string) *Comment {
	defer p.g.act()()
	if own := p.appComments(); len(own) > 0 {
		last := own[len(own)-1]
		body += "\n\nOn " + last.Created.Format("Mon, 2 Jan 2006") + ", " + last.Author.Login + " wrote:\n> " + strings.ReplaceAll(last.body, "\n", "\n> ")
	}
	return p.post(&Comment{kind: issueComment, Author: who, body: strings.ReplaceAll(body, "\n", "\r\n")})
}

// Review submits a review of the head commit.
func (p *PullRequest) Review(who *Account, verdict Verdict, body string) *Comment {
	defer p.g.act()()
	return p.post(&Comment{kind: review, Author: who, body: body, verdict: verdict, commit: p.state.head})
}

// ReviewComment comments on a file's first line. As on GitHub, an empty review comes with it.
func (p *PullRequest) ReviewComment(who *Account, path, body string) *Comment {
	defer p.g.act()()
	parent := p.post(&Comment{kind: review, Author: who, verdict: CommentOnly, commit: p.state.head})
	return p.post(&Comment{kind: reviewComment, Author: who, body: body, commit: p.state.head, review: parent, path: path})
}

func (p *PullRequest) post(c *Comment) *Comment {
	// Each kind has its own range of ids on GitHub, so ids do not order comments of different kinds.
	first := map[commentKind]int64{reviewComment: 2_200_000_000, issueComment: 3_300_000_000, review: 4_400_000_000}
	c.ID, c.pull, c.Created = cmp.Or(c.ID, first[c.kind]+p.g.nextID()), p, p.g.now()
	p.state.comments = append(p.state.comments, c)
	p.g.comments[c.nodeID()] = c
	c.raise(choose(c.kind == review, "submitted", "created"), c.Author, object{})
	return c
}

// Comments returns the conversation, oldest first, without reviews.
func (p *PullRequest) Comments() []*Comment {
	defer p.g.lock()()
	return p.state.commentsOf(issueComment)
}

// AppComments returns the comments of the App under test, oldest first.
func (p *PullRequest) AppComments() []*Comment {
	defer p.g.lock()()
	return p.appComments()
}

func (p *PullRequest) appComments() []*Comment {
	return filter(p.state.comments, func(c *Comment) bool { return c.Author == p.g.app.Bot })
}

func (s *PullState) commentsOf(kind commentKind) []*Comment {
	return filter(s.comments, func(c *Comment) bool { return c.kind == kind })
}

// Body returns the comment's present text.
func (c *Comment) Body() string {
	defer c.pull.g.lock()()
	return c.body
}

// Reactions returns the reactions by their REST names, such as "+1", oldest first.
func (c *Comment) Reactions() []string {
	defer c.pull.g.lock()()
	return each(c.reactions, func(r reaction) string { return r.content })
}

// Edit replaces the text. The author stays the same, whoever edits.
func (c *Comment) Edit(who *Account, body string) {
	defer c.pull.g.act()()
	c.edit(who, body)
}

func (c *Comment) edit(who *Account, body string) {
	changes := object{"body": object{"from": c.body}}
	c.body, c.editor, c.edited = body, who, c.pull.g.now()
	c.raise("edited", who, object{"changes": changes})
}

// Delete removes a comment or review comment.
func (c *Comment) Delete(who *Account) {
	defer c.pull.g.act()()
	c.pull.state.comments = without(c.pull.state.comments, c)
	c.raise("deleted", who, object{})
}

// Dismiss dismisses a review.
func (c *Comment) Dismiss(who *Account) {
	defer c.pull.g.act()()
	c.verdict = dismissed
	c.raise("dismissed", who, object{})
}

// react adds a reaction unless it is there already.
func (c *Comment) react(who *Account, content string) (added bool) {
	if added = !slices.Contains(c.reactions, reaction{content, who}); added {
		c.reactions = append(c.reactions, reaction{content, who})
	}
	return added
}

func (c *Comment) updated() time.Time { return choose(c.editor == nil, c.Created, c.edited) }

// readable is false for a comment that was deleted, or that lagging reads do not have yet.
func (c *Comment) readable() bool { return slices.Contains(c.pull.visible().comments, c) }

func (c *Comment) raise(action string, who *Account, payload object) {
	pull := c.pull
	pull.state.updated = pull.g.now()
	if !pull.Repository.sendsEvent(string(c.kind)) {
		return
	}
	rendered := c.json()
	switch c.kind {
	case issueComment:
		if pull.g.quirks.WebhooksOmitApp {
			rendered["performed_via_github_app"] = nil
		}
		payload["comment"], payload["issue"] = rendered, pull.issueJSON()
	case review:
		rendered["state"] = strings.ToLower(string(c.verdict))
		payload["review"], payload["pull_request"] = rendered, pull.simpleJSON(&pull.state)
	case reviewComment:
		payload["comment"], payload["pull_request"] = rendered, pull.simpleJSON(&pull.state)
	}
	pull.Repository.raise(string(c.kind), action, who, payload)
}
