package github

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/approval-gate/approval-gate/checks"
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
	Head checks.SHA
}

// ReadFacts reads the wanted facts afresh, in one round where GraphQL answers them all.
func (c *Client) ReadFacts(ctx context.Context, subject Subject, wanted checks.Wanted) (checks.Facts, error) {
	return attempt(ctx, c, "read access, teams and CI", func() (checks.Facts, error) {
		return c.readFacts(ctx, subject, wanted, nil)
	})
}

// lookup is one fact that GraphQL can usually tell, and REST always.
type lookup struct {
	// ask adds it to a query. accept takes the answer, and reports whether that settled it.
	ask    func(*repositoryQuery) (asked *field, accept func() bool)
	settle func(context.Context) error
}

// factSheet collects facts from calls that run at once.
type factSheet struct {
	mu    sync.Mutex
	facts checks.Facts
}

func note[K comparable, V any](sheet *factSheet, into map[K]V, key K, value V) {
	sheet.mu.Lock()
	defer sheet.mu.Unlock()
	into[key] = value
}

// readFacts reads the wanted facts. If host is given, its query is sent too, and
// carries as many of them as fit. host may be called twice.
func (c *Client) readFacts(ctx context.Context, subject Subject, wanted checks.Wanted, host func() *repositoryQuery) (checks.Facts, error) {
	sheet := &factSheet{facts: checks.Facts{
		Access: map[policy.Owner]checks.Access{}, Teams: map[policy.Owner]checks.Team{},
		Memberships: map[checks.Membership]bool{}, Comments: map[checks.CommentRef]*checks.Comment{},
	}}
	group, ctx := NewGroup(ctx)
	lookups := c.lookups(sheet, wanted)
	if c.installation.app.api.now().Unix() < c.installation.factsByRESTUntil.Load() {
		for _, one := range lookups {
			group.Go(func() error { return one.settle(ctx) })
		}
		lookups = nil
	}
	if host != nil {
		carried := lookups[:min(len(lookups), lookupsPerQuery)]
		lookups = lookups[len(carried):]
		group.Go(func() error { return c.lookUp(ctx, carried, host) })
	}
	for batch := range slices.Chunk(lookups, lookupsPerQuery) {
		group.Go(func() error { return c.lookUp(ctx, batch, nil) })
	}

	for _, ref := range wanted.Comments {
		if ref.Kind == checks.Review && subject.Pull == 0 {
			continue
		}
		group.Go(func() error {
			comment, err := c.readComment(ctx, subject.Pull, ref)
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
			note(sheet, sheet.facts.Comments, ref, comment)
			return nil
		})
	}
	sheet.facts.Paths = map[pr.Span][]string{}
	for _, span := range wanted.Paths {
		group.Go(func() error {
			paths, err := c.readSpanPaths(ctx, span)
			note(sheet, sheet.facts.Paths, span, paths)
			return err
		})
	}
	if wanted.Writers {
		group.Go(func() (err error) {
			sheet.facts.Writers, err = c.readWriters(ctx)
			return err
		})
	}
	if wanted.CI {
		group.Go(func() (err error) {
			sheet.facts.CI, err = c.readCI(ctx, subject.Head)
			return err
		})
	}
	err := group.Wait()
	return sheet.facts, err
}

// lookUp asks GraphQL, then REST for whatever that left in doubt, so that an odd
// answer is never taken for "no access" or "no such team".
func (c *Client) lookUp(ctx context.Context, lookups []lookup, host func() *repositoryQuery) error {
	q := c.newQuery("Facts")
	if host != nil {
		q = host()
	}
	fields, accepts := make([]*field, len(lookups)), make([]func() bool, len(lookups))
	for i, one := range lookups {
		fields[i], accepts[i] = one.ask(q)
		fields[i].tolerates = anyError
	}
	err := c.run(ctx, q)
	failure, failed := errors.AsType[graphQLError](err)
	refused := failed && len(failure.Path) == 0 && len(lookups) > 0
	if err != nil && !refused {
		return err
	}

	group, ctx := NewGroup(ctx)
	if refused && host != nil {
		group.Go(func() error { return c.run(ctx, host()) })
	}
	for i, one := range lookups {
		refused = refused || fields[i].tolerated.Type == "FORBIDDEN"
		if !fields[i].answered || !accepts[i]() {
			group.Go(func() error { return one.settle(ctx) })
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

// lookups returns what must be asked, and notes at once what need not be.
func (c *Client) lookups(sheet *factSheet, wanted checks.Wanted) []lookup {
	var lookups []lookup
	for _, user := range wanted.Access {
		if login, ok := user.User(); ok && isName(login) {
			lookups = append(lookups, c.accessLookup(login, func(access checks.Access) { note(sheet, sheet.facts.Access, user, access) }))
		} else {
			sheet.facts.Access[user] = checks.NoAccess
		}
	}
	for _, team := range wanted.Teams {
		if slug, ok := c.ownTeam(team); ok {
			lookups = append(lookups, c.teamLookup(slug, func(found checks.Team) { note(sheet, sheet.facts.Teams, team, found) }))
		} else {
			sheet.facts.Teams[team] = checks.Team{}
		}
	}
	for _, membership := range wanted.Memberships {
		slug, isTeam := c.ownTeam(membership.Team)
		if login, isUser := membership.User.User(); isTeam && isUser && isName(login) {
			lookups = append(lookups, c.membershipLookup(slug, login, func(active bool) { note(sheet, sheet.facts.Memberships, membership, active) }))
		} else {
			sheet.facts.Memberships[membership] = false
		}
	}
	return lookups
}
