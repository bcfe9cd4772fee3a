package site

import "github.com/approval-gate/approval-gate/templates/pages"

// Problem is why a request was not served.
type Problem string

// The problems, by their titles.
const (
	NotFound         Problem = "Not found"
	PagesOff         Problem = "The pages are off"
	SignInFailed     Problem = "Sign-in did not finish"
	SessionEnded     Problem = "Your session has ended"
	StaleForm        Problem = "That page was out of date"
	NothingToConfirm Problem = "Nothing to confirm"
	UnknownRisk      Problem = "There is no such risk"
	GitHubDown       Problem = "GitHub did not answer"
	Broken           Problem = "Something went wrong"

	Outdated      Problem = "This changed while you were reading"
	CannotAnswer  Problem = "You cannot give that answer"
	NoteMissing   Problem = "A note is required"
	NoteTooLong   Problem = "The note is too long"
	NoteUnsafe    Problem = "The note reads as part of the command"
	ChoiceMissing Problem = "Choose an option"
	PostRefused   Problem = "GitHub refused your comment"
	PostUnsure    Problem = "GitHub did not confirm your answer"
)

// Advice says what to do about it.
func (p Problem) Advice() string {
	return map[Problem]string{
		NotFound: "There is no such page, or GitHub does not list you as having access to its repository.",
		PagesOff: "The gate works without them. To switch them on, its operator sets `APPROVAL_GATE_PUBLIC_URL`, " +
			"`GITHUB_OAUTH_CLIENT_ID` and `GITHUB_OAUTH_CLIENT_SECRET`.",
		SignInFailed:     "It was cancelled, took more than ten minutes, began in another browser, or GitHub did not answer.",
		SessionEnded:     "Nothing was sent. Sign in, then press the button again.",
		StaleForm:        "Nothing was sent. Open the page again, then press the button again.",
		NothingToConfirm: "No such command of yours awaits confirmation. A new commit may have replaced it.",
		UnknownRisk:      "A decision's risk is `high`, `medium` or `low`.",
		GitHubDown:       "Nothing is shown or sent until GitHub says what you can read.",
		Broken:           "The cause is in the server's log.",

		Outdated:      "Nothing was sent. This is how the decision stands now.",
		CannotAnswer:  "Nothing was sent. This page shows who can answer.",
		NoteMissing:   "Nothing was sent. The contract asks you to say what you checked.",
		NoteTooLong:   "Nothing was sent. Keep it to 1,500 characters, and say the rest in a comment.",
		NoteUnsafe:    "Nothing was sent. Start it with a plain word.",
		ChoiceMissing: "Nothing was sent. Pick one of the options, or write your own answer as the note.",
		PostRefused: "Nothing was posted. The conversation may be locked, or you may have reached a rate limit. " +
			"Try again, or write the command on the pull request yourself.",
		PostUnsure: "It may have been posted. Press the button again: the pull request is searched first, so that you answer only once.",
	}[p]
}

// ProblemPage is a Problem with the link that leads on from it.
type ProblemPage struct {
	Problem

	// Next is zero if there is only the inbox.
	Next pages.Link
	// Note is what the viewer had written.
	Note string
}

// Labels of that link.
const (
	SignInAgain = "Sign in again"
	TryAgain    = "Try again"
	GoBack      = "Back to the page"
)
