package authors_test

import (
	"testing"

	"github.com/alecthomas/assert/v2"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestWhoHadAPart(t *testing.T) {
	t.Parallel()
	author, owner := pr.Person{Login: "author"}, pr.Person{Login: "owner"}
	theirs, mine := pr.Commit{SHA: "theirs", Parents: []pr.SHA{"root"}, Author: owner}, pr.Commit{SHA: "mine", Author: author}
	span := pr.Span{From: "root", To: "theirs"}
	first := authors.Input{Pull: pr.Pull{Author: author, State: pr.Open, Head: "mine", Base: "main"}, Commits: []pr.Commit{theirs, mine}, Lines: "1"}
	rewrite := func(touched []string) func(*authors.Input) {
		return func(in *authors.Input) {
			in.Pull.Head, in.Commits, in.Paths = "new", []pr.Commit{{SHA: "new", Author: author}}, map[string]bool{"kept.go": true}
			in.Facts.Paths = map[pr.Span][]string{span: touched}
		}
	}
	for name, test := range map[string]struct {
		then   func(*authors.Input)
		barred bool
	}{
		"their commit is listed":          {func(*authors.Input) {}, true},
		"the new base holds their commit": {func(in *authors.Input) { in.Pull.Base, in.Commits = "develop", []pr.Commit{mine} }, false},
		"a rewrite drops their files":     {rewrite([]string{"dropped.go"}), false},
		"a rewrite keeps one of them":     {rewrite([]string{"dropped.go", "kept.go"}), true},
		"GitHub cannot list their files":  {rewrite(nil), true},
	} {
		in := first
		test.then(&in)
		found := authors.Find(in, authors.Find(first, authors.Record{}).Record)
		assert.Equal(t, test.barred, found.Authors.Barred(policy.BarContributors).Has(owner), name)
		assert.Equal(t, pr.People{author}, found.Authors.Barred(policy.BarAuthor), name)
		assert.True(t, in.Facts.Lacking(found.Uses).None(), name)
	}

	unread := first
	rewrite(nil)(&unread)
	unread.Facts = pr.Facts{}
	assert.Equal(t, []pr.Span{span}, authors.Find(unread, authors.Find(first, authors.Record{}).Record).Uses.Paths)
}

func TestAnAgentsFirstAssigneeCommissionedIt(t *testing.T) {
	t.Parallel()
	owner := pr.Person{Login: "owner"}
	for bot, commissioned := range map[string]bool{"agent[bot]": true, "dependabot[bot]": false} {
		in := authors.Input{
			Pull:           pr.Pull{Author: pr.Person{Login: bot, Bot: true}, State: pr.Open, Assignees: pr.People{owner}},
			DependencyBots: []string{"dependabot[bot]"},
		}
		record := authors.Find(in, authors.Record{}).Record
		in.Pull.Assignees = nil
		assert.Equal(t, commissioned, authors.Find(in, record).Authors.ActsAsAuthor(owner), bot)
	}
}
