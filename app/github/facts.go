package github

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/approval-gate/approval-gate/checks/ci"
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
		return c.readFacts(ctx, subject, wanted)
	})
}

// lookup is one fact that GraphQL can usually tell, and REST always.
type lookup struct {
	addTo func(*repositoryQuery) *field
	// accept stores GraphQL's answer, and reports whether it is final.
	accept     func() bool
	readByREST func(context.Context) error
}

// storeIn returns the function that sets one key of a map which calls under way share.
func storeIn[K comparable, V any](mu *sync.Mutex, into map[K]V, key K) func(V) {
	return func(value V) {
		mu.Lock()
		defer mu.Unlock()
		into[key] = value
	}
}

// readFacts reads the wanted facts. It also sends the query that each of the other functions
// makes, with as many of the facts as fit. Such a function may be called twice.
func (c *Client) readFacts(ctx context.Context, subject Subject, wanted pr.Wanted, others ...func() *repositoryQuery) (pr.Facts, error) {
	var mu sync.Mutex
	facts := pr.Facts{
		Access: map[policy.Owner]pr.Access{}, Teams: map[policy.Owner]pr.Team{}, Memberships: map[pr.Membership]bool{},
		Comments: map[pr.CommentRef]*pr.Comment{}, Paths: map[pr.Span][]string{},
	}
	group, ctx := NewGroup(ctx)
	lookups := c.lookups(wanted, facts, &mu)
	if c.installation.app.api.now().Unix() < c.installation.factsByRESTUntil.Load() {
		for _, one := range lookups {
			group.Go(func() error { return one.readByREST(ctx) })
		}
		lookups = nil
	}
	for _, other := range others {
		carried := lookups[:min(len(lookups), lookupsPerQuery)]
		lookups = lookups[len(carried):]
		group.Go(func() error { return c.lookUp(ctx, carried, other) })
	}
	for batch := range slices.Chunk(lookups, lookupsPerQuery) {
		group.Go(func() error { return c.lookUp(ctx, batch, nil) })
	}

	for _, ref := range wanted.Comments {
		if ref.Kind != pr.Review || subject.Pull != 0 {
			group.Go(func() error {
				comment, err := c.readComment(ctx, subject.Pull, ref)
				storeIn(&mu, facts.Comments, ref)(comment)
				return err
			})
		}
	}
	for _, span := range wanted.Paths {
		group.Go(func() error {
			paths, err := c.readSpanPaths(ctx, span)
			storeIn(&mu, facts.Paths, span)(paths)
			return err
		})
	}
	if wanted.Writers {
		readInto(group, &facts.Writers, func() (*pr.Writers, error) { return c.readWriters(ctx) })
	}
	if wanted.CI {
		readInto(group, &facts.CI, func() (*ci.Results, error) { return c.readCI(ctx, subject.Head) })
	}
	err := group.Wait()
	return facts, err
}

// lookUp asks GraphQL, then REST for whatever is not final, so that an odd
// answer is never taken for "no access" or "no such team".
func (c *Client) lookUp(ctx context.Context, lookups []lookup, other func() *repositoryQuery) error {
	q := c.newQuery("Facts")
	if other != nil {
		q = other()
	}
	fields := make([]*field, len(lookups))
	for i, one := range lookups {
		fields[i] = one.addTo(q)
		fields[i].tolerates = anyError
	}
	err := c.run(ctx, q)
	failure, failed := errors.AsType[graphQLError](err)
	refused := failed && len(failure.Path) == 0 && len(lookups) > 0
	if err != nil && !refused {
		return err
	}

	group, ctx := NewGroup(ctx)
	if refused && other != nil {
		group.Go(func() error { return c.run(ctx, other()) })
	}
	for i, one := range lookups {
		refused = refused || fields[i].failure != nil && fields[i].failure.Type == "FORBIDDEN"
		if !fields[i].answered || !one.accept() {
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
func (c *Client) lookups(wanted pr.Wanted, facts pr.Facts, mu *sync.Mutex) []lookup {
	var lookups []lookup
	for _, user := range wanted.Access {
		if login, ok := user.User(); ok && isName(login) {
			lookups = append(lookups, c.accessLookup(login, storeIn(mu, facts.Access, user)))
		} else {
			facts.Access[user] = pr.NoAccess
		}
	}
	for _, team := range wanted.Teams {
		if slug, ok := c.ownTeam(team); ok {
			lookups = append(lookups, c.teamLookup(slug, storeIn(mu, facts.Teams, team)))
		} else {
			facts.Teams[team] = pr.Team{}
		}
	}
	for _, membership := range wanted.Memberships {
		slug, isTeam := c.ownTeam(membership.Team)
		if login, isUser := membership.User.User(); isTeam && isUser && isName(login) {
			lookups = append(lookups, c.membershipLookup(slug, login, storeIn(mu, facts.Memberships, membership)))
		} else {
			facts.Memberships[membership] = false
		}
	}
	return lookups
}
