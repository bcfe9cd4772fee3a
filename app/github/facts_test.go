package github_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestAccessAndTeamsAreTheSameThroughGraphQLAndREST(t *testing.T) {
	t.Parallel()
	faults := map[string]func(*world){
		"GraphQL":        func(*world) {},
		"query rejected": func(w *world) { w.Fail(sandbox.GraphQL("collaborators"), sandbox.GraphQLError("FORBIDDEN")) },
		"older schema":   func(w *world) { w.Fail(sandbox.GraphQL("collaborators"), sandbox.UnknownField("collaborators")) },
		"only direct collaborators listed": func(w *world) {
			w.connect(rewriting(w.GitHub, func(_, answer string) string {
				return strings.ReplaceAll(answer, `[{"node":{"login":"admin"},"permission":"ADMIN"}]`, "[]")
			}))
		},
		"REST denies a team's access": func(w *world) {
			w.Fail(sandbox.REST("GET", "/teams/{team_slug}/repos/"), sandbox.Refusal(http.StatusForbidden, "Resource not accessible by integration"))
		},
	}
	for _, field := range []string{"collaborators", "organization", "team", "members", "repositories", "permission"} {
		faults["no "+field] = func(w *world) { w.Fail(sandbox.GraphQL(field), sandbox.PartialData(field)) }
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, sandbox.Quirks{StrangersNotFound: true})
			junior, admin := w.User("security"), w.User("admin")
			w.acme.AddOwner(admin)
			w.repo.Grant(w.User("reader"), sandbox.Triage)
			w.team.CreateChild("appsec", junior)
			w.team.Invite(w.User("invited"))
			secret, readers, elsewhere := w.acme.CreateTeam("secret"), w.acme.CreateTeam("readers"), w.acme.CreateTeam("elsewhere")
			secret.MakeSecret()
			w.repo.GrantTeam(secret, sandbox.Write)
			w.repo.GrantTeam(readers, sandbox.Read)
			w.acme.CreateRepository("shop-docs").GrantTeam(elsewhere, sandbox.Write)
			w.Organization("other").CreateTeam("security", w.author)
			fault(w)

			access := map[policy.Owner]pr.Access{
				"@security-owner": pr.Write, "@security": pr.Write, "@admin": pr.Admin, "@reader": pr.Read,
				"@auth": pr.NoAccess, "@invited": pr.NoAccess, "@..": pr.NoAccess, "someone@example.com": pr.NoAccess,
			}
			canOwn := map[policy.Owner]bool{
				"@acme/security": true, "@acme/appsec": true, "@acme/secret": false, "@acme/readers": false,
				"@acme/elsewhere": false, "@acme/missing": false, "@other/security": false, "@acme/..": false,
			}
			memberships := map[pr.Membership]bool{
				{Team: "@acme/security", User: "@security-owner"}: true, {Team: "@acme/security", User: "@security"}: true,
				{Team: "@acme/appsec", User: "@security-owner"}: false, {Team: "@acme/security", User: "@invited"}: false,
				{Team: "@acme/security", User: "@owner"}: false, {Team: "@acme/missing", User: "@author"}: false,
				{Team: "@other/security", User: "@author"}: false,
			}
			read, err := w.client.ReadPull(t.Context(), github.PullQuery{Number: w.open().Number, Wanted: pr.Wanted{
				Access: keys(access), Teams: keys(canOwn), Memberships: keys(memberships), Writers: true,
			}})
			require.NoError(t, err)

			assert.Equal(t, "Change", read.Pull.Title)
			assert.Equal(t, access, read.Facts.Access)
			assert.Equal(t, memberships, read.Facts.Memberships)
			require.Len(t, read.Facts.Teams, len(canOwn))
			for team, want := range canOwn {
				assert.Equal(t, want, read.Facts.Teams[team].CanOwn, team)
			}
			assert.ElementsMatch(t, pr.People{person(w.owner), person(junior)}, read.Facts.Teams["@acme/security"].Members)
			assert.ElementsMatch(t, pr.People{person(w.owner), person(junior), person(admin), person(w.author)}, read.Facts.Writers.All)
			assert.Equal(t, pr.People{person(admin)}, read.Facts.Writers.Admins)
		})
	}
}

func keys[K comparable, V any](all map[K]V) []K { return slices.Collect(maps.Keys(all)) }

func TestFactsThatNeitherAPIWillTellAreAnError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	w.Fail(sandbox.GraphQL("team"), sandbox.PartialData("team"))
	for _, status := range []int{http.StatusForbidden, http.StatusBadGateway} {
		rule := w.Fail(sandbox.REST("GET", "/teams/"), sandbox.Status(status))
		_, err := w.client.ReadFacts(t.Context(), github.Subject{}, pr.Wanted{Teams: []policy.Owner{"@acme/security"}})
		requirePassing(t, err, fmt.Sprint(status))
		rule.Remove()
	}
}

func TestRefusedFactsAreNotAskedOfGraphQLAgainAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	refusal := w.Fail(sandbox.GraphQL("collaborators"), sandbox.GraphQLError("FORBIDDEN"))
	for _, step := range []struct {
		wait time.Duration
		hits int
	}{{0, 1}, {time.Minute, 1}, {time.Hour, 2}} {
		w.clock.Advance(step.wait)
		assert.Equal(t, pr.Write, w.facts(pr.Wanted{Access: []policy.Owner{"@author"}}).Access["@author"])
		assert.Equal(t, step.hits, refusal.Hits())
	}
}

func TestLargeTeamAndManyFacts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	wanted := pr.Wanted{Teams: []policy.Owner{"@acme/security"}}
	for i := range 110 {
		w.team.Add(w.User(fmt.Sprint("member-", i)))
		wanted.Access = append(wanted.Access, policy.Owner(fmt.Sprint("@member-", i)))
	}
	w.team.Add(w.User("member"))
	last := pr.Membership{Team: "@acme/security", User: "@member"}
	wanted.Memberships = []pr.Membership{last}

	facts := w.facts(wanted)
	assert.Len(t, facts.Teams["@acme/security"].Members, 100)
	assert.True(t, facts.Teams["@acme/security"].More)
	assert.True(t, facts.Memberships[last], "a hundred others match the search first")
	assert.Len(t, facts.Access, 110)
	assert.Equal(t, pr.Write, facts.Access["@member-109"])
	assert.Len(t, w.Calls(sandbox.GraphQL("Facts")), 3)
}

func TestSingleComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	edited, deleted := pull.Comment(w.owner, "first"), pull.Comment(w.owner, "gone")
	refs := []pr.CommentRef{
		{Kind: pr.IssueComment, ID: pull.CommentThrough(w.OtherApp("agent"), w.owner, "by an agent").ID},
		{Kind: pr.IssueComment, ID: edited.ID},
		{Kind: pr.IssueComment, ID: deleted.ID},
		{Kind: pr.ReviewComment, ID: pull.ReviewComment(w.owner, "main.go", "on a line").ID},
		{Kind: pr.Review, ID: pull.Review(w.owner, sandbox.Approve, "in a review").ID},
	}
	at, owner := w.clock.Now(), person(w.owner)
	w.clock.Advance(time.Second)
	edited.Edit(w.owner, "second")
	deleted.Delete(w.owner)

	facts, err := w.client.ReadFacts(t.Context(), github.Subject{Pull: pull.Number}, pr.Wanted{Comments: refs})
	require.NoError(t, err)
	assert.Equal(t, map[pr.CommentRef]*pr.Comment{
		refs[0]: {Ref: refs[0], Author: owner, CreatedAt: at, Body: "by an agent", ViaApp: true},
		refs[1]: {Ref: refs[1], Author: owner, CreatedAt: at, Body: "second", Edited: true},
		refs[2]: nil,
		refs[3]: {Ref: refs[3], Author: owner, CreatedAt: at, Body: "on a line"},
		refs[4]: {Ref: refs[4], Author: owner, CreatedAt: at, Body: "in a review", Review: pr.ReviewApproved, Commit: head(pull)},
	}, facts.Comments)
}

func TestCIIsOfOneCommitAndLeavesTheAppOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Quirks{})
	pull := w.open()
	w.repo.ReportCI(pull.Head(), "earlier", sandbox.Success)
	sha := pull.Push(w.author, sandbox.Files{"b": "b"})
	require.NoError(t, w.publish(pull))
	want := []ci.Run{{Name: "lint", State: ci.Skipped}, {Name: "test", State: ci.Failed}, {Name: "deploy", State: ci.Pending}}
	w.repo.ReportCI(sha, "test", sandbox.Success)
	w.repo.ReportCI(sha, "test", sandbox.Failure)
	w.repo.ReportCI(sha, "lint", sandbox.Neutral)
	w.repo.SetStatus(w.author, sha, "deploy", sandbox.Pending)
	w.repo.QueueSuite(w.OtherApp("idle"), sha)
	for i := range 120 {
		w.repo.ReportCI(sha, fmt.Sprint("shard ", i), sandbox.Success)
		want = append(want, ci.Run{Name: fmt.Sprint("shard ", i), State: ci.Succeeded})
	}

	facts, err := w.client.ReadFacts(t.Context(), github.Subject{Head: head(pull)}, pr.Wanted{CI: true})
	require.NoError(t, err)
	var runs []ci.Run
	for _, run := range facts.CI.Runs {
		runs = append(runs, ci.Run{Name: run.Name, State: run.State})
	}
	assert.ElementsMatch(t, want, runs)
	suites := map[string]ci.State{}
	for _, suite := range facts.CI.Suites {
		suites[suite.App] = suite.State
	}
	assert.Equal(t, map[string]ci.State{ci.Actions: ci.Failed, "idle": ci.Pending}, suites)

	w.After(sandbox.REST("GET", "/check-runs"), func(sandbox.Call) { w.repo.ReportCI(sha, "late", sandbox.Failure) }).Times(1)
	_, err = w.client.ReadFacts(t.Context(), github.Subject{Head: head(pull)}, pr.Wanted{CI: true})
	require.ErrorIs(t, err, github.ErrStale, "a run that arrives between pages")
}
