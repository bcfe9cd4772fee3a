package contractfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// withQuorum adds the keys approvers and approvals to a mapping's readers.
func withQuorum(quorum *policy.Quorum, keys keyReaders) keyReaders {
	keys["approvers"] = func(v value) {
		quorum.Approvers, quorum.Approvals = filledListOf(v, value.approver), max(quorum.Approvals, 1)
	}
	keys["approvals"] = func(v value) { quorum.Approvals = v.count(maxApprovals) }
	return keys
}

// checkQuorum refuses a quorum that could never be asked for, or never be met.
func checkQuorum(v value, quorum policy.Quorum, risk policy.Risk) {
	users := map[policy.Owner]bool{}
	for _, approver := range quorum.Approvers {
		users[approver.Key()] = true
	}
	hasTeam := slices.ContainsFunc(quorum.Approvers, func(o policy.Owner) bool { _, _, isTeam := o.Team(); return isTeam })
	switch {
	case quorum.Approvals == 0:
	case risk == policy.Low:
		v.refuse("approvers and approvals are not for low risk, which asks nobody", "put them on a rule with risk: medium")
	case risk == policy.Deny:
		v.refuse("nobody can approve what is denied", "remove approvers and approvals, or put them on a rule with risk: high")
	case len(users) > 0 && !hasTeam && len(users) < quorum.Approvals:
		v.refuse(fmt.Sprintf("approvals is %d, but approvers names only %d", quorum.Approvals, len(users)), "add people or a team, or lower approvals")
	}
}

func (v value) owner() policy.Owner {
	owner := policy.Owner(v.text())
	if !owner.Valid() {
		v.refuse(policy.Quote(string(owner))+" is not an owner", owner.Suggestion())
	}
	return owner
}

func (v value) login() string {
	login := strings.TrimPrefix(v.text(), "@")
	if !policy.IsLogin(strings.TrimSuffix(login, "[bot]")) {
		v.refuse(policy.Quote(v.node.Value)+" is not a GitHub login", `name one account, such as "dependabot[bot]"`)
	}
	return login
}

func (v value) approver() policy.Owner {
	owner := v.owner()
	if !strings.HasPrefix(string(owner), "@") {
		v.refuse("GitHub does not tell whose an email address is", `write "@user" or "@org/team"`)
	}
	return owner
}

// author reads a login, a team or the word agents. The account of that name is "@agents".
func (v value) author() string {
	switch text := v.text(); {
	case strings.Contains(text, "/"):
		return string(v.owner())
	case strings.EqualFold(text, policy.Agents):
		return policy.Agents
	case strings.EqualFold(text, "@"+policy.Agents):
		return text
	default:
		return v.login()
	}
}
