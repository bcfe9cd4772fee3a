package plan

import (
	"slices"
	"time"

	"github.com/approval-gate/approval-gate/policy"
)

const strikeWindow = 30 * 24 * time.Hour

// Conduct is how a pull request counts towards its author's strikes.
type Conduct struct {
	StruckAt       time.Time `json:"struck_at,omitzero"`
	StrikesEndedAt time.Time `json:"pardoned_at,omitzero"`
	Passed         bool      `json:"passed,omitempty"`
}

// AtStrikeLimit reports whether the author has lost automatic approval under any contract.
func (p Plan) AtStrikeLimit() bool {
	return slices.ContainsFunc(p.in.Contracts.Assessments, func(a Assessment) bool { return p.in.atStrikeLimit(a.Contract.Strikes) })
}

// atStrikeLimit counts the author's denied and rejected pull requests since an owner
// last approved one of theirs while they were at the limit.
func (in Input) atStrikeLimit(limits policy.Strikes) bool {
	own := in.Conduct
	own.Passed = false
	record := append([]Conduct{own}, in.OtherConduct...)
	ended := slices.MaxFunc(record, func(a, b Conduct) int { return a.StrikesEndedAt.Compare(b.StrikesEndedAt) }).StrikesEndedAt
	inARow, recent, unbroken := 0, 0, true
	for _, conduct := range record {
		if !conduct.StruckAt.After(ended) {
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
