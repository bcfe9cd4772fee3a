package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"

	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
)

// User makes calls with a person's token: a personal one, or one that they gave the App by signing in.
// A token that GitHub no longer accepts gives [ErrBadToken], and what it cannot see gives [ErrNotFound].
type User struct {
	api  *API
	rest caller
}

// User returns the client of a token. It is cheap.
func (a *API) User(token string) *User {
	return &User{api: a, rest: a.caller(&oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), Base: a.via})}
}

func (u *User) in(repo Repo) caller { return u.api.inRepository(u.rest, func() Repo { return repo }) }

// Self returns the token's owner.
func (u *User) Self(ctx context.Context) (pr.Person, error) {
	user, err := get[restUser](ctx, u.rest, "user")
	return user.person(), err
}

// UserRepository is a repository to which a person was given access.
type UserRepository struct {
	Repo

	Access   pr.Access
	Archived bool
	// OpenIssues counts open pull requests too.
	OpenIssues int
}

func userRepositories(listed []restRepository, installation int64) []UserRepository {
	repos := make([]UserRepository, len(listed))
	for i, one := range listed {
		repos[i] = UserRepository{Repo: one.repo(installation), Access: pr.Read, Archived: one.Archived, OpenIssues: one.OpenIssues}
		if one.Permissions != nil {
			repos[i].Access = one.Permissions.access()
		}
	}
	return repos
}

// Repositories lists all of the person's repositories.
func (u *User) Repositories(ctx context.Context) ([]UserRepository, error) {
	listed, err := list[restRepository](ctx, u.rest, "user/repos")
	return userRepositories(listed, 0), err
}

// InstalledRepositories lists those of the person's repositories on which the App that issued the token is installed.
func (u *User) InstalledRepositories(ctx context.Context) ([]UserRepository, error) {
	installations, _, err := countedList[struct{ ID int64 }](ctx, u.rest, "user/installations")
	if err != nil {
		return nil, err
	}
	var repos []UserRepository
	for _, installation := range installations {
		listed, _, err := countedList[restRepository](ctx, u.rest, pathOf("user/installations/%d/repositories", installation.ID))
		// One suspended installation does not hide the others.
		if unlessHidden(err) != nil {
			return nil, err
		}
		repos = append(repos, userRepositories(listed, installation.ID)...)
	}
	return repos, nil
}

// IsMember reports whether a person is an active member of a team or of a team below it. A refusal to say is an error.
func (u *User) IsMember(ctx context.Context, team policy.Owner, login string) (bool, error) {
	organization, slug, _ := team.Team()
	return isMember(ctx, u.rest, organization, slug, login)
}

// Diff is a comparison as one call gives it, for showing and never for a verdict.
type Diff struct {
	MergeBase pr.SHA
	// Changes lack modes and old blob ids. One is Unscanned if GitHub gave no patch, as for a binary file or a large change.
	Changes []policy.Change
	// Incomplete is set if GitHub may have left files out.
	Incomplete bool
}

// Diff reads the changes from where head left base, to head.
func (u *User) Diff(ctx context.Context, repo Repo, base, head pr.SHA) (Diff, error) {
	// The page size limits commits only.
	found, err := get[restComparison](ctx, u.in(repo), comparePath(string(base), head, 1, 1))
	if isUndiffable(err) {
		return Diff{Incomplete: true}, nil
	}
	diff := Diff{MergeBase: found.MergeBase.SHA, Incomplete: len(found.Files) >= maxComparedFiles}
	for _, listed := range found.Files {
		file := changedFile{Change: policy.Change{FileChange: listed.change()}, before: entry{size: unknownSize}}
		file.usePatch(listed.Patch)
		diff.Changes = append(diff.Changes, file.Change)
	}
	return diff, markIf(isMissing(err) || errors.Is(err, errMoved), ErrNotFound, err)
}

// DiffBlobs works out one file's changed lines from its two blobs, for showing. A binary file has none.
func (u *User) DiffBlobs(ctx context.Context, repo Repo, file policy.FileChange) (policy.Change, error) {
	change := policy.Change{FileChange: file}
	var texts [2][]byte
	for i, oid := range []string{file.OldBlob, file.NewBlob} {
		if oid == "" {
			continue
		}
		text, err := readBlob(ctx, u.in(repo), oid)
		if err != nil || len(text) > policy.MaxFileScanBytes {
			return change, markNotFound(err)
		}
		if isBinary(text) {
			change.Content = policy.Binary
			return change, nil
		}
		texts[i] = text
	}
	err := diffTexts(&change, texts[0], texts[1])
	return change, err
}

// PostComment comments on a pull request as the person, and never tries twice. After ErrRefused, ErrBadToken
// or a RateLimitError there is no comment; after any other error there may be one.
func (u *User) PostComment(ctx context.Context, repo Repo, number int, body string) (pr.Post, error) {
	posted, err := postComment(ctx, u.in(repo), number, body)
	return posted, markIf(errors.Is(err, ErrUnavailable) || errors.Is(err, ErrGone) || errors.Is(err, errMoved), ErrRefused, err)
}

// CommentsSince lists the comments in a pull request's conversation that were written or edited since a time, oldest first.
// It does not set Own.
func (u *User) CommentsSince(ctx context.Context, repo Repo, number int, since time.Time) ([]pr.Comment, error) {
	listed, err := list[restComment](ctx, u.in(repo), pathOf("issues/%d/comments?since=", number)+url.QueryEscape(since.UTC().Format(time.RFC3339)))
	return convert(listed, func(one restComment) pr.Comment { return one.comment(pr.IssueComment, Identity{}) }), markNotFound(err)
}

// Pull is a pull request as REST gives it.
type Pull struct {
	Number int
	State  pr.PullState
	// Merged is never set in a list.
	Merged bool
	URL    string `json:"html_url"`
	Head   struct{ SHA pr.SHA }
	Base   struct {
		Ref  string
		Repo struct {
			DefaultBranch string `json:"default_branch"`
		}
	}
	Stack *struct{ Base struct{ Ref string } }
}

// Pull reads a pull request.
func (u *User) Pull(ctx context.Context, repo Repo, number int) (Pull, error) {
	pull, err := get[Pull](ctx, u.in(repo), pathOf("pulls/%d", number))
	return pull, markNotFound(err)
}

// OpenPulls lists open pull requests, oldest first. A head, written OWNER:BRANCH, keeps only those from that branch.
func (u *User) OpenPulls(ctx context.Context, repo Repo, head string) ([]Pull, error) {
	path := "pulls?direction=asc"
	if head != "" {
		path += "&head=" + url.QueryEscape(head)
	}
	return list[Pull](ctx, u.in(repo), path)
}

// ListedRun is a check run with its text.
type ListedRun struct {
	ID         int64
	Name       plan.CheckName
	App        RunApp
	Conclusion verdict.Conclusion
	Output     struct{ Title, Text string }
}

// CheckRuns lists the latest run of each name in each of a commit's suites.
func (u *User) CheckRuns(ctx context.Context, repo Repo, head pr.SHA) ([]ListedRun, error) {
	runs, _, err := countedList[ListedRun](ctx, u.in(repo), pathOf("commits/%s/check-runs", string(head)))
	return runs, markIf(says(err, http.StatusForbidden, "not accessible by personal access token"), ErrFineGrainedToken, err)
}

// RequiredChecks lists what a branch requires, as far as the token and the account's plan show it.
func (u *User) RequiredChecks(ctx context.Context, repo Repo, branch string) ([]RequiredCheck, error) {
	classic, classicErr := classicChecks(ctx, u.in(repo), branch)
	ruled, rulesErr := rulesetChecks(ctx, u.in(repo), branch)
	return append(ruled, classic...), errors.Join(unlessHidden(classicErr), unlessHidden(rulesErr))
}
