package web

import (
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/approval-gate/approval-gate/templates/pages"
	"github.com/approval-gate/approval-gate/templates/site"
)

// problem is an error that the visitor is told about.
type problem struct {
	status int
	page   site.Problem
}

func (p problem) Error() string { return string(p.page) }

var (
	// errNotFound is also the answer about what the visitor may not see.
	errNotFound  = problem{http.StatusNotFound, site.NotFound}
	errForged    = problem{http.StatusForbidden, site.StaleForm}
	errSignedOut = errors.New("not signed in")
)

func (v *visit) fail(err error) {
	known, ok := errors.AsType[problem](err)
	if !ok {
		known = problem{http.StatusInternalServerError, site.Broken}
	}
	if known.status >= http.StatusInternalServerError || known.page == site.SignInFailed {
		v.logFailure(err)
	}
	page := site.ProblemPage{Problem: known.page, Next: v.nextLink(known), Note: v.r.PostFormValue("note")}
	if err := v.render(known.status, "problem", string(known.page), page); err != nil {
		v.logFailure(err)
		v.w.WriteHeader(http.StatusInternalServerError)
	}
}

func (v *visit) logFailure(err error) {
	if v.r.Context().Err() == nil {
		v.Logger.Error().Err(err).Str("route", v.r.Pattern).Msg("a page failed")
	}
}

// nextLink is where to go after a problem. Reloading would repeat a form, or use a sign-in's code twice.
func (v *visit) nextLink(p problem) pages.Link {
	switch {
	case p == errNotFound:
		return pages.Link{}
	case v.r.URL.Path == CallbackPath:
		return pages.Link{Label: site.SignInAgain, URL: v.PublicURL + signInPath(v.afterSignIn)}
	case p.page == site.SessionEnded:
		return pages.Link{Label: site.SignInAgain, URL: v.PublicURL + signInPath(v.pageOfForm())}
	case v.r.Method == http.MethodPost:
		return pages.Link{Label: site.GoBack, URL: v.PublicURL + v.pageOfForm()}
	case p.status >= http.StatusInternalServerError:
		return pages.Link{Label: site.TryAgain, URL: v.PublicURL + v.r.URL.RequestURI()}
	default:
		return pages.Link{}
	}
}

// pageOfForm is the path of the page whose form was posted.
func (v *visit) pageOfForm() string {
	switch posted := v.r.URL.EscapedPath(); {
	case v.r.PathValue("id") != "":
		return path.Dir(posted)
	case strings.HasPrefix(posted, "/auth/"):
		return "/"
	default:
		return posted
	}
}
