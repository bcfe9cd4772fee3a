package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	// accessLife keeps the loss of access within five minutes, with room for replicas' clocks.
	accessLife = 4 * time.Minute
	// missLife lets a link work moments after access was given.
	missLife      = 5 * time.Second
	parallelReads = 8
)

var errGitHub = problem{http.StatusBadGateway, site.GitHubDown}

// readAccess asks GitHub who a token's owner is, and which of the App's repositories they can read.
func (v *visit) readAccess(user *github.User) (store.Access, error) {
	ctx, cancel := context.WithTimeout(v.r.Context(), 2*gitHubTimeout)
	defer cancel()
	access := store.Access{At: v.Now(), Repositories: map[int64]string{}, Teams: map[policy.Owner]bool{}}
	var err error
	if access.Person, err = user.Self(ctx); err != nil {
		return access, err
	}
	repositories, err := user.InstalledRepositories(ctx)
	for _, repository := range repositories {
		access.Repositories[repository.ID] = repository.String()
		if repository.Access == pr.Admin {
			access.Administered = append(access.Administered, repository.ID)
		}
	}
	return access, err
}

// withToken makes calls as the visitor. It ends the session if GitHub no longer takes their token.
func (v *visit) withToken(call func(*github.User) error) error {
	token, err := v.key.unseal(v.session.SealedToken)
	if err != nil {
		return cmp.Or(v.endSession(), errSignedOut)
	}
	if err = call(v.api.User(token)); errors.Is(err, github.ErrBadToken) {
		return cmp.Or(v.endSession(), errSignedOut)
	}
	return err
}

// refreshAccess asks GitHub again if its last answer is older than life. If it
// does not answer, the page fails: what was known before is not good enough.
func (v *visit) refreshAccess(life time.Duration) error {
	if v.Now().Sub(v.session.Access.At).Abs() < life {
		return nil
	}
	return v.withToken(func(user *github.User) error {
		access, err := v.readAccess(user)
		if err != nil {
			return fmt.Errorf("%w: %w", errGitHub, err)
		}
		v.session.Access = access
		return v.saveAccess()
	})
}

func (v *visit) saveAccess() error {
	ctx := v.r.Context()
	return v.DB.WriteFirst(ctx, func(tx *store.Tx) error { return tx.SetAccess(ctx, v.session.ID, v.session.Access) })
}

// unknownTeams returns the decisions' teams of which the session does not say whether the visitor is a member.
func (v *visit) unknownTeams(cases ...store.Case) []policy.Owner {
	unknown := map[policy.Owner]bool{}
	for _, c := range cases {
		for _, team := range teamsOf(c) {
			if _, known := v.session.Access.Teams[team]; !known {
				unknown[team] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unknown))
}

// readTeams asks GitHub about the unknown teams. One that it will not tell of stays unknown.
func (v *visit) readTeams(cases ...store.Case) error {
	teams := v.unknownTeams(cases...)
	if len(teams) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(v.r.Context(), gitHubTimeout)
	defer cancel()
	return v.withToken(func(user *github.User) error {
		member, failures := make([]bool, len(teams)), make([]error, len(teams))
		var group errgroup.Group
		group.SetLimit(parallelReads)
		for i, team := range teams {
			group.Go(func() error {
				member[i], failures[i] = user.IsMember(ctx, team, v.me().Login)
				return failures[i]
			})
		}
		if err := group.Wait(); errors.Is(err, github.ErrBadToken) {
			return err
		} else if err != nil {
			v.logFailure(err)
		}
		for i, team := range teams {
			if failures[i] == nil {
				v.session.Access.Teams[team] = member[i]
			}
		}
		return v.saveAccess()
	})
}

// findRepository returns the id of a repository that the visitor can read. It
// does the same whether any other exists or not.
func (v *visit) findRepository(matches func(id int64, fullName string) bool) (int64, error) {
	for _, life := range []time.Duration{accessLife, missLife} {
		if err := v.refreshAccess(life); err != nil {
			return 0, err
		}
		for id, name := range v.session.Access.Repositories {
			if matches(id, name) {
				return id, nil
			}
		}
	}
	return 0, errNotFound
}

// scope returns the repository that the address names, or else all that the visitor can read.
func (v *visit) scope() (ids []int64, name string, err error) {
	number, name := v.r.PathValue("repository"), v.r.URL.Query().Get("repository")
	if owner := v.r.PathValue("owner"); owner != "" {
		name = owner + "/" + v.r.PathValue("name")
	}
	if number == "" && name == "" {
		return v.readable(), "", nil
	}
	id, err := v.findRepository(func(id int64, fullName string) bool {
		if number != "" {
			return number == strconv.FormatInt(id, 10)
		}
		return strings.EqualFold(name, fullName)
	})
	return []int64{id}, v.session.Access.Repositories[id], err
}

// readable returns the ids of the repositories that the visitor can read.
func (v *visit) readable() []int64 { return slices.Sorted(maps.Keys(v.session.Access.Repositories)) }
