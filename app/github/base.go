package github

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// readOtherBase corrects a read whose base is not the default branch: its
// CODEOWNERS is the base's, and in a stack its base is the stack's.
func (c *Client) readOtherBase(ctx context.Context, read *PullRead, withText bool) error {
	var stackBase string
	var codeowners *Blob
	open := read.Pull.State == pr.Open
	group, groupCtx := NewGroup(ctx)
	group.Go(func() (err error) {
		stackBase, err = c.stackBase(groupCtx, read.Pull.Number, read.OwnBase)
		return err
	})
	group.Go(func() (err error) {
		codeowners, err = c.codeownersAt(groupCtx, read.BaseTip, withText, open)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}

	switch stackBase {
	case "", read.OwnBase:
		read.Governance.Codeowners = codeowners
		return nil
	case read.DefaultBranch:
		read.Pull.Base, read.BaseTip = stackBase, read.DefaultTip
		return nil
	}
	read.Pull.Base = stackBase
	tip, err := c.branchTip(ctx, stackBase)
	if isMissing(err) && !open {
		read.Governance.Codeowners = codeowners
		return nil
	}
	if err != nil {
		return err
	}
	read.BaseTip = tip
	read.Governance.Codeowners, err = c.codeownersAt(ctx, tip, withText, open)
	return err
}

// stackBase returns the base of the pull request's stack, if it is in one.
func (c *Client) stackBase(ctx context.Context, number int, ownBase string) (string, error) {
	pull, err := get[Pull](ctx, c.rest, pathOf("pulls/%d", number))
	switch {
	case err != nil:
		return "", err
	case pull.Base.Ref != ownBase:
		return "", fmt.Errorf("%w: the base is given as both %q and %q", ErrStale, ownBase, pull.Base.Ref)
	case pull.Stack == nil:
		return "", nil
	case pull.Stack.Base.Ref == "":
		return "", incomplete("the stack's base")
	default:
		return pull.Stack.Base.Ref, nil
	}
}

func (c *Client) branchTip(ctx context.Context, branch string) (pr.SHA, error) {
	// The slashes of a branch's name are part of this path.
	ref, err := get[struct{ Object restObject }](ctx, c.rest, "git/ref/heads/"+strings.ReplaceAll(url.PathEscape(branch), "%2F", "/"))
	if err == nil && ref.Object.SHA == "" {
		err = incomplete("the tip of " + branch)
	}
	return ref.Object.SHA, err
}

// codeownersAt reads CODEOWNERS at a commit. A commit that GitHub cannot find
// yet would look like one without the file, so it is asked for too.
func (c *Client) codeownersAt(ctx context.Context, tip pr.SHA, withText, mustExist bool) (*Blob, error) {
	q := c.newQuery("Codeowners")
	commit := q.addObject(q.repository, string(tip), "oid", nil)
	search := q.addSearch(q.repository, string(tip), policy.CodeownersPaths(), withText)
	if err := c.run(ctx, q); err != nil {
		return nil, err
	}
	if mustExist && !commit.answered {
		return nil, fmt.Errorf("%w: commit %s is missing", ErrStale, tip.Short())
	}
	return search.found(), nil
}
