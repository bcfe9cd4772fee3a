package github

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	gh "github.com/google/go-github/v62/github"
)

// byNameFor is how long a GitHub that lacks the routes by id is not asked for them again.
const byNameFor = 10 * time.Minute

// API is one GitHub's REST API, before anyone has signed in. It is safe for concurrent use.
type API struct {
	root *url.URL
	via  http.RoundTripper
	now  func() time.Time

	// servesIDs is set once a route by id has answered. byNameUntil is in Unix seconds.
	servesIDs   atomic.Bool
	byNameUntil atomic.Int64
}

// NewAPI checks the address of a REST API. It makes no call. via and now may be nil.
func NewAPI(v3URL string, via http.RoundTripper, now func() time.Time) (*API, error) {
	root, err := parseRoot(v3URL)
	if err != nil {
		return nil, err
	}
	root.Path += "/"
	if via == nil {
		via = pooledTransport(defaultMaxConcurrent)
	}
	if now == nil {
		now = time.Now
	}
	return &API{root: root, via: via, now: now}, nil
}

// caller returns a caller whose credentials, if it has any, are never renewed.
func (a *API) caller(signed http.RoundTripper) caller {
	return newCaller(a.root, &transport{limits: newLimits(a.now), slots: make(chan struct{}, defaultMaxConcurrent), session: &http.Client{Transport: signed}})
}

// inRepository returns a caller for one repository's endpoints. It addresses the repository by id, as
// GitHub's redirects and links do, because another repository can take a name at any time.
// It uses the name only if there is no id, or if this server lacks those routes, which GitHub does not document.
func (a *API) inRepository(call caller, current func() Repo) caller {
	return func(ctx context.Context, r request) (*gh.Response, error) {
		repo := current()
		byID, byName := call.below("repositories/"+strconv.FormatInt(repo.ID, 10)), call.below(repo.path())
		if repo.ID == 0 || a.now().Unix() < a.byNameUntil.Load() {
			return byName(ctx, r)
		}
		response, err := byID(ctx, r)
		if err == nil {
			a.servesIDs.Store(true)
		}
		// Every repository has collaborators, so asking for them tells a missing route from a missing thing.
		if a.servesIDs.Load() || !lacksRoute(err) || !lacksRoute(byID.send(ctx, http.MethodGet, "collaborators?per_page=1", nil, nil)) {
			return response, err
		}
		if named, err := get[restRepository](ctx, call, repo.path()); named.ID != repo.ID {
			return nil, cmp.Or(unlessMissing(err), errMoved)
		}
		a.byNameUntil.Store(a.now().Add(byNameFor).Unix())
		return byName(ctx, r)
	}
}

func lacksRoute(err error) bool {
	return hasStatus(err, http.StatusNotFound, http.StatusNotImplemented)
}
