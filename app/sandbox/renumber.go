package sandbox

// commentRange is the step between the id ranges of the kinds of comment.
const commentRange = 100_000_000

// CommentWithID comments under the id that the comment had in an earlier sandbox,
// so that a database written against that one fits this one too.
func (p *PullRequest) CommentWithID(id int64, who *Account, body string) *Comment {
	defer p.g.act()()
	last := p.g.lastID
	p.g.lastID = id%commentRange - 1
	comment := p.post(&Comment{kind: issueComment, Author: who, body: body})
	p.g.lastID = max(last, p.g.lastID)
	return comment
}
