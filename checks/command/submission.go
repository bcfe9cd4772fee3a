package command

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// Submission is a comment or review that matters to the gate, as first written. Its text is not kept.
type Submission struct {
	Ref      pr.CommentRef  `json:"ref"`
	Author   pr.Person      `json:"author"`
	At       time.Time      `json:"at"`
	Commands []Command      `json:"commands,omitempty"`
	Review   pr.ReviewState `json:"review,omitempty"`
	Commit   pr.SHA         `json:"commit,omitempty"`
	ViaApp   bool           `json:"via_app,omitempty"`
	// Received is when its webhook came; zero if it was found in the thread.
	Received time.Time `json:"received,omitzero"`
	// Edited is set when it was found already edited, so its first text is unknown.
	Edited bool `json:"-"`
}

// Edit is a webhook's report that a comment was edited, deleted or dismissed.
type Edit struct {
	Ref pr.CommentRef `json:"ref"`
	// Commands are those left in it.
	Commands  []Command `json:"commands,omitempty"`
	Deleted   bool      `json:"deleted,omitempty"`
	Dismissed bool      `json:"dismissed,omitempty"`
	// WasPlain is set when the text before the edit held no command.
	WasPlain bool `json:"was_plain,omitempty"`
}

// Read returns what matters in a comment, if anything does.
func Read(c pr.Comment) (Submission, bool) {
	if c.Own {
		return Submission{}, false
	}
	s := Submission{
		Ref: c.Ref, Author: c.Author, At: c.CreatedAt, Commands: Parse(c.Body),
		Review: c.Review, Commit: c.Commit, ViaApp: c.ViaApp, Edited: c.Edited,
	}
	return s, len(s.Commands) > 0 || c.Review == pr.ReviewApproved || c.Review == pr.ReviewChanges
}

// Grants reports whether the submission can bring a pull request closer to green.
func (s Submission) Grants() bool {
	return s.Review == pr.ReviewApproved || slices.ContainsFunc(s.Commands, func(c Command) bool { return c.Verb.Grants() && c.Fault == "" })
}

// Objects reports whether the submission can take a green away.
func (s Submission) Objects() bool {
	return s.Review == pr.ReviewChanges || slices.ContainsFunc(s.Commands, func(c Command) bool { return c.Verb.Objects() && c.Fault == "" })
}

// FoundInThread reports whether it was read from the thread, not from its webhook.
func (s Submission) FoundInThread() bool { return s.Received.IsZero() }

// Edits are all that were reported for a pull request.
type Edits []Edit

// Deleted reports whether the comment was deleted.
func (edits Edits) Deleted(ref pr.CommentRef) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Ref == ref && e.Deleted })
}
