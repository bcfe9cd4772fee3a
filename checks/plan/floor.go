package plan

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// underFloor returns needs that meet both contracts, and ask no owner twice about a file.
func underFloor(own, floor []Need) []Need {
	own = moveUp(own, floor, Requirements.under)
	floor = moveUp(floor, own, func(floor, own Requirements) Requirements { return own.under(floor) })
	return joinEqual(slices.Concat(own, floor))
}

// moveUp takes out of the lower needs each file that the other contract puts to
// the same owners at a higher risk. That need then takes on the requirements of both.
func moveUp(lower, higher []Need, both func(lower, higher Requirements) Requirements) []Need {
	type asked struct{ owners, path string }
	askedIn := map[asked]*Need{}
	// Backwards, so that the first and highest is the one kept.
	for i, need := range slices.Backward(higher) {
		owners := OwnersKey(need.askedFirst())
		for _, file := range need.Files {
			askedIn[asked{owners, file.Path}] = &higher[i]
		}
	}
	var left []Need
	for _, need := range lower {
		owners, before := OwnersKey(need.askedFirst()), need.FileCount
		need.Files = slices.DeleteFunc(slices.Clone(need.Files), func(file policy.FileRisk) bool {
			over := askedIn[asked{owners, file.Path}]
			if over == nil || need.Cause != "" || over.Risk.Rank() <= need.Risk.Rank() {
				return false
			}
			over.Requirements = both(need.Requirements, over.Requirements)
			return true
		})
		if need.FileCount = len(need.Files); need.FileCount > 0 || before == 0 {
			left = append(left, need)
		}
	}
	return left
}

// question is what makes two needs one question.
type question struct {
	risk            policy.Risk
	rule            policy.RuleName
	cause           Cause
	wording, owners string
	owned           bool
}

// joinEqual joins what both contracts ask of the same owners, with the stricter requirements.
func joinEqual(needs []Need) []Need {
	var joined []Need
	index := map[question]int{}
	for _, need := range needs {
		key := question{need.Risk, need.Rule, need.Cause, need.Question, OwnersKey(need.askedFirst()), len(need.Owners) > 0}
		at, met := index[key]
		if !met {
			index[key], joined = len(joined), append(joined, need)
			continue
		}
		first, listed := &joined[at], map[string]bool{}
		for _, file := range first.Files {
			listed[file.Path] = true
		}
		more := slices.DeleteFunc(slices.Clone(need.Files), func(f policy.FileRisk) bool { return listed[f.Path] })
		first.Files, first.FileCount = slices.Concat(first.Files, more), first.FileCount+len(more)
		first.Requirements = first.Requirements.under(need.Requirements)
	}
	return joined
}
