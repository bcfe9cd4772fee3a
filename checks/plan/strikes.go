package plan

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const strikeWindow = 30 * 24 * time.Hour

// Conduct is how a pull request counts towards its author's strikes.
type Conduct struct {
	StruckAt   time.Time `json:"struck_at,omitzero"`
	PardonedAt time.Time `json:"pardoned_at,omitzero"`
	Passed     bool      `json:"passed,omitempty"`
}

// StruckOut reports whether the author has lost automatic approval under any contract.
func (p Plan) StruckOut() bool {
	return slices.ContainsFunc(p.in.Contracts.Assessments, func(a Assessment) bool { return p.in.struckOut(a.Contract.Strikes) })
}

// struckOut counts the author's denied and rejected pull requests since an owner
// last approved one of theirs while they were out.
func (in Input) struckOut(limits policy.Strikes) bool {
	own := in.Conduct
	own.Passed = false
	record := append([]Conduct{own}, in.Record...)
	pardoned := slices.MaxFunc(record, func(a, b Conduct) int { return a.PardonedAt.Compare(b.PardonedAt) }).PardonedAt
	inARow, recent, unbroken := 0, 0, true
	for _, conduct := range record {
		if !conduct.StruckAt.After(pardoned) {
			unbroken = unbroken && !conduct.Passed
			continue
		}
		if unbroken {
			inARow++
		}
		if in.Now.Sub(conduct.StruckAt) < strikeWindow {
			recent++
		}
	}
	return (limits.InARow > 0 && inARow >= limits.InARow) || (limits.In30Days > 0 && recent >= limits.In30Days)
}
