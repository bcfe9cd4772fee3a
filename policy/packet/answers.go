package packet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// precedence ranks the sections that could answer a field. The best one present wins,
// so that nothing appended later displaces what an owner approved.
type precedence int

const (
	ownSection    precedence = iota
	insideAnother            // a label within another field's section
	onlyPresetBoxes
	openingWords
	belowFooter
	resultsOnly // a heading such as "Test results"
)

// candidate is a section's offer to answer one field.
type candidate struct {
	section    *section
	precedence precedence
	lines      []outlineLine
}

// answers returns the text of every field that is really filled in.
func (o *outline) answers() map[policy.Field]string {
	// A nested section that does not answer its own field is part of the text around it.
	chosen := map[*section]bool{}
	for _, field := range policy.AuthorFields() {
		for _, winner := range choose(o.candidates(field, func(s *section) bool { return len(s.topics) > 0 })) {
			chosen[winner.section] = true
		}
	}
	isSeparate := func(s *section) bool {
		return chosen[s] || len(s.topics) > 0 && (!s.isInsideAnother() || s.isAside() || !s.hasText)
	}
	fields := map[policy.Field]string{}
	for _, field := range policy.AuthorFields() {
		var texts []string
		for _, winner := range choose(o.candidates(field, isSeparate)) {
			texts = append(texts, joinValues(winner.lines))
		}
		if len(texts) > 0 {
			fields[field] = strings.Join(texts, "\n\n")
		} else if text := o.underOwnHeading(field); text != "" {
			fields[field] = text
		}
	}
	for _, line := range o.lines {
		if fields[policy.RelatedIssue] == "" && line.answers && closesIssue().MatchString(line.text) {
			fields[policy.RelatedIssue] = closesIssue().FindString(line.text)
		}
	}
	return fields
}

// underOwnHeading returns the first answer under a heading that only mentions a field.
// It is the last resort, so it never displaces a section that bears the field's name.
func (o *outline) underOwnHeading(field policy.Field) string {
	var found candidate
	for _, line := range o.lines {
		heading := line.section.headingAbout(field)
		if heading == nil || heading.afterFooter {
			continue
		}
		if heading != found.section {
			if found.section != nil && found.fills(field) {
				break
			}
			found = candidate{section: heading}
		}
		found.lines = append(found.lines, line)
	}
	if found.section == nil || !found.fills(field) {
		return ""
	}
	return joinValues(found.lines)
}

// asksFor reports whether the author's part of the description has a section for a field.
func (o *outline) asksFor(field policy.Field) bool {
	return slices.ContainsFunc(o.lines, func(line outlineLine) bool {
		return line.section.is(field) && line.section.part == 0 && !line.section.isInsideAnother()
	})
}

// isAside reports whether a section is never part of the text around it.
func (s *section) isAside() bool {
	return s.is(topicRecord) || s.is(topicTestResult) || s.is(topicUnrelated) && s.label == ""
}

// isInsideAnother reports whether a section lies within the section of a single field.
func (s *section) isInsideAnother() bool {
	outer := s.parent.named()
	return outer != nil && len(outer.topics) == 1 && slices.Contains(policy.AuthorFields(), outer.topics[0])
}

// candidates returns the filled-in sections about a field, in order. Each holds its
// own lines and those of the sections in it that are not separate.
func (o *outline) candidates(field policy.Field, isSeparate func(*section) bool) []candidate {
	var all []candidate
	index, labelledWithin := map[*section]int{}, map[*section]bool{}
	for _, line := range o.lines {
		owner := line.section
		for owner != nil && (!isSeparate(owner) || owner.repeatsOuterTopic()) {
			owner = owner.parent
		}
		if owner == nil || owner.isRecord() || !owner.offers(field) {
			continue
		}
		if _, seen := index[owner]; !seen {
			index[owner], all = len(all), append(all, candidate{section: owner})
			labelledWithin[owner.parent.named()] = true
		}
		if line.section != owner {
			line.value = line.text
		}
		all[index[owner]].lines = append(all[index[owner]].lines, line)
	}
	all = slices.DeleteFunc(all, func(c candidate) bool {
		return len(c.section.topics) > 1 && labelledWithin[c.section] && field != policy.RiskReason || !c.fills(field)
	})
	for i := range all {
		all[i].precedence = all[i].rank()
	}
	if opening := o.opening(); field == policy.Summary && opening.fills(field) {
		all = append(all, opening)
	}
	return all
}

func (s *section) repeatsOuterTopic() bool {
	outer := s.parent.named()
	return outer != nil && len(s.topics) == 1 && slices.Equal(outer.topics, s.topics)
}

func (s *section) offers(field policy.Field) bool {
	if s.is(topicTestResult) {
		return field == policy.TestPlan
	}
	if !s.is(field) || s.depth < depthBoldLine || !s.isInsideAnother() {
		return s.is(field)
	}
	// "Why:" within the alternatives is not the summary.
	return field != policy.Summary && (s.label == "" || s.parent.named().is(policy.Summary) || fieldWord().MatchString(s.label))
}

// answerText joins what the lines that answer say.
func answerText(lines []outlineLine) string {
	var said []string
	for _, line := range lines {
		if line.answers {
			bare, _, _ := cutMarkers(line.value)
			said = append(said, bare)
		}
	}
	return strings.Join(said, " ")
}

func (c candidate) fills(field policy.Field) bool {
	switch text := answerText(c.lines); field {
	case policy.RelatedIssue:
		return hasReference().MatchString(text)
	case policy.RollbackPlan:
		// Under "Risk & Rollback", the text may be about the risk alone.
		return displayWidth(plainWords(text)) >= minRollbackWidth && (!c.section.is(policy.RiskReason) || undoesChange().MatchString(text))
	default:
		return text != ""
	}
}

func (c candidate) rank() precedence {
	outer := c.section.parent.named()
	switch {
	case c.section.is(topicTestResult), outer != nil && outer.is(topicTestResult) && c.section.is(policy.TestPlan):
		return resultsOnly
	case c.section.afterFooter:
		return belowFooter
	case c.section.isInsideAnother() && c.section.depth >= depthLabel:
		return insideAnother
	case !slices.ContainsFunc(c.lines, func(line outlineLine) bool { return line.answers && !line.presetBox }):
		return onlyPresetBoxes
	default:
		return ownSection
	}
}

// choose keeps the first of the best candidates, and its equals up to the next rule or marker.
func choose(all []candidate) []candidate {
	if len(all) == 0 {
		return nil
	}
	best := slices.MinFunc(all, func(a, b candidate) int { return cmp.Compare(a.precedence, b.precedence) })
	if best.precedence > insideAnother {
		return []candidate{best}
	}
	return slices.DeleteFunc(all, func(c candidate) bool { return c.precedence != best.precedence || c.section.part != best.section.part })
}

// opening returns the first paragraph that stands under no heading but a title.
func (o *outline) opening() candidate {
	paragraph := candidate{section: &section{}, precedence: openingWords}
	answered := false
	for i, line := range o.lines {
		s := line.section
		isTitle := i == 0 && len(s.topics) == 0 && s.depth == 1
		switch {
		case s.part > 0, line.opens && s.depth < depthLabel && !isTitle, answered && line.text == "":
			return paragraph
		case !s.is(policy.RelatedIssue) && slices.ContainsFunc(policy.AuthorFields(), s.is):
			return paragraph
		case s.named() != nil && (s.depth < depthLabel || !s.is(policy.RelatedIssue) || hasReference().MatchString(line.text)):
		case line.opens && isTitle:
		default:
			line.value = line.text
			paragraph.lines = append(paragraph.lines, line)
			answered = answered || line.answers
		}
	}
	return paragraph
}

// joinValues returns lines as written, less the indentation they share.
func joinValues(lines []outlineLine) string {
	shared := -1
	for _, line := range lines {
		if indent := len(line.value) - len(strings.TrimLeft(line.value, " \t")); !line.opens && line.value != "" && (shared < 0 || indent < shared) {
			shared = indent
		}
	}
	var text strings.Builder
	for _, line := range lines {
		if !line.opens && line.value != "" {
			line.value = line.value[shared:]
		}
		text.WriteString(line.value + "\n")
	}
	return strings.TrimSpace(text.String())
}
