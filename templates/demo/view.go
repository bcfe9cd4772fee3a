package demo

import (
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
)

// View is the demo's page: the guide, beside a pull request, a diff or the welcome.
type View struct {
	Guide   Guide
	Welcome string
	Tabs    []Tab
	Pull    *Pull
	Diff    *Diff
	// Failure is why the visitor's last action did nothing.
	Failure string
}

// Guide is where the visitor stands in the story.
type Guide struct {
	Steps   []Step
	Done    int
	Strayed bool // the last step ended differently, after the visitor's own actions
	// Alone means that the visitor has changed the check since that step, or looks at something else.
	Alone bool
	// StoryURL is set when the story's pull request is not the one shown.
	StoryURL string
	Ending   string
	Proposes []Choice // the pull requests that the visitor can open
}

// Last returns the step just taken, or nil.
func (g Guide) Last() *Step { return g.step(g.Done - 1) }

// Next returns the step to take, or nil at the end.
func (g Guide) Next() *Step { return g.step(g.Done) }

// Number is the next step's, counted from 1.
func (g Guide) Number() int { return g.Done + 1 }

func (g Guide) step(i int) *Step {
	if i < 0 || i >= len(g.Steps) {
		return nil
	}
	return &g.Steps[i]
}

// Choice is an option of a form.
type Choice struct{ Value, Label string }

// Tab links to a pull request.
type Tab struct {
	Number  int
	Title   string
	URL     string
	Current bool
}

// Pull is a pull request as GitHub would show it.
type Pull struct {
	Tab

	Repository   string
	Author       string
	Branch, Base string
	Merged       bool
	Blocked      bool
	Files        []File
	Timeline     []Event
	Check        Check
	Reply        string // what the comment box offers
	People       []string
}

// Event is a comment, or, if it has an Action, something else that somebody did.
type Event struct {
	Who       string
	Body      string
	Reactions []string
	Action    string
	Commit    string
	Fresh     bool // it came with the visitor's last action
	Latest    bool // the page opens there
}

// Check is the App's check run on the head commit. It has no title until the App has answered.
type Check struct {
	Name                 string
	Conclusion           string
	Title, Summary, Text string
	DetailsURL           string
	Commit               string
}

// Diff is the change between two commits.
type Diff struct {
	From, To string
	Files    []File
}

// File is one file of a diff.
type File struct {
	Path  string
	Lines []string
}

func shortSHA(sha string) string { return pr.SHA(sha).Short() }

func initial(login string) string { return strings.ToUpper(login[:1]) }

func emoji(reaction string) string {
	return map[string]string{
		"+1": "👍", "-1": "👎", "laugh": "😄", "confused": "😕", "heart": "❤️", "hooray": "🎉", "rocket": "🚀", "eyes": "👀",
	}[reaction]
}

func lineKind(line string) string {
	return map[string]string{"+": "added", "-": "removed", "@": "hunk"}[line[:min(len(line), 1)]]
}
