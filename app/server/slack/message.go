package slack

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	api "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/chat"
)

// message is a decision as Slack is sent it.
type message struct {
	options []api.MsgOption
	// marker is the id of its first block, by which it is found again.
	marker string
	digest string
}

func (n *Notifier) compose(ctx context.Context, c store.Case) (message, error) {
	repository, err := n.config.DB.Repository(ctx, c.Repository)
	if err != nil {
		return message{}, fmt.Errorf("read repository %d: %w", c.Repository, err)
	}
	links := templates.NewLinks(n.config.WebURL, n.config.PublicURL, repository.FullName(), repository.ID)
	words := chat.Announce(chat.Subject{
		Decision: c.Decision, Repository: repository.FullName(), Title: c.Title, Author: c.Author.Login, Closed: !c.Live(), Links: links,
	})
	marker := fmt.Sprintf("approval-gate/%d/%s/%d", c.Repository, c.Decision.ID, c.Decision.AskedAt.Unix())
	return message{
		marker: marker, digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", words))),
		options: []api.MsgOption{
			api.MsgOptionText(words.Headline, true), api.MsgOptionBlocks(blocks(words, marker)...),
			api.MsgOptionDisableLinkUnfurl(), api.MsgOptionDisableMediaUnfurl(),
		},
	}, nil
}

// blocks gives users' text only to plain_text elements, where nothing is a
// mention, a link or formatting. Escaped, a line is still within Slack's 3,000 characters.
func blocks(words chat.Message, marker string) []api.Block {
	plain := func(line string) *api.TextBlockObject {
		return api.NewTextBlockObject(api.PlainTextType, slackutilsx.EscapeMessage(line), false, false)
	}
	ours := func(markup string) *api.TextBlockObject {
		return api.NewTextBlockObject(api.MarkdownType, markup, false, true)
	}

	blocks := []api.Block{
		api.NewSectionBlock(ours("*"+slackutilsx.EscapeMessage(words.Headline)+"*"), nil, nil, api.SectionBlockOptionBlockID(marker)),
	}
	for _, line := range words.Body {
		blocks = append(blocks, api.NewSectionBlock(plain(line), nil, nil))
	}
	for _, line := range words.Details {
		blocks = append(blocks, api.NewContextBlock("", plain(line)))
	}
	links := make([]string, len(words.Links))
	for i, link := range words.Links {
		links[i] = "<" + slackutilsx.EscapeMessage(link.URL) + "|" + link.Label + ">"
	}
	return append(blocks, api.NewSectionBlock(ours(strings.Join(links, " · ")), nil, nil))
}
