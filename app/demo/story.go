package demo

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/approval-gate/approval-gate/app/sandbox"
	content "github.com/approval-gate/approval-gate/templates/demo"
)

// step is one move in the story. Its wording is under its name in story.yml.
type step struct {
	name string
	act  func(*story) error
	want outcome
}

// outcome is how the story's pull request should stand after a step.
type outcome struct {
	conclusion  sandbox.Conclusion
	mergeable   bool
	newComments int // by the App
	newID       bool
}

// story is how far the story has come.
type story struct {
	*organization

	done int
	// strayed is set when the last step ended differently, and left is the check as that step left it.
	strayed  bool
	left     sandbox.CheckRun
	pull     *sandbox.PullRequest
	approved string // the owner's first command
}

func steps() []step {
	green := outcome{conclusion: sandbox.Success, mergeable: true}
	merged := outcome{conclusion: sandbox.Success}
	told := outcome{conclusion: sandbox.ActionRequired, newComments: 1}
	asked := outcome{conclusion: sandbox.ActionRequired, newComments: 1, newID: true}
	always := func(act func(*story)) func(*story) error {
		return func(s *story) error {
			act(s)
			return nil
		}
	}
	open := func(sample string) func(*story) error {
		return always(func(s *story) { s.pull = s.open(s.shop, s.agent, s.text.Samples[sample]) })
	}
	approve := always(func(s *story) {
		s.approved = command("/approve", s.pull)
		s.pull.Comment(s.owner, s.approved)
	})
	merge := func(s *story) error { return s.merge(s.pull) }
	return []step{
		{"open-docs", open("docs"), green},
		{"merge-docs", merge, merged},
		{"open-auth", open("auth"), told},
		{"complete", always(func(s *story) { s.describe(s.pull, withPlans(s.text.Samples["auth"]).Body) }), asked},
		{"wrong-person", always(func(s *story) { s.pull.Comment(s.author, command("/approve", s.pull)) }), told},
		{"owner", approve, green},
		{"push", func(s *story) error { return s.push(s.pull) }, asked},
		{"old-id", always(func(s *story) { s.pull.Comment(s.owner, s.approved) }), told},
		{"owner-again", approve, green},
		{"merge-auth", merge, merged},
		{"open-fix", open("fix"), green},
		{"merge-fix", merge, merged},
		{"open-protection", open("protection"), asked},
	}
}

// advance takes the next step, and returns an error unless it ended as the story says.
func (d *Demo) advance(ctx context.Context) error {
	s := &d.story
	next, id := steps()[s.done], ""
	if s.pull != nil {
		id = decisionID(s.pull)
	}
	d.markSeen()
	err := errors.Join(next.act(s), d.settle(ctx))
	got := outcome{conclusion: s.pull.Check(checkName).Conclusion, mergeable: s.pull.CanMerge(s.author) == nil}
	got.newID = decisionID(s.pull) != "" && decisionID(s.pull) != id
	for _, event := range s.timeline(s.pull)[d.seen[s.pull]:] {
		if event.Who == d.github.App().Bot.Login {
			got.newComments++
		}
	}
	if got != next.want {
		err = errors.Join(err, fmt.Errorf("expected %+v, but got %+v", next.want, got))
	}
	s.done, s.strayed, s.left = s.done+1, err != nil, s.pull.Check(checkName)
	if err != nil {
		return fmt.Errorf("step %d, %q: %w", s.done, s.text.Steps[next.name].Title, err)
	}
	return nil
}

// restart begins the story again, in a new repository of the same name.
func (s *story) restart() {
	s.shop.Delete()
	s.shop = s.createRepository("shop")
	*s = story{organization: s.organization}
}

// Tell plays the whole story in writing. It stops with an error at a step that goes wrong.
func (d *Demo) Tell(ctx context.Context, out io.Writer) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &d.story
	fmt.Fprint(out, content.Plain(s.text.Welcome, ""))
	for s.done < len(steps()) {
		err := d.advance(ctx)
		guide := d.guide(s.pull)
		fmt.Fprint(out, content.Scene(guide, d.pullView(s.pull)))
		if err != nil {
			return err
		}
		fmt.Fprint(out, "\n", content.Plain(guide.Last().Outcome, "   "))
	}
	_, err := fmt.Fprint(out, "\n", content.Plain(s.text.Ending, ""))
	return err
}
