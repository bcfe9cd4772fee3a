package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc64"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const hourlyBudget = 5000

// request is an API call being served.
type request struct {
	*http.Request

	g          *GitHub
	call       Call
	route      *route
	params     map[string]string
	input      input
	malformed  bool // the body is not JSON
	credential *credential
	repo       *Repository // on routes that name one
	nullField  string      // see PartialData
	header     http.Header // of the answer
}

// input has the fields of every kind of request body.
type input struct {
	checkRunInput

	Secret, Body, Content string
	Labels, Reviewers     []string
	TeamReviewers         []string `json:"team_reviewers"`
	Query                 string
	Variables             map[string]any
}

// response is what a call gets. One with no status is a dropped connection.
type response struct {
	status int
	body   any // rendered as JSON
}

func ok(body any) *response { return &response{status: http.StatusOK, body: body} }

func created(body any) *response { return &response{status: http.StatusCreated, body: body} }

func refuse(status int, message string) *response {
	return &response{status: status, body: object{"message": message, "documentation_url": "https://docs.github.com/rest", "status": strconv.Itoa(status)}}
}

func notFound() *response { return refuse(http.StatusNotFound, "Not Found") }

func forbidden(message string) *response { return refuse(http.StatusForbidden, message) }

func invalid(message string) *response { return refuse(http.StatusUnprocessableEntity, message) }

// ServeHTTP serves the REST API under /api/v3, GraphQL at /api/graphql, and the sign-in and App creation pages.
func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, byID, isAPI := g.apiPath(r)
	if !isAPI {
		g.pages().ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	c := &request{Request: r, g: g, repo: byID, header: http.Header{}}
	c.route, c.params = findRoute(r.Method, path)
	c.malformed = len(body) > 0 && json.Unmarshal(body, &c.input) != nil
	c.call = Call{Method: r.Method, Route: c.route.pattern, Path: path, Query: r.URL.Query(), Body: string(body)}
	c.call.Write = r.Method != http.MethodGet && c.route.auth == tokenAuth && (path != graphQLRoute || strings.HasPrefix(c.input.Query, "mutation"))

	latency := c.begin()
	defer c.end()
	result := c.perform(latency)
	if result.status == 0 {
		panic(http.ErrAbortHandler)
	}
	c.write(w, result)
}

func (c *request) begin() (latency time.Duration) {
	defer c.g.lock()()
	traffic := &c.g.traffic
	traffic.inFlight++
	traffic.peak = max(traffic.peak, traffic.inFlight)
	if holder := c.g.tokens[bearer(c.Request)]; holder != nil && holder.installation != nil {
		c.call.Installation = holder.installation.ID
	}
	return traffic.latency
}

func (c *request) end() {
	defer c.g.act()()
	c.g.traffic.inFlight--
	c.g.traffic.calls = append(c.g.traffic.calls, c.call)
}

// perform takes the call through its hooks, fault and latency.
// A call that has set out takes effect even if its caller gives up meanwhile.
func (c *request) perform(latency time.Duration) *response {
	time.Sleep(latency / 2)
	before, serve, after := c.g.claimRules(c.call)
	for _, hook := range before {
		hook(c.call)
	}
	secondHalf, cancel := context.WithTimeout(c.Context(), latency/2)
	defer cancel()
	result := serve(c)
	c.call.Status = result.status
	for _, hook := range after {
		hook(c.call)
	}
	<-secondHalf.Done()
	return result
}

// execute answers as GitHub does when nothing goes wrong.
func (c *request) execute() *response {
	defer c.g.act()()
	if refusal := c.authorize(); refusal != nil {
		return refusal
	}
	if c.malformed {
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	return c.route.serve(c)
}

func (c *request) write(w http.ResponseWriter, result *response) {
	header, now := w.Header(), c.g.now()
	header.Set("Date", now.Format(http.TimeFormat))
	setBudget(header, 1, now.Add(time.Hour))
	header.Set("X-Ratelimit-Resource", choose(c.call.Route == graphQLRoute, "graphql", "core"))
	maps.Copy(header, c.header)

	var body []byte
	if result.body != nil {
		header.Set("Content-Type", "application/json; charset=utf-8")
		body = must(json.Marshal(result.body))
	}
	if c.Method == http.MethodGet && result.status == http.StatusOK {
		tag := fmt.Sprintf(`W/"%x"`, crc64.Checksum(body, crc64.MakeTable(crc64.ECMA)))
		header.Set("Etag", tag)
		header.Set("Cache-Control", "private, max-age=60, s-maxage=60")
		if c.Header.Get("If-None-Match") == tag {
			c.call.Status, body = http.StatusNotModified, nil
		}
	}
	w.WriteHeader(c.call.Status)
	_, _ = w.Write(body) // A caller that has gone needs no answer.
}

func setBudget(header http.Header, used int, reset time.Time) {
	header.Set("X-Ratelimit-Limit", strconv.Itoa(hourlyBudget))
	header.Set("X-Ratelimit-Remaining", strconv.Itoa(hourlyBudget-used))
	header.Set("X-Ratelimit-Used", strconv.Itoa(used))
	header.Set("X-Ratelimit-Reset", decimal(reset.Unix()))
}

// page answers with the requested page of a list, and Link headers for the others.
// With a key, the list is wrapped in an object that also has its total_count.
func page[T, U any](c *request, key string, items []T, render func(T) U) *response {
	list := each(pageOf(c, "page", items), render)
	return ok(choose[any](key == "", list, object{key: list, "total_count": len(items)}))
}

// pageOf returns the page of items that the named query parameter selects, and links the answer to the next.
func pageOf[T any](c *request, parameter string, items []T) []T {
	number, _ := strconv.Atoi(c.call.Query.Get(parameter))
	size, _ := strconv.Atoi(c.call.Query.Get("per_page"))
	number, size = max(number, 1), choose(size > 0, min(size, 100), 30)
	last := (len(items) + size - 1) / size
	if number > last {
		return nil
	}
	if number < last {
		link := func(to int, relation string) string {
			query := c.URL.Query()
			query.Set(parameter, strconv.Itoa(to))
			return fmt.Sprintf("<%s%s?%s>; rel=%q", c.g.api(), c.call.Path, query.Encode(), relation)
		}
		c.header.Set("Link", link(number+1, "next")+choose(parameter == "page", ", "+link(last, "last"), ""))
	}
	return items[(number-1)*size : min(number*size, len(items))]
}
