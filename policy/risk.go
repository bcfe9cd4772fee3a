package policy

import "slices"

// Risk is how much harm a change could do.
type Risk string

// The risk levels, from least to most.
const (
	Low    Risk = "low"
	Medium Risk = "medium"
	High   Risk = "high"
	Deny   Risk = "deny"
)

// Rank orders the levels. The zero Risk ranks below Low.
func (r Risk) Rank() int { return slices.Index([]Risk{Low, Medium, High, Deny}, r) }

// Max returns the higher of two levels.
func (r Risk) Max(other Risk) Risk {
	if other.Rank() > r.Rank() {
		return other
	}
	return r
}
