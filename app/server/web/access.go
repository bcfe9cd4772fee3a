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

	"github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	// accessLife keeps the loss of access within five minutes, with room for replicas' clocks.
	accessLife = 4 * time.Minute
	// missLife lets a link work moments after access was given.
	missLife      = 5 * time.Second
	pageSize      = 100
	parallelReads = 8
)

var errGitHub = problem{http.StatusBadGateway, site.GitHubDown}

func (s *server) gitHub(token string) *github.Client {
	client := github.NewClient(s.client).WithAuthToken(token)
	client.BaseURL = s.api
	return client
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// allPages reads a list's first page, and the others that it names at once.
func allPages[T any](read func(*github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for next, last := 1, 1; next != 0; {
		pages, ends := make([][]T, last-next+1), make([]*github.Response, last-next+1)
		var group errgroup.Group
		group.SetLimit(parallelReads)
		for i := range pages {
			group.Go(func() (err error) {
				pages[i], ends[i], err = read(&github.ListOptions{Page: next + i, PerPage: pageSize})
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		end := ends[len(ends)-1]
		all, next, last = append(all, slices.Concat(pages...)...), end.NextPage, max(end.NextPage, end.LastPage)
	}
	return all, nil
}

// readAccess asks GitHub who a token's owner is, and which of the App's repositories they can read.
func (s *server) readAccess(ctx context.Context, client *github.Client) (store.Access, error) {
	access := store.Access{At: s.Now(), Repositories: map[int64]string{}, Teams: map[policy.Owner]bool{}}
	user, _, err := client.Users.Get(ctx, "")
	if err != nil {
		return access, err
	}
	access.Person = checks.Person{ID: user.GetID(), Login: user.GetLogin()}
	installations, err := allPages(func(page *github.ListOptions) ([]*github.Installation, *github.Response, error) {
		return client.Apps.ListUserInstallations(ctx, page)
	})
	if err != nil {
		return access, err
	}
	for _, installation := range installations {
		repositories, err := allPages(func(page *github.ListOptions) ([]*github.Repository, *github.Response, error) {
			list, response, err := client.Apps.ListUserRepos(ctx, installation.GetID(), page)
			if err != nil {
				return nil, nil, err
			}
			return list.Repositories, response, nil
		})
		if err != nil && !isRefusal(err) { // One suspended installation does not hide the others.
			return access, err
		}
		for _, repository := range repositories {
			access.Repositories[repository.GetID()] = repository.GetFullName()
			if repository.GetPermissions()["admin"] {
				access.Administered = append(access.Administered, repository.GetID())
			}
		}
	}
	return access, nil
}

// isRefusal reports whether GitHub said no, rather than failing to say.
func isRefusal(err error) bool {
	return statusOf(err) == http.StatusNotFound || statusOf(err) == http.StatusForbidden
}

// learn updates the session with what GitHub tells its token. If GitHub does
// not answer, the page fails: what was known before is not good enough.
func (v *visit) learn(ask func(context.Context, *github.Client) (store.Access, error)) error {
	ctx := v.r.Context()
	token, err := v.key.unseal(v.session.SealedToken)
	if err != nil {
		return cmp.Or(v.endSession(), errSignedOut)
	}
	access, err := ask(ctx, v.gitHub(token))
	if statusOf(err) == http.StatusUnauthorized {
		return cmp.Or(v.endSession(), errSignedOut)
	} else if err != nil {
		return fmt.Errorf("%w: %w", errGitHub, err)
	}
	v.session.Access = access
	return v.DB.Write(ctx, func(tx *store.Tx) error { return tx.SetAccess(ctx, v.session.ID, access) })
}

func (v *visit) refreshAccess(life time.Duration) error {
	if v.Now().Sub(v.session.Access.At).Abs() < life {
		return nil
	}
	return v.learn(v.readAccess)
}

// learnTeams finds out which of the teams among the owners the visitor is in.
func (v *visit) learnTeams(owners []policy.Owner) error {
	access := v.session.Access
	var unknown []policy.Owner
	for _, owner := range owners {
		team := owner.Key()
		_, known := access.Teams[team]
		if _, _, isTeam := team.Team(); isTeam && !known && !slices.Contains(unknown, team) {
			unknown = append(unknown, team)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return v.learn(func(ctx context.Context, client *github.Client) (store.Access, error) {
		active := make([]bool, len(unknown))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(parallelReads)
		for i, team := range unknown {
			group.Go(func() error {
				org, slug, _ := team.Team()
				// Members of child teams count here, as they do for CODEOWNERS.
				membership, _, err := client.Teams.GetTeamMembershipBySlug(ctx, org, slug, access.Person.Login)
				if active[i] = membership.GetState() == "active"; isRefusal(err) {
					return nil
				}
				return err
			})
		}
		err := group.Wait()
		for i, team := range unknown {
			access.Teams[team] = active[i]
		}
		return access, err
	})
}

// isAsked reports whether the visitor is among those who can still approve.
// The panel's teams must have been learnt.
func (v *visit) isAsked(w store.Waiting) bool {
	access, panel := v.session.Access, w.State.Approvers
	// A panel names only the first few admins.
	seated := panel.Tier == checks.TierAdmins && slices.Contains(access.Administered, w.Repository) ||
		slices.ContainsFunc(panel.Owners, func(owner policy.Owner) bool {
			return owner.Key() == access.Person.Handle().Key() || access.Teams[owner.Key()]
		})
	return seated && !panel.Barred.Has(access.Person) && !v.hasApproved(w.State)
}

func (v *visit) hasApproved(standing checks.State) bool {
	return slices.ContainsFunc(standing.Approvals, func(a checks.Answer) bool { return a.By.Is(v.session.Access.Person) })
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
		return slices.Sorted(maps.Keys(v.session.Access.Repositories)), "", nil
	}
	id, err := v.findRepository(func(id int64, fullName string) bool {
		if number != "" {
			return number == strconv.FormatInt(id, 10)
		}
		return strings.EqualFold(name, fullName)
	})
	return []int64{id}, v.session.Access.Repositories[id], err
}
