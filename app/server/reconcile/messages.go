package reconcile

import (
	"context"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/templates"
)

// saveMessages puts into the outbox what GitHub does not show yet.
func (s *saver) saveMessages(ctx context.Context) error {
	pending := slices.ContainsFunc(s.outbox, store.Outgoing.Pending)
	for _, outgoing := range s.outbox {
		// The thread has shown a post whose answer was lost.
		if post := s.out.History.Posts[notice.Marker(outgoing.Name)]; post.CommentID != outgoing.Post.CommentID {
			if err := s.tx.MarkPosted(ctx, s.id, outgoing.Name, post); err != nil {
				return err
			}
		}
	}
	messages, err := s.wantedMessages()
	if err != nil {
		return err
	}
	for _, w := range messages {
		w.Digest = store.Digest(fmt.Sprint(w.message))
		if !w.differsFrom(s.outbox) {
			continue
		}
		pending = true
		if err := s.tx.Send(ctx, s.id, w.Outgoing, w.message); err != nil {
			return err
		}
	}
	if !pending {
		return nil
	}
	return s.tx.Wake(ctx, s.cause(), s.id.Key(store.KindOutbox))
}

// wantedMessage is a message that GitHub should show.
type wantedMessage struct {
	store.Outgoing

	message store.Message
	// differs and matches are set when the evaluation has read how GitHub shows it.
	differs, matches bool
}

func (w wantedMessage) differsFrom(outbox []store.Outgoing) bool {
	at := slices.IndexFunc(outbox, func(o store.Outgoing) bool { return o.Name == w.Name })
	if at < 0 {
		return !w.matches
	}
	queued := outbox[at]
	return queued.Digest != w.Digest || (w.differs && !queued.Pending()) || (queued.EditOnly != w.EditOnly && queued.Post.CommentID == 0)
}

func (s *saver) wantedMessages() ([]wantedMessage, error) {
	v := s.out.Verdict
	var messages []wantedMessage
	for _, n := range s.out.Notices {
		body, err := templates.Comment(n, v.Language, s.links())
		if err != nil {
			return nil, err
		}
		messages = append(messages, wantedMessage{
			Outgoing: store.Outgoing{Name: string(n.Marker), EditOnly: n.EditOnly}, message: store.Message{Comment: body}, differs: n.Tampered,
		})
	}
	for _, ref := range s.out.Reactions {
		messages = append(messages, wantedMessage{Outgoing: store.Outgoing{Name: "reaction/" + ref.String()}, message: store.Message{Reaction: ref}})
	}
	// One request each, since GitHub refuses them all for one that it cannot make.
	for _, owner := range s.out.ReviewRequests {
		messages = append(messages, wantedMessage{Outgoing: store.Outgoing{Name: "review/" + string(owner.Key())}, message: store.Message{Reviewer: owner}, differs: true})
	}
	if s.snapshot.Contracts.Contract().Labels && v.Preview == "" && s.snapshot.Pull.State == pr.Open {
		waiting := slices.ContainsFunc(v.Decisions, func(d decision.Decision) bool { return d.Status == decision.StatusWaiting })
		messages = append(messages, s.label(github.LabelWaiting, waiting && v.Outcome == pr.NeedsApproval), s.label(github.LabelApproved, v.Outcome == pr.Approved))
	}
	return messages, nil
}

func (s *saver) label(name string, wanted bool) wantedMessage {
	present := s.snapshot.Pull.HasLabel(name)
	return wantedMessage{
		Outgoing: store.Outgoing{Name: "label/" + name}, message: store.Message{Label: name, Remove: !wanted},
		differs: present != wanted, matches: present == wanted,
	}
}
