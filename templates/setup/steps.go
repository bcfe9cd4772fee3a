package setup

import (
	"html"
	"html/template"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/templates/pages"
)

// Step is a stage of the set-up after the App is created. It is empty while not known.
type Step string

// The steps, in order.
const (
	Install       Step = "install"
	WriteContract Step = "write_contract"
	RequireCheck  Step = "require_check"
	Done          Step = "done"
)

// Title names the step.
func (s Step) Title() string {
	return map[Step]string{Install: "Install the App", WriteContract: "Write a contract", RequireCheck: "Require the check"}[s]
}

// Next is the step that an admin should take now.
type Next struct {
	Step Step
	// InstallURL is GitHub's page that installs the App.
	InstallURL string
	// Root is the address of the pages.
	Root string
}

// Pending reports whether there is a step to take.
func (n Next) Pending() bool { return n.Taken() >= 0 }

// Text says what to do, with code in backticks.
func (n Next) Text() string {
	return "Next step: " + map[Step]string{
		Install: "install the App on the repositories that it should gate, at " + n.InstallURL,
		WriteContract: "write a contract. Run `approval-gate init` in a clone, and merge the `approval.yml` that it writes. " +
			"Until then pull requests only get a preview.",
		RequireCheck: "require the check `approval-gate` in the default branch's ruleset, with this App as its source, and open a pull request. " +
			"`approval-gate doctor OWNER/REPO` tells whether that is done. A contract in `mode: observe` only previews, so remove that line first.",
	}[n.Step]
}

var backticked = regexp.MustCompile("`([^`]*)`")

// Notice is Text for the top of a page, or empty if there is no step to take.
func (n Next) Notice() template.HTML {
	if !n.Pending() {
		return ""
	}
	text := backticked.ReplaceAllString(html.EscapeString(n.Text()), "<code>$1</code>")
	if address := html.EscapeString(n.InstallURL); n.Step == Install {
		text = strings.Replace(text, address, `<a href="`+address+`">`+address+`</a>`, 1)
	}
	return template.HTML(`<p id="next-step" class="notice info">` + text + `</p>`)
}

// Steps lists them all.
func (Next) Steps() []Step { return []Step{Install, WriteContract, RequireCheck} }

// Taken is how many of the steps are behind the one to take, or -1 if there is none.
func (n Next) Taken() int { return slices.Index(n.Steps(), n.Step) }

// Send answers with the page that the set-up link shows once the App exists.
func (n Next) Send(w http.ResponseWriter) {
	send(w, http.StatusOK, "steps", pages.Frame{Title: "Set-up", Root: n.Root}, n)
}
