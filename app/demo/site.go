package demo

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/app/sandbox"
	content "github.com/approval-gate/approval-gate/templates/demo"
)

// routes puts the demo's page, the sandbox and the server on one address. Pull
// requests are where they would be on GitHub, so the App's links lead to them.
func (d *Demo) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", d.server)
	for _, path := range []string{"/api/v3/", "/api/graphql", "/login/oauth/"} {
		mux.Handle(path, d.github)
	}
	const pull = "/acme/{repo}/pull/{number}"
	for pattern, serve := range map[string]http.HandlerFunc{
		"GET /demo":                        d.showStory,
		"GET /acme/{repo}":                 d.showStory,
		"POST /demo/restart":               d.restart,
		"GET " + pull + "/files":           d.onPull(d.showPull),
		"POST /demo/step":                  d.takeStep,
		"POST /demo/open":                  d.openSample,
		"GET /acme/{repo}/compare/{range}": d.showDiff,
		"GET " + pull:                      d.onPull(d.showPull),
		"POST " + pull + "/{action}":       d.onPull(d.actOnPull),
	} {
		mux.Handle(pattern, http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			d.mu.Lock()
			defer d.mu.Unlock()
			serve(w, r)
		})))
	}
	return mux
}

func (d *Demo) showStory(w http.ResponseWriter, _ *http.Request) {
	d.show(w, http.StatusOK, d.view(d.story.pull))
}

func (d *Demo) showFailure(w http.ResponseWriter, status int, shown *sandbox.PullRequest, why string) {
	view := d.view(shown)
	view.Failure = why
	d.show(w, status, view)
}

func (d *Demo) showNotFound(w http.ResponseWriter) {
	d.showFailure(w, http.StatusNotFound, d.story.pull, d.story.text.NotFound)
}

func (d *Demo) show(w http.ResponseWriter, status int, view content.View) {
	if err := content.Send(w, status, view); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// showResult waits for what an action causes, and sends the browser there: to the pull request, or with none to the welcome.
func (d *Demo) showResult(w http.ResponseWriter, r *http.Request, pull *sandbox.PullRequest, err error) {
	switch err = errors.Join(err, d.settle(r.Context())); {
	case err != nil:
		d.showFailure(w, http.StatusConflict, pull, err.Error())
	case pull == nil:
		http.Redirect(w, r, content.HomeLink().URL, http.StatusSeeOther)
	default:
		http.Redirect(w, r, pullPath(pull)+"#latest", http.StatusSeeOther)
	}
}

func (d *Demo) takeStep(w http.ResponseWriter, r *http.Request) {
	s := &d.story
	// A double click or an old tab names a step that was taken already.
	if s.done < len(steps()) && r.PostFormValue("step") == strconv.Itoa(s.done+1) {
		_ = d.advance(r.Context()) // The guide tells of a step that went differently.
	}
	d.showResult(w, r, s.pull, nil)
}

func (d *Demo) restart(w http.ResponseWriter, r *http.Request) {
	d.story.restart()
	d.showResult(w, r, nil, nil)
}

func (d *Demo) openSample(w http.ResponseWriter, r *http.Request) {
	s, name := &d.story, r.PostFormValue("sample")
	if !slices.Contains(proposable(), name) {
		d.showNotFound(w)
		return
	}
	d.markSeen()
	d.showResult(w, r, s.open(s.shop, s.agent, withPlans(s.text.Samples[name])), nil)
}

// onPull serves the pull request that the path names.
func (d *Demo) onPull(serve func(http.ResponseWriter, *http.Request, *sandbox.PullRequest)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		repo := d.story.repositories[r.PathValue("repo")]
		if repo == nil || number < 1 || number > len(repo.PullRequests()) {
			d.showNotFound(w)
			return
		}
		serve(w, r, repo.PullRequests()[number-1])
	}
}

func (d *Demo) showPull(w http.ResponseWriter, _ *http.Request, pull *sandbox.PullRequest) {
	d.show(w, http.StatusOK, d.view(pull))
}

func (d *Demo) actOnPull(w http.ResponseWriter, r *http.Request, pull *sandbox.PullRequest) {
	s := &d.story
	commenter := slices.IndexFunc(s.commenters(), func(person *sandbox.Account) bool { return person.Login == r.PostFormValue("as") })
	d.markSeen()
	var err error
	switch action := r.PathValue("action"); {
	case action == "merge":
		err = s.merge(pull)
	case action == "push":
		err = s.push(pull)
	case action == "comment" && commenter >= 0:
		pull.Comment(s.commenters()[commenter], r.PostFormValue("body"))
	default:
		err = errors.New("the demo has no such action or person")
	}
	d.showResult(w, r, pull, err)
}

func (d *Demo) showDiff(w http.ResponseWriter, r *http.Request) {
	// Nothing in the demo rewrites history, so two dots mean the same as three.
	from, to, _ := strings.Cut(strings.Replace(r.PathValue("range"), "...", "..", 1), "..")
	if repo := d.story.repositories[r.PathValue("repo")]; repo != nil {
		if changes, found := repo.Compare(from, to); found {
			view := d.view(nil)
			view.Diff = &content.Diff{From: from, To: to, Files: fileViews(changes)}
			d.show(w, http.StatusOK, view)
			return
		}
	}
	d.showNotFound(w)
}
