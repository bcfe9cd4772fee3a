package packet

import (
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// Section depths below Markdown's six heading levels.
const (
	depthDetails = 7 + iota
	depthBoldLine
	depthLabel
)

// section is the stretch of a description under one heading or label.
type section struct {
	parent *section
	topics []policy.Field
	// mentions is the field that a heading in the author's own words is plainly about.
	mentions policy.Field
	depth    int
	// indent and marker place a label in its list.
	indent int
	marker string
	// label is the name of a section that a label opens, as written.
	label string
	// part counts the rules and tool markers above it.
	part int
	// afterFooter is set below anything that a tool appended.
	afterFooter bool
	hasText     bool
	// refused is its first line that is no answer.
	refused policy.AnswerFault
}

func (s *section) is(topic policy.Field) bool { return slices.Contains(s.topics, topic) }

// named returns the nearest section, from this one outwards, that has a topic.
func (s *section) named() *section {
	for s != nil && len(s.topics) == 0 {
		s = s.parent
	}
	return s
}

// headingAbout returns the nearest section, from this one outwards, that mentions a field.
func (s *section) headingAbout(field policy.Field) *section {
	for s != nil && s.mentions == "" && len(s.topics) == 0 {
		s = s.parent
	}
	if s == nil || s.mentions != field {
		return nil
	}
	return s
}

// outlineLine is a line with the section it stands in.
type outlineLine struct {
	section *section
	text    string
	// value is the text without the heading or label that opens the section.
	value   string
	opens   bool
	answers bool // the author wrote it, and it says something
	// presetBox marks a checkbox that a template offered, which answers only once ticked.
	presetBox bool
}

// outline is a description sorted into sections.
type outline struct {
	lines      []outlineLine
	statedRisk policy.Risk

	template    map[string]bool
	current     *section
	part        int
	afterFooter bool
	afterBlank  bool
	underlined  bool // the last heading was of the underlined kind
	marked      bool // there has been a heading with any markup
}

func readOutline(body, template string) *outline {
	o := &outline{template: map[string]bool{}, current: &section{}}
	for _, line := range readMarkdown(template) {
		o.template[templateKey(line.text)] = true
	}
	lines := readMarkdown(body)
	for len(lines) > 0 {
		consumed := o.read(lines)
		o.afterBlank = lines[0].blank()
		lines = lines[consumed:]
	}
	return o
}

// templateKey is a line as it is compared with the template's.
func templateKey(line string) string {
	bare, _, ticked := cutMarkers(line)
	if ticked {
		bare = "[x] " + bare
	}
	return collapseSpace(bare)
}

// read takes in the first line, and returns how many lines that settled.
func (o *outline) read(lines []markdownLine) int {
	line, next := lines[0], ""
	if len(lines) > 1 && !lines[1].code {
		next = lines[1].text
	}
	if line.code {
		o.add(outlineLine{text: line.text, answers: !o.template[templateKey(line.text)] && isAnswer(line.text)})
		return 1
	}
	if skipped := o.skipAppended(lines); skipped > 0 {
		return skipped
	}
	if line.blank() {
		o.add(outlineLine{})
		return 1
	}
	if consumed := o.readHeading(line.text, next); consumed > 0 {
		return consumed
	}
	o.leaveLabels(line.text)
	if fenceLine().MatchString(line.text) || tableRule().MatchString(line.text) || tableRule().MatchString(next) {
		o.add(outlineLine{text: line.text})
	} else if !o.readLabel(line.text) {
		o.addProse(outlineLine{text: line.text, value: line.text})
	}
	return 1
}

// skipAppended passes over rules, footers and what review bots add, which belong to no section.
func (o *outline) skipAppended(lines []markdownLine) int {
	text := strings.TrimSpace(lines[0].text)
	switch {
	case botMarker().MatchString(lines[0].comment) && !isTemplateHint(lines[0].comment):
		o.endSections(true)
		// Up to the closing marker. Without one, sections pasted below must still count.
		return 2 + slices.IndexFunc(lines[1:], func(l markdownLine) bool { return botMarker().MatchString(l.comment) })
	case foldedQuote().MatchString(text):
		return 2 + slices.IndexFunc(lines[1:], func(l markdownLine) bool { return strings.HasPrefix(l.text, "</details") })
	case footerLine().MatchString(text):
		o.endSections(true)
	case alertStart().MatchString(text):
		length := 1
		for length < len(lines) && strings.HasPrefix(lines[length].text, ">") && !alertStart().MatchString(lines[length].text) {
			length++
		}
		if !o.current.hasText && !slices.ContainsFunc(lines[:length], func(l markdownLine) bool { return botNote().MatchString(l.text) }) {
			return 1
		}
		o.endSections(true)
		return length
	case ruleLine().MatchString(lines[0].text), toolMarker().MatchString(lines[0].comment):
		// Straight under a heading, these are decoration; under an empty label they are not.
		if o.current.hasText || o.current.depth == depthLabel || o.afterBlank && text != "" {
			o.endSections(text == "")
		}
	default:
		return 0
	}
	return 1
}

// isTemplateHint tells a template's advice that mentions a bot from that bot's own marker.
func isTemplateHint(comment string) bool {
	return !toolMarker().MatchString(comment) && !strings.Contains(strings.ToLower(comment), "generated")
}

func (o *outline) endSections(byFooter bool) {
	if len(o.lines) == 0 {
		return
	}
	o.part++
	o.afterFooter = o.afterFooter || byFooter
	o.current = &section{part: o.part, afterFooter: o.afterFooter}
}

// readHeading opens a section if the line is a heading, and returns the lines it takes.
func (o *outline) readHeading(line, next string) int {
	text := strings.TrimSpace(line)
	lower := strings.ToLower(text[:min(len(text), len("</details"))])
	if found := atxHeading().FindStringSubmatch(line); found != nil {
		o.underlined = false
		o.openHeading(line, found[2], len(found[1]))
	} else if found := tightHeading().FindStringSubmatch(line); found != nil {
		o.openHeading(line, found[2], len(found[1]))
	} else if found := htmlHeading().FindStringSubmatch(text); found != nil {
		o.openHeading(line, found[2], int(found[1][0]-'0'))
	} else if found := summaryTag().FindStringSubmatch(text); found != nil {
		o.openDetails(found[1])
	} else if lower == "</details" {
		o.closeDetails()
	} else if !strings.HasPrefix(lower, "<details") {
		return o.readInformalHeading(line, next)
	}
	return 1
}

// readInformalHeading reads underlined and bold lines, which are often just text.
func (o *outline) readInformalHeading(line, next string) int {
	if underline().MatchString(next) && !listMarker().MatchString(line) &&
		(next[len(next)-1] == '=' || topicsOf(line) != nil || o.underlined && o.afterBlank && !strings.ContainsAny(line, ".。")) {
		o.underlined = true
		o.openHeading(line, line, 2)
		return 2
	}
	if found := boldLine().FindStringSubmatch(line); found != nil {
		name := found[1] + found[2]
		if risk, _ := claimedRisk(name); risk == "" && (topicsOf(name) != nil || o.current.depth == depthBoldLine && o.template[templateKey(line)]) {
			o.openHeading(line, name, depthBoldLine)
			return 1
		}
	}
	if o.isPlainHeading(line, next) {
		o.openHeading(line, line, depthBoldLine)
		o.marked = false
		return 1
	}
	return 0
}

// isPlainHeading reports whether a line is a field's bare name at the top of a
// paragraph, in a description with no other kind of heading.
func (o *outline) isPlainHeading(line, next string) bool {
	if o.marked || next == "" || !o.afterBlank && len(o.lines) > 0 || strings.ContainsAny(line, ":：.。`*->|#") {
		return false
	}
	return slices.ContainsFunc(topicsOf(line), func(topic policy.Field) bool {
		return slices.Contains(policy.AuthorFields(), topic) && topic != policy.RelatedIssue && !o.current.is(topic)
	})
}

func (o *outline) openHeading(line, name string, depth int) {
	if botHeading().MatchString(name) {
		o.endSections(true)
		o.open(&section{topics: []policy.Field{topicRecord}, depth: depth})
		return
	}
	o.marked = true
	topics, value := topicsOf(name), ""
	if label, rest, found := splitLabel(name); found && topicsOf(label) != nil {
		topics, value = topicsOf(label), rest
	}
	o.closeTo(depth)
	opened := &section{topics: topics, depth: depth}
	if !slices.ContainsFunc(policy.AuthorFields(), opened.is) && !opened.is(topicRecord) && !opened.is(topicTestResult) {
		opened.mentions = fieldMentioned(name)
	}
	o.open(opened)
	o.addProse(outlineLine{text: line, value: value, opens: true})
}

func (o *outline) openDetails(name string) {
	o.closeTo(depthLabel)
	topics := topicsOf(name)
	if topics == nil && o.current.hasText {
		topics = []policy.Field{topicUnrelated} // logs and reports folded away below the answer
	}
	o.open(&section{topics: topics, depth: depthDetails})
	o.add(outlineLine{opens: true})
}

func (o *outline) closeDetails() {
	for s := o.current; s != nil; s = s.parent {
		if s.depth == depthDetails {
			o.current = s.parent
			return
		}
	}
}

func (o *outline) closeTo(depth int) {
	for o.current.parent != nil && o.current.depth >= depth {
		o.current = o.current.parent
	}
}

func (o *outline) open(s *section) {
	nesting := 0
	for outer := o.current; outer != nil; outer = outer.parent {
		nesting++
	}
	if nesting > maxBlockDepth {
		o.current = o.current.parent
	}
	s.parent, s.part, s.afterFooter = o.current, o.part, o.afterFooter
	o.current = s
}

func (o *outline) add(line outlineLine) {
	if line.section = o.current; !line.opens {
		line.value = line.text
	}
	for s := o.current; s != nil && line.answers; s = s.parent {
		s.hasText = true
	}
	if len(o.lines) > 0 || line.text != "" || line.opens {
		o.lines = append(o.lines, line)
	}
}
