package command

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/packet"
)

// Ask is a question of the author's own, given with /ask.
type Ask struct {
	Summary           string          `json:"summary"`
	Question          string          `json:"question"`
	Options           []string        `json:"options"`
	Files             []string        `json:"files"`
	RollbackPlan      string          `json:"rollback_plan"`
	Risk              policy.Risk     `json:"risk,omitempty"`
	RelatedIssue      string          `json:"related_issue,omitempty"`
	UserVisibleChange string          `json:"user_visible_change,omitempty"`
	ExpiresAt         time.Time       `json:"expires_at,omitzero"`
	FallbackIfExpired policy.Fallback `json:"fallback_if_expired,omitempty"`
}

// AskFaultKind is one way for an /ask to be incomplete.
type AskFaultKind string

// The faults.
const (
	AskNotYAML      AskFaultKind = "not_yaml" // AskFault.Text is the parser's message
	AskTooLong      AskFaultKind = "too_long" // past MaxAskBytes
	AskNoSummary    AskFaultKind = "no_summary"
	AskNoQuestion   AskFaultKind = "no_question"
	AskManyQuestion AskFaultKind = "many_questions"
	AskFewOptions   AskFaultKind = "few_options"
	AskNoFiles      AskFaultKind = "no_files"
	AskNoRollback   AskFaultKind = "no_rollback"
	AskBadRisk      AskFaultKind = "bad_risk"
	AskBadExpiry    AskFaultKind = "bad_expiry" // not a time with a zone
	AskPastExpiry   AskFaultKind = "past_expiry"
	AskBadFallback  AskFaultKind = "bad_fallback"
	AskForSecret    AskFaultKind = "asks_for_secret"
)

// AskFault is one reason to refuse an /ask.
type AskFault struct {
	Kind AskFaultKind `json:"kind"`
	Text string       `json:"text,omitempty"`
}

// MaxAskBytes bounds the YAML of one /ask.
const MaxAskBytes = 16 << 10

var (
	// A fence inside a YAML value is indented, so it neither opens nor closes this one.
	fencedBlock = regexp.MustCompile("(?ms)(?:\\A\\s*|^)(?:```|~~~)[^\\n]*\\n(.*?)(?:^ ?(?:```|~~~)|^\\s*(?:```|~~~)\\s*\\z|\\z)")
	summaryKey  = regexp.MustCompile(`(?im)^\s*summary:`)
	keyLine     = regexp.MustCompile(`(?m)^[ \t]*[\w-]+:(\s|$)`)
	// After a blank line, neither indented, nor a key, a list item or a comment.
	closingWords = regexp.MustCompile(`\n[ \t]*\n[\w-]*[^\s#:\w-]|\n[ \t]*\n\w[\w-]*(?:\s|$)`)
	questionEnd  = regexp.MustCompile(`[?？]+(\s|$)|？`)
)

// askYAML returns the first fenced block, unless the question stands unfenced above it.
func askYAML(text string) string {
	switch at := fencedBlock.FindStringSubmatchIndex(text); {
	case at == nil:
		return withoutProse(text)
	case summaryKey.MatchString(text[:at[0]]):
		return withoutProse(text[:at[0]])
	default:
		return text[at[2]:at[3]]
	}
}

// withoutProse drops the words that people put before and after unfenced YAML.
func withoutProse(text string) string {
	first := keyLine.FindStringIndex(text)
	if first == nil || strings.HasPrefix(strings.TrimSpace(text), "{") {
		return text
	}
	// The lines stay, so that the parser's line numbers hold.
	above := strings.Repeat("\n", strings.Count(text[:first[0]], "\n"))
	text = text[first[0]:]
	if end := closingWords.FindStringIndex(text); end != nil {
		text = text[:end[0]]
	}
	return above + text
}

// askedPath reads a file as lists give it: "./a.go", "`a.go`", "a.go: why" or "path: a.go".
func askedPath(item string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(item, "path: "), ": ")
	return strings.TrimPrefix(strings.TrimPrefix(strings.Trim(path, "`"), "./"), "/")
}

// ParseAsk reads the YAML that follows /ask, fenced or not, and lists all that
// is wrong with it except an expiry in the past, which Faults adds.
func ParseAsk(text string) (*Ask, []AskFault) {
	if text = askYAML(lineEnds.Replace(text)); len(text) > MaxAskBytes {
		return nil, []AskFault{{Kind: AskTooLong}}
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, []AskFault{{Kind: AskNotYAML, Text: policy.Redact(err.Error())}}
	}
	fields := askFields{}
	for _, root := range document.Content {
		fields.collect(root)
	}
	ask := &Ask{
		Summary: fields.text("summary"), Question: fields.text("question"), Options: fields["options"],
		Files: pr.Distinct(fields["files"], fields["affectedfiles"]), RollbackPlan: fields.text("rollbackplan"),
		RelatedIssue: fields.text("relatedissue"), UserVisibleChange: fields.text("uservisiblechange"),
		Risk:              policy.Risk(strings.ToLower(fields.text("risk"))),
		FallbackIfExpired: parseFallback(fields.text("fallbackifexpired")),
	}
	for i, path := range ask.Files {
		ask.Files[i] = askedPath(path)
	}
	ask.Files = slices.DeleteFunc(ask.Files, func(path string) bool { return path == "" })
	expiry := fields.text("expiresat")
	ask.ExpiresAt = parseExpiry(expiry)
	questions := len(fields["question"]) + len(fields["questions"])
	rollback := packet.Parse("", "## Rollback plan\n"+ask.RollbackPlan, "")

	var faults []AskFault
	for _, check := range []struct {
		failed bool
		kind   AskFaultKind
	}{
		{ask.Summary == "", AskNoSummary},
		{ask.Question == "" && questions <= 1, AskNoQuestion},
		{questions > 1 || len(questionEnd.FindAllString(ask.Question, 2)) > 1, AskManyQuestion},
		{len(slices.Compact(slices.Sorted(slices.Values(ask.Options)))) < 2, AskFewOptions},
		{len(ask.Files) == 0, AskNoFiles},
		{rollback.Fields[policy.RollbackPlan] == "", AskNoRollback},
		{!slices.Contains([]policy.Risk{"", policy.Low, policy.Medium, policy.High}, ask.Risk), AskBadRisk},
		{expiry != "" && ask.ExpiresAt.IsZero(), AskBadExpiry},
		{!slices.Contains([]policy.Fallback{"", policy.FallbackSmallerPlan, policy.FallbackReject}, ask.FallbackIfExpired), AskBadFallback},
		{slices.ContainsFunc(append([]string{ask.Summary, ask.Question}, ask.Options...), asksForSecret), AskForSecret},
	} {
		if check.failed {
			faults = append(faults, AskFault{Kind: check.kind})
		}
	}
	return ask, faults
}

// Faults returns what is wrong with the question if it is asked at that time.
func (a *Ask) Faults(at time.Time) []AskFault {
	if a == nil || a.ExpiresAt.IsZero() || a.ExpiresAt.After(at) {
		return nil
	}
	return []AskFault{{Kind: AskPastExpiry}}
}

func parseExpiry(text string) time.Time {
	var at time.Time
	if err := (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(&at); err != nil {
		return time.Time{}
	}
	if _, err := at.UTC().MarshalText(); err != nil {
		return time.Time{} // a year that could not be stored
	}
	return at.UTC()
}

func parseFallback(text string) policy.Fallback {
	for _, known := range []policy.Fallback{policy.FallbackSmallerPlan, policy.FallbackReject} {
		if foldName(text) == foldName(string(known)) {
			return known
		}
	}
	return policy.Fallback(text)
}

// foldName is the same for a name in snake, kebab and camel case.
func foldName(name string) string { return strings.ReplaceAll(fold(name), "-", "") }

// askFields are the values by key, wherever they are nested, with snake and
// camel case folded together.
type askFields map[string][]string

func (f askFields) text(key string) string { return strings.Join(f[key], "\n") }

func (f askFields) collect(mapping *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		key := foldName(mapping.Content[i].Value)
		value := mapping.Content[i+1]
		f.collect(value)
		items := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			items = value.Content
		}
		for _, item := range items {
			if text := scalarText(item, value.Kind == yaml.SequenceNode); text != "" {
				f[key] = append(f[key], policy.Redact(text))
			}
		}
	}
}

// scalarText also reads a list item such as "- A: keep it", which YAML takes for a map.
func scalarText(node *yaml.Node, inList bool) string {
	if node.Kind == yaml.MappingNode && inList {
		parts := make([]string, len(node.Content))
		for i, part := range node.Content {
			parts[i] = part.Value
		}
		return strings.Join(parts, ": ")
	}
	// Aliases are not followed: a few bytes of them could stand for megabytes.
	if node.Tag == "!!null" || node.Kind == yaml.AliasNode {
		return ""
	}
	return strings.TrimSpace(node.Value)
}
