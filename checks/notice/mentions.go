package notice

import (
	"slices"

	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// toMention returns who is waited for and was not told yet, or has answered since.
func (in Input) toMention(questions []QuestionRecord, decisions []decision.Decision) []policy.Owner {
	told := map[policy.Owner]bool{}
	for _, record := range questions {
		for _, owner := range record.Mentions {
			// One superseded before it could be posted told nobody.
			told[owner.Key()] = told[owner.Key()] || !record.Final || in.Posts[record.Marker].CommentID != 0
		}
		for _, id := range record.Decisions {
			if d := in.Queue.Find(id); d != nil && (d.Block != nil || len(in.Queue.AnswersTo(id)) > 0) {
				for _, owner := range slices.Concat(d.Approvers.Owners, d.Owners, d.Requirements.Approvers()) {
					delete(told, owner.Key())
				}
			}
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(decisions), func(d decision.Decision) bool { return d.Status != decision.StatusWaiting })
	var mentions []policy.Owner
	for _, group := range ByOwner(waiting) {
		for _, owner := range group.Owners {
			if !told[owner.Key()] {
				mentions, told[owner.Key()] = append(mentions, owner), true
			}
		}
	}
	return mentions
}

// Group is decisions that the same people can answer.
type Group struct {
	// Owners are who is asked. Others may be able to answer some of the decisions too.
	Owners    []policy.Owner
	Decisions []decision.Decision
}

// ByOwner arranges decisions under few owners who cover them all, by taking each
// time the owner who can answer most of those that are left. A decision with
// approvers is in a group for each list that it waits for.
func ByOwner(decisions []decision.Decision) []Group {
	var groups []Group
	decisions = perQuorum(decisions)
	askable := make([][]policy.Owner, len(decisions))
	canAnswer, left := map[policy.Owner][]int{}, map[policy.Owner]int{}
	var owners []policy.Owner
	for i, d := range decisions {
		askable[i] = slices.DeleteFunc(slices.Clone(d.Approvers.Owners), func(owner policy.Owner) bool {
			return slices.ContainsFunc(d.Approvers.Barred, func(p pr.Person) bool { return p.Handle().Key() == owner.Key() })
		})
		for _, owner := range askable[i] {
			if left[owner.Key()]++; left[owner.Key()] == 1 {
				owners = append(owners, owner)
			}
			canAnswer[owner.Key()] = append(canAnswer[owner.Key()], i)
		}
	}
	placed := make([]bool, len(decisions))
	for len(owners) > 0 {
		best := slices.MaxFunc(owners, func(a, b policy.Owner) int { return left[a.Key()] - left[b.Key()] })
		if left[best.Key()] == 0 {
			break
		}
		group, lists := Group{Owners: []policy.Owner{best}}, map[string]bool{}
		for _, i := range canAnswer[best.Key()] {
			if placed[i] {
				continue
			}
			placed[i], group.Decisions, lists[plan.OwnersKey(askable[i])] = true, append(group.Decisions, decisions[i]), true
			for _, owner := range askable[i] {
				left[owner.Key()]--
			}
			// One owner may not have enough people for several approvals, and a rule's approvers are all asked.
			if r := decisions[i].Requirements; r.Approvals > 1 || len(r.Quorums) > 0 {
				group.Owners = pr.Distinct(group.Owners, askable[i])
			}
		}
		if len(lists) == 1 && len(groups) == 0 && len(group.Decisions) == len(decisions) {
			group.Owners = askable[0] // there is no choice between lists to make
		}
		group.Decisions = slices.CompactFunc(group.Decisions, func(a, b decision.Decision) bool { return a.ID != "" && a.ID == b.ID })
		groups = append(groups, group)
	}
	var unowned []decision.Decision
	for i, d := range decisions {
		if !placed[i] {
			unowned = append(unowned, d)
		}
	}
	if len(unowned) > 0 {
		groups = append(groups, Group{Decisions: unowned})
	}
	return groups
}

// perQuorum repeats a decision that has approvers, once for each list of people that it waits for.
func perQuorum(decisions []decision.Decision) []decision.Decision {
	var parts []decision.Decision
	for _, d := range decisions {
		if len(d.Approvers.Quorums) == 0 {
			parts = append(parts, d)
		}
		for _, quorum := range d.Approvers.Quorums {
			others := without(d.Approvers.Owners, quorum.Owners)
			if part := withOwners(d, without(d.Approvers.Owners, others)); !quorum.Met() {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
