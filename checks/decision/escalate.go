package decision

import "time"

// Escalate opens to the fallback owners each decision that has waited escalate_after.
func Escalate(c Context, q *Queue) *Queue {
	q = q.Clone()
	for _, d := range q.Live() {
		if c.Answerable(d) {
			d.Escalated = d.escalatedBy(c.Now)
		}
	}
	return q
}

// EscalatesAt is when the fallback owners may answer too; zero for never.
func (d *Decision) EscalatesAt() time.Time { return d.after(d.Requirements.EscalateAfter) }

// RemindsAt is when those who have not answered are reminded; zero for never.
func (d *Decision) RemindsAt() time.Time { return d.after(d.Requirements.RemindAfter) }

// after gives whole seconds, as GitHub does for the time of an answer.
func (d *Decision) after(wait time.Duration) time.Time {
	if wait == 0 {
		return time.Time{}
	}
	return d.AskedAt.Add(wait).Truncate(time.Second)
}

func (d *Decision) escalatedBy(at time.Time) bool {
	return !d.EscalatesAt().IsZero() && !at.Before(d.EscalatesAt())
}
