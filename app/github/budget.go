package github

import "time"

// ShortFor returns how long an hourly budget will have less than a reserve left; zero if none has.
// A reserve counts only up to half of a budget.
func (c *Client) ShortFor(reserve int) (longest time.Duration) {
	l := c.installation.limits
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, left := range l.budgets {
		if left.remaining < min(reserve, left.limit/2) {
			longest = max(longest, left.reset.Sub(l.now()))
		}
	}
	return longest
}
