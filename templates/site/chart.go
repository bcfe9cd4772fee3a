package site

import (
	"fmt"

	"github.com/approval-gate/approval-gate/templates/audit"
)

// Charts are drawn in percentages of their SVG, so that they fill any width
// while their text keeps its size.

// Percent is a length in an SVG.
type Percent float64

func (p Percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

func percent(part, whole int) Percent { return 100 * Percent(part) / Percent(max(1, whole)) }

// Segment is one part of a stacked bar. Its Series is a class of the stylesheet.
type Segment struct {
	Series      string
	Start, Size Percent
}

type slice struct {
	series string
	count  int
}

// stack lays counts end to end from start, on a scale of which whole is all.
func stack(start, whole int, slices ...slice) []Segment {
	var segments []Segment
	for _, s := range slices {
		if s.count > 0 {
			segments = append(segments, Segment{s.series, percent(start, whole), percent(s.count, whole)})
		}
		start += s.count
	}
	return segments
}

// Column is the merges of one day or month.
type Column struct {
	audit.Point

	Label    string
	X, Width Percent
	// Segments run from the top down.
	Segments []Segment
}

// Timeline is the chart of merges.
type Timeline struct {
	Columns []Column
	// Top and Middle are the counts at the grid lines.
	Top, Middle         int
	FirstDate, LastDate string
}

// Chart returns the chart of merges over time.
func (r Report) Chart() Timeline {
	const fill, fewestSlots = 0.74, 6
	chart, layout := Timeline{Top: 2}, "2 Jan"
	if r.Monthly {
		layout = "Jan 2006"
	}
	for _, point := range r.Timeline {
		chart.Top = max(chart.Top, roundUp(point.Total()))
	}
	chart.Middle = chart.Top / 2
	slot := percent(1, len(r.Timeline))
	width := fill * min(slot, percent(1, fewestSlots))
	for i, point := range r.Timeline {
		chart.LastDate = point.Start.Format(layout)
		chart.Columns = append(chart.Columns, Column{
			Point: point, Label: chart.LastDate, X: slot*Percent(i) + (slot-width)/2, Width: width,
			Segments: stack(chart.Top-point.Total(), chart.Top,
				slice{"bypassed", point.Bypassed}, slice{"glass", point.BreakGlass},
				slice{"approved", point.Approved}, slice{"unattended", point.Unattended}),
		})
		chart.FirstDate = chart.Columns[0].Label
	}
	return chart
}

// roundUp returns a round, even number that is at least n.
func roundUp(n int) int {
	step := 2
	for power := 10; 2*power < n; power *= 10 {
		step = power
	}
	return (n + step - 1) / step * step
}

// WaitBar returns the length of a range's bar, against the longest.
func (r Report) WaitBar(wait audit.Wait) []Segment {
	most := 0
	for _, other := range r.Waits {
		most = max(most, other.Answers)
	}
	return stack(0, most, slice{"approved", wait.Answers})
}

// TopicBar returns a topic's outcomes, against the topic that has the most.
func (r Report) TopicBar(o audit.Outcomes) []Segment {
	most := 0
	for _, other := range r.Topics {
		most = max(most, other.Settled())
	}
	return stack(0, most, slice{"approved", o.Approved}, slice{"objected", o.Objections()}, slice{"expired", o.Expired})
}

// SourceBar returns a number of approvals against them all.
func (r Report) SourceBar(approvals int) []Segment {
	return stack(0, r.Approvals, slice{"approved", approvals})
}
