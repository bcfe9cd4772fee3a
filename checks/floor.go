package checks

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// underFloor returns needs that meet both contracts, and ask no owner twice about a file.
func underFloor(own, floor []Need) []Need {
	own = absorb(own, floor, Requirements.under)
	floor = absorb(floor, own, func(floor, own Requirements) Requirements { return own.under(floor) })
	return foldTwins(slices.Concat(own, floor))
}

// absorb takes out of the lower needs each file that the other contract puts to
// the same owners at a higher risk. That need then takes on the terms of both.
func absorb(lower, higher []Need, both func(lower, higher Requirements) Requirements) []Need {
	type asked struct{ owners, path string }
	askedIn := map[asked]*Need{}
	// Backwards, so that the first and highest is the one kept.
	for i, need := range slices.Backward(higher) {
		owners := ownersKey(need.askedFirst())
		for _, file := range need.Files {
			askedIn[asked{owners, file.Path}] = &higher[i]
		}
	}
	var left []Need
	for _, need := range lower {
		owners, before := ownersKey(need.askedFirst()), need.FileCount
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

// subject is what makes two needs one question.
type subject struct {
	risk             policy.Risk
	rule             policy.RuleName
	cause            Cause
	question, owners string
	owned            bool
}

// foldTwins joins what both contracts ask of the same owners, on the stricter terms.
func foldTwins(needs []Need) []Need {
	var folded []Need
	index := map[subject]int{}
	for _, need := range needs {
		key := subject{need.Risk, need.Rule, need.Cause, need.Question, ownersKey(need.askedFirst()), len(need.Owners) > 0}
		at, met := index[key]
		if !met {
			index[key], folded = len(folded), append(folded, need)
			continue
		}
		twin, listed := &folded[at], map[string]bool{}
		for _, file := range twin.Files {
			listed[file.Path] = true
		}
		more := slices.DeleteFunc(slices.Clone(need.Files), func(f policy.FileRisk) bool { return listed[f.Path] })
		twin.Files, twin.FileCount = slices.Concat(twin.Files, more), twin.FileCount+len(more)
		twin.Requirements = twin.Requirements.under(need.Requirements)
	}
	return folded
}
