package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/templates"
)

// saveMessages puts into the outbox what GitHub does not show yet.
func (c *commit) saveMessages(ctx context.Context) error {
	pending := slices.ContainsFunc(c.outbox, store.Outgoing.Pending)
	for _, outgoing := range c.outbox {
		// The thread has shown a post whose answer was lost.
		if post := c.out.History.Posts[checks.Marker(outgoing.Name)]; post.CommentID != outgoing.Post.CommentID {
			if err := c.tx.MarkPosted(ctx, c.id, outgoing.Name, post); err != nil {
				return err
			}
		}
	}
	wishes, err := c.wishes()
	if err != nil {
		return err
	}
	for _, w := range wishes {
		w.Digest = store.Digest(fmt.Sprint(w.message))
		if !w.differsFrom(c.outbox) {
			continue
		}
		pending = true
		if err := c.tx.Send(ctx, c.id, w.Outgoing, w.message); err != nil {
			return err
		}
	}
	if !pending {
		return nil
	}
	return c.tx.Wake(ctx, c.cause(), c.id.Key(store.KindOutbox))
}

// wish is a message that GitHub should show.
type wish struct {
	store.Outgoing

	message store.Message
	// wrong and right are set when the look has seen how GitHub shows it.
	wrong, right bool
}

func (w wish) differsFrom(outbox []store.Outgoing) bool {
	at := slices.IndexFunc(outbox, func(o store.Outgoing) bool { return o.Name == w.Name })
	if at < 0 {
		return !w.right
	}
	queued := outbox[at]
	return queued.Digest != w.Digest || (w.wrong && !queued.Pending()) || (queued.Moot != w.Moot && queued.Post.CommentID == 0)
}

func (c *commit) wishes() ([]wish, error) {
	v := c.out.Verdict
	var wishes []wish
	for _, notice := range c.out.Notices {
		body, err := templates.Comment(notice, v.Language, c.links(c.repo))
		if err != nil {
			return nil, err
		}
		wishes = append(wishes, wish{
			Outgoing: store.Outgoing{Name: string(notice.Marker), Moot: notice.Moot}, message: store.Message{Comment: body}, wrong: notice.Tampered,
		})
	}
	for _, ref := range c.out.Reactions {
		wishes = append(wishes, wish{Outgoing: store.Outgoing{Name: "reaction/" + ref.String()}, message: store.Message{Reaction: ref}})
	}
	// One request each, since GitHub refuses them all for one that it cannot make.
	for _, owner := range c.out.ReviewRequests {
		wishes = append(wishes, wish{Outgoing: store.Outgoing{Name: "review/" + string(owner.Key())}, message: store.Message{Reviewer: owner}, wrong: true})
	}
	if c.snapshot.Contracts.Contract().Labels && v.Preview == "" && c.snapshot.Pull.State == checks.Open {
		waiting := slices.ContainsFunc(v.Decisions, func(d checks.Decision) bool { return d.Status == checks.StatusWaiting })
		wishes = append(wishes, c.label(github.LabelWaiting, waiting && v.Outcome == checks.NeedsApproval), c.label(github.LabelApproved, v.Outcome == checks.Approved))
	}
	return wishes, nil
}

func (c *commit) label(name string, wanted bool) wish {
	present := c.snapshot.Pull.HasLabel(name)
	return wish{
		Outgoing: store.Outgoing{Name: "label/" + name}, message: store.Message{Label: name, Remove: !wanted},
		wrong: present != wanted, right: present == wanted,
	}
}
