package packet

import (
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// placeInList returns a line's indentation and its kind of list marker, if it has one.
func placeInList(line string) (indent int, marker string) {
	indent = len(line) - len(strings.TrimLeft(line, " \t\u3000"))
	return indent, strings.Trim(listMarker().FindString(line), " \t0123456789")
}

// leaveLabels closes the labels whose value ended above this line.
func (o *outline) leaveLabels(line string) {
	indent, marker := placeInList(line)
	for label := o.current; label.depth == depthLabel && indent <= label.indent; label = o.current {
		isSibling := marker != "" && marker == label.marker || strings.HasPrefix(line, "|") && label.marker == "|"
		// A value may go on past a blank line with its steps or its command.
		continues := !o.afterBlank || !label.hasText || fenceLine().MatchString(line) || marker != "" && label.marker == ""
		if continues && !isSibling {
			return
		}
		o.current = label.parent
	}
}

// readLabel opens a section if the line starts with a name we know, or is a bare issue link.
func (o *outline) readLabel(line string) bool {
	bare, boxed, _ := cutMarkers(line)
	if boxed || strings.HasPrefix(strings.TrimSpace(line), ">") {
		return false
	}
	name, value, labelled := splitLabel(bare)
	var topics []policy.Field
	if labelled {
		topics = topicsOf(name)
		if risk, alone := claimedRisk(name); alone && risk != "" && strings.ContainsAny(name, "kKク") {
			topics, value = []policy.Field{policy.RiskReason}, name+": "+value // **Low risk:** why
		}
	}
	if topics == nil {
		return o.readNote(line, bare)
	}
	opened := &section{topics: topics, depth: depthLabel, label: name}
	opened.indent, opened.marker = placeInList(line)
	if bare[0] == '|' {
		opened.marker = "|"
	}
	for o.current.depth == depthLabel && opened.indent <= o.current.indent {
		o.current = o.current.parent
	}
	if value == "" && opened.marker == "" && opened.indent == 0 && !opened.is(topicRecord) && !opened.is(topicTestResult) {
		opened.depth = depthBoldLine // a bare label works as a heading
		o.closeTo(depthBoldLine)
	}
	o.open(opened)
	o.addProse(outlineLine{text: line, value: value, opens: true})
	return true
}

// readNote sets apart a line that only links an issue or records a decision's id.
func (o *outline) readNote(line, bare string) bool {
	note := &section{depth: depthLabel}
	switch {
	case decisionNote().MatchString(bare):
		note.topics = []policy.Field{topicRecord}
	case onlyIssueLink().MatchString(bare):
		note.topics = []policy.Field{policy.RelatedIssue}
	default:
		return false
	}
	o.open(note)
	o.addProse(outlineLine{text: line, value: bare, opens: true})
	o.current = note.parent
	return true
}

// addProse judges a line that is not code, and notes the risk level it states.
func (o *outline) addProse(line outlineLine) {
	untouched := o.template[templateKey(line.text)]
	bare, boxed, ticked := cutMarkers(line.value)
	line.presetBox = boxed && (o.template[collapseSpace(bare)] || checklistItem().MatchString(bare))
	line.answers = !untouched && isAnswer(line.value)

	named := o.current.named()
	if boxed && !ticked && (named == nil || !named.is(policy.TestPlan)) && checklistItem().MatchString(bare) {
		line.answers = false
	}
	if named != nil && named.is(policy.RiskReason) && !o.current.isRecord() {
		risk, alone := claimedRisk(bare)
		if !untouched && (ticked || !boxed) {
			o.statedRisk = o.statedRisk.Max(risk)
		}
		// A level is not a reason, and a reason must not come and go with a tick.
		if alone || boxed && len(named.topics) == 1 && (risk != "" || o.template[collapseSpace(bare)]) {
			line.answers, untouched = false, true
			boxed = false
		}
	}
	if !line.answers && bare != "" && o.current.refused.Kind == "" {
		o.current.refused = policy.AnswerFault{Kind: policy.AnswerPlaceholder, Text: bare}
		if untouched {
			o.current.refused.Kind = policy.AnswerFromTemplate
		}
	}
	switch {
	case line.opens && untouched && o.current.label != "":
		line.value, line.text = "", ""
	case line.opens && !line.answers:
		line.value = ""
	case !line.opens && (untouched && !boxed || bare == "" || issueStub().MatchString(bare)):
		return
	}
	o.add(line)
}

// isRecord reports whether a section is, or lies in, something noted down after approval.
func (s *section) isRecord() bool {
	for ; s != nil; s = s.parent {
		if s.is(topicRecord) && s.afterFooter || s.depth == depthLabel && (s.is(topicRecord) || s.is(topicTestResult)) {
			return true
		}
	}
	return false
}
