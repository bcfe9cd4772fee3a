package notice_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/assert/v2"

	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/notice"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

func TestTheFewestOwnersAreAsked(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		// lists has each decision's owners.
		lists     []string
		approvals int
		want      []string
	}{
		"one list is asked whole":      {[]string{"@a @b", "@b @a"}, 1, []string{"[@a @b] 2"}},
		"an owner common to all":       {[]string{"@a @all", "@b @all", "@c @ALL"}, 1, []string{"[@all] 3"}},
		"and one that it lacks":        {[]string{"@x", "@a @all", "@b @all"}, 1, []string{"[@all] 2", "[@x] 1"}},
		"several approvals take more":  {[]string{"@a @all", "@b @all"}, 2, []string{"[@all @a @b] 2"}},
		"the barred are passed over":   {[]string{"@author @a", "@author @b"}, 1, []string{"[@a] 1", "[@b] 1"}},
		"a decision that nobody is on": {[]string{"", "@a"}, 1, []string{"[@a] 1", "[] 1"}},
	} {
		decisions := make([]decision.Decision, len(test.lists))
		for i, list := range test.lists {
			for owner := range strings.FieldsSeq(list) {
				decisions[i].Approvers.Owners = append(decisions[i].Approvers.Owners, policy.Owner(owner))
			}
			decisions[i].Approvers.Barred, decisions[i].Requirements.Approvals = pr.People{{Login: "author"}}, test.approvals
		}
		var groups []string
		for _, group := range notice.ByOwner(decisions) {
			groups = append(groups, fmt.Sprint(group.Owners, len(group.Decisions)))
		}
		assert.Equal(t, test.want, groups, name)
	}
}

func TestWhenAQuestionIsPosted(t *testing.T) {
	t.Parallel()
	for earlier, wait := range map[int]time.Duration{0: 0, 2: 0, 3: 2 * time.Minute} {
		c, q := checkstest.Asked(checkstest.Input(t, "", "src/a.go"))
		q.Opened = []pr.DecisionID{"DQ-2026-001"}
		// Each comment just posted has moved the quiet time on by two minutes.
		memory := notice.Memory{QuietUntil: c.Now.Add(time.Duration(earlier) * 2 * time.Minute)}
		result := notice.Write(notice.Input{Context: c, Queue: q, Posted: notice.Posted{Memory: memory}})
		assert.Equal(t, wait == 0, len(result.Notices) == 1, earlier)
		assert.Equal(t, pr.Soonest(c.Now, c.Now.Add(wait)), result.NextLook, earlier)
	}
}
