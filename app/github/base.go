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
	readInto(group, &stackBase, func() (string, error) { return c.stackBase(groupCtx, read.Pull.Number, read.OwnBase) })
	readInto(group, &codeowners, func() (*Blob, error) { return c.codeownersAt(groupCtx, read.BaseTip, withText, open) })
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
func (c *Client) codeownersAt(ctx context.Context, tip pr.SHA, withText, mustExist bool) (found *Blob, err error) {
	q := c.newQuery("Codeowners")
	commit := q.addObject(q.repository, string(tip), "oid", nil)
	q.addFile(q.repository, string(tip), policy.CodeownersPaths(), withText, &found)
	if err = c.run(ctx, q); err == nil && mustExist && !commit.answered {
		err = fmt.Errorf("%w: commit %s is missing", ErrStale, tip.Short())
	}
	return found, err
}

// BranchOwners is a branch's tip, and its CODEOWNERS without the text; nil if it has none.
type BranchOwners struct {
	Tip        pr.SHA
	Codeowners *Blob
}

// ReadBranchOwners reads the CODEOWNERS of a branch other than the default. A missing branch is ErrNotFound.
func (c *Client) ReadBranchOwners(ctx context.Context, branch string) (BranchOwners, error) {
	return attempt(ctx, c, "read the CODEOWNERS of "+branch, func() (found BranchOwners, err error) {
		if found.Tip, err = c.branchTip(ctx, branch); err != nil {
			return found, markNotFound(err)
		}
		found.Codeowners, err = c.codeownersAt(ctx, found.Tip, false, true)
		return found, err
	})
}
