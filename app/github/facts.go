package github

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

const (
	// lookupsPerQuery keeps a query well inside GitHub's time limit.
	lookupsPerQuery = 40
	// factsByRESTFor is how long a refusal keeps an installation from asking GraphQL for facts.
	factsByRESTFor = 10 * time.Minute
)

// Subject is the pull request that facts are about: reviews are read by its
// number and CI by its head.
type Subject struct {
	Pull int
	Head pr.SHA
}

// ReadFacts reads the wanted facts afresh, in one round where GraphQL answers them all.
func (c *Client) ReadFacts(ctx context.Context, subject Subject, wanted pr.Wanted) (pr.Facts, error) {
	return attempt(ctx, c, "read access, teams and CI", func() (pr.Facts, error) {
		return c.readFacts(ctx, subject, wanted, nil)
	})
}

// lookup is one fact that GraphQL can usually tell, and REST always.
type lookup struct {
	// addTo adds it to a query. accept stores the answer, and reports whether it is final.
	addTo      func(*repositoryQuery) (asked *field, accept func() bool)
	readByREST func(context.Context) error
}

// collector gathers facts from calls that run at once.
type collector struct {
	mu    sync.Mutex
	facts pr.Facts
}

func put[K comparable, V any](collected *collector, into map[K]V, key K, value V) {
	collected.mu.Lock()
	defer collected.mu.Unlock()
	into[key] = value
}

// readFacts reads the wanted facts. If baseQuery is given, the query that it makes is
// sent too, with as many of the facts as fit. It may be called twice.
func (c *Client) readFacts(ctx context.Context, subject Subject, wanted pr.Wanted, baseQuery func() *repositoryQuery) (pr.Facts, error) {
	collected := &collector{facts: pr.Facts{
		Access: map[policy.Owner]pr.Access{}, Teams: map[policy.Owner]pr.Team{},
		Memberships: map[pr.Membership]bool{}, Comments: map[pr.CommentRef]*pr.Comment{},
	}}
	group, ctx := NewGroup(ctx)
	lookups := c.lookups(collected, wanted)
	if c.installation.app.api.now().Unix() < c.installation.factsByRESTUntil.Load() {
		for _, one := range lookups {
			group.Go(func() error { return one.readByREST(ctx) })
		}
		lookups = nil
	}
	if baseQuery != nil {
		carried := lookups[:min(len(lookups), lookupsPerQuery)]
		lookups = lookups[len(carried):]
		group.Go(func() error { return c.lookUp(ctx, carried, baseQuery) })
	}
	for batch := range slices.Chunk(lookups, lookupsPerQuery) {
		group.Go(func() error { return c.lookUp(ctx, batch, nil) })
	}

	for _, ref := range wanted.Comments {
		if ref.Kind == pr.Review && subject.Pull == 0 {
			continue
		}
		group.Go(func() error {
			comment, err := c.readComment(ctx, subject.Pull, ref)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			put(collected, collected.facts.Comments, ref, comment)
			return nil
		})
	}
	collected.facts.Paths = map[pr.Span][]string{}
	for _, span := range wanted.Paths {
		group.Go(func() error {
			paths, err := c.readSpanPaths(ctx, span)
			put(collected, collected.facts.Paths, span, paths)
			return err
		})
	}
	if wanted.Writers {
		group.Go(func() (err error) {
			collected.facts.Writers, err = c.readWriters(ctx)
			return err
		})
	}
	if wanted.CI {
		group.Go(func() (err error) {
			collected.facts.CI, err = c.readCI(ctx, subject.Head)
			return err
		})
	}
	err := group.Wait()
	return collected.facts, err
}

// lookUp asks GraphQL, then REST for whatever is not final, so that an odd
// answer is never taken for "no access" or "no such team".
func (c *Client) lookUp(ctx context.Context, lookups []lookup, baseQuery func() *repositoryQuery) error {
	q := c.newQuery("Facts")
	if baseQuery != nil {
		q = baseQuery()
	}
	fields, accepts := make([]*field, len(lookups)), make([]func() bool, len(lookups))
	for i, one := range lookups {
		fields[i], accepts[i] = one.addTo(q)
		fields[i].tolerates = anyError
	}
	err := c.run(ctx, q)
	failure, failed := errors.AsType[graphQLError](err)
	refused := failed && len(failure.Path) == 0 && len(lookups) > 0
	if err != nil && !refused {
		return err
	}

	group, ctx := NewGroup(ctx)
	if refused && baseQuery != nil {
		group.Go(func() error { return c.run(ctx, baseQuery()) })
	}
	for i, one := range lookups {
		refused = refused || fields[i].tolerated.Type == "FORBIDDEN"
		if !fields[i].answered || !accepts[i]() {
			group.Go(func() error { return one.readByREST(ctx) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if refused {
		c.installation.factsByRESTUntil.Store(c.installation.app.api.now().Add(factsByRESTFor).Unix())
	}
	return nil
}

// lookups returns the facts that must be read, and stores those that are known without a call.
func (c *Client) lookups(collected *collector, wanted pr.Wanted) []lookup {
	var lookups []lookup
	for _, user := range wanted.Access {
		if login, ok := user.User(); ok && isName(login) {
			lookups = append(lookups, c.accessLookup(login, func(access pr.Access) { put(collected, collected.facts.Access, user, access) }))
		} else {
			collected.facts.Access[user] = pr.NoAccess
		}
	}
	for _, team := range wanted.Teams {
		if slug, ok := c.ownTeam(team); ok {
			lookups = append(lookups, c.teamLookup(slug, func(found pr.Team) { put(collected, collected.facts.Teams, team, found) }))
		} else {
			collected.facts.Teams[team] = pr.Team{}
		}
	}
	for _, membership := range wanted.Memberships {
		slug, isTeam := c.ownTeam(membership.Team)
		if login, isUser := membership.User.User(); isTeam && isUser && isName(login) {
			lookups = append(lookups, c.membershipLookup(slug, login, func(active bool) { put(collected, collected.facts.Memberships, membership, active) }))
		} else {
			collected.facts.Memberships[membership] = false
		}
	}
	return lookups
}
