package sandbox

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
)

const (
	restPrefix  = "/api/v3"
	graphQLPath = "/api/graphql"
)

// Listen serves on a free loopback port until stop is called. The handler is the
// sandbox itself or something wrapped around it. Call Listen before anything is created.
func (g *GitHub) Listen(handler http.Handler) (stop func()) {
	defer g.lock()()
	server := httptest.NewServer(handler)
	g.url = server.URL
	return func() { _ = server.Config.Close() } // Unlike server.Close, this does not wait for blocked calls.
}

// URL returns the root of the web pages, without a trailing slash.
func (g *GitHub) URL() string {
	defer g.lock()()
	return g.url
}

// RESTURL returns the root of the REST API, with a trailing slash.
func (g *GitHub) RESTURL() string { return g.URL() + restPrefix + "/" }

// GraphQLURL returns the address of the GraphQL API.
func (g *GitHub) GraphQLURL() string { return g.URL() + graphQLPath }

// Transport returns a RoundTripper that hands every request to the handler, with no socket.
func Transport(handler http.Handler) http.RoundTripper { return inProcess{handler} }

type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(request *http.Request) (response *http.Response, err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way.
			response, err = nil, io.ErrUnexpectedEOF
		} else if cause != nil {
			panic(cause)
		}
	}()
	incoming := request.Clone(request.Context())
	if incoming.Body == nil {
		incoming.Body = http.NoBody
	}
	defer func() { _ = incoming.Body.Close() }()
	recorder := httptest.NewRecorder()
	if request.Context().Err() == nil {
		t.handler.ServeHTTP(recorder, incoming)
	}
	if err := request.Context().Err(); err != nil {
		return nil, fmt.Errorf("call the sandbox: %w", err)
	}
	response = recorder.Result()
	response.Request = request
	return response, nil
}
