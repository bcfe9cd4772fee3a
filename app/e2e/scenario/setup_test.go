package scenario_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func TestThePagesNameTheNextStepUntilAPullRequestIsGated(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gatetest.Options{Files: files{"approval.yml": ""}})
	get := func(path string) *httptest.ResponseRecorder {
		page := httptest.NewRecorder()
		w.Server.ServeHTTP(page, httptest.NewRequest(http.MethodGet, path, nil))
		return page
	}
	next := func(words ...string) {
		t.Helper()
		w.Wait(5 * time.Second)
		for _, path := range []string{"/", "/setup?token=old", "/setup/callback?code=used"} {
			w.says(get(path).Body.String(), words...)
			w.Equal(len(words) > 0, strings.Contains(get(path).Body.String(), "Next step"), path)
		}
		w.Equal(http.StatusOK, get("/setup").Code)
	}

	w.Installation.Uninstall()
	next("Next step: install the App", `href="`+w.GitHub.URL()+"/apps/"+w.GitHub.App().Slug+`/installations/new"`)
	w.Acme.Install()
	w.open(docs()).Close(w.Author)
	next("Next step: write a contract")

	first := w.open(contract(""))
	first.do(w.PlatformOwner, "/approve {id}")
	first.merge()
	next("Next step: require the check")

	w.open(cart()).is(pr.NeedsApproval)
	next()
	w.GitHub.Fail(sandbox.Any, sandbox.Status(http.StatusBadGateway))
	w.Restart()
	w.says(get("/setup").Body.String(), "The set-up is finished")
}
