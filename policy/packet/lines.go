package packet

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

const (
	issueReference = `(?:[\w.-]+/[\w.-]+)?#\d+|https?://\S+|\b[A-Z][A-Z0-9]+-\d+\b`
	closingKeyword = `(?i:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|part of|relate[sd] to)`
	riskWord       = `(low|medium|med|moderate|high|critical|低い?|中(?:程度)?|高い?)`
	emoji          = `(?:[\p{So}\x{FE0F}]+ ?)?`
	reviewBots     = `coderabbit|cursor|bugbot|cubic|greptile|sourcery|ellipsis|copilot|devin|reviewable|codesmith|qodo|auto-?generated`
)

// The shapes of a line.
var (
	atxHeading   = lazy.Regexp(`^ {0,3}(#{1,6})(?:[\s\x{3000}]+|$)(.*)`)
	tightHeading = lazy.Regexp(`^(#{2,6})(\pL.*)`) // the space forgotten
	htmlHeading  = lazy.Regexp(`(?i)^<h([1-6])[^<>]*>(.*)</h[1-6]>$`)
	summaryTag   = lazy.Regexp(`(?i)^<summary[^<>]*>(.*)</summary>$`)
	boldLine     = lazy.Regexp(`^(?:` + emoji + `(?:\*\*|__|<b>|<strong>|【)(.+?)(?:\*\*|__|</b>|</strong>|】)|[■□◆◇●▼](.+))\s*(?:[*_]*[(（].*[)）][*_]*)?\s*[:：]?$`)
	underline    = lazy.Regexp(`^ {0,3}(?:-{2,}|={2,})$`)
	ruleLine     = lazy.Regexp(`(?i)^ {0,3}(?:(?:[-*_] *){3,}|<hr */?>)$`)
	fenceLine    = lazy.Regexp("^\\s*(?:```+|~~~+)[^`]*$")
	listMarker   = lazy.Regexp(`^\s*(?:[-*+](?:\s+|$)|\d{1,3}[.)](?:\s+|$)|・\s*)`)
	checkbox     = lazy.Regexp(`^\[([xX ]?)\](?:\s+|$)`)
	tableRule    = lazy.Regexp(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?$`)
	htmlTag      = lazy.Regexp(`</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>`)
	labelShapes  = lazy.Regexp(`^` + emoji + `(?:` +
		`[*_]{1,2}([^*:：]+)[:：.][*_]{1,2}` + // **Name:** value
		`|(?:\*\*|__)([^*:：]+)(?:\*\*|__)\s*(?:[:：]|[-–—]\s|$)` + // **Name**: value
		`|(?:\*\*)?(\w+ [pP]lan)(?:\*\*\s|\s[-–—]\s)` + // **Test plan** value; Test plan - value
		`|【([^】]+)】[:：]?` +
		`|\|([^|]+)\|` + // | Name | value |
		`|(?::[a-z0-9_+-]+:\s*)?([^:：` + "`" + `]+)[:：])\s*`)
)

// What a line says.
var (
	hasReference  = lazy.Regexp(issueReference)
	closesIssue   = lazy.Regexp(`\b` + closingKeyword + `[*_:]*\s+(?:` + issueReference + `)`)
	onlyIssueLink = lazy.Regexp(`^(?:[*_]*` + closingKeyword + `[*_:]*(?:[\s,]*(?:` + issueReference + `))+[.,\s]*)+$` +
		`|^https?://\S+/(?:issues?|browse)/\S+$`)
	issueStub    = lazy.Regexp(`(?i)^` + closingKeyword + `:?\s*#\s*(?:\(.*\)|<.*>|x+|issue.*)?$`)
	decisionNote = lazy.Regexp(`^[^.。]{0,30}\bDQ-\d{4}-\d+(?:[\s,]+DQ-\d{4}-\d+)*\W*(?:\(.*\))?$`)
	footerLine   = lazy.Regexp(`(?i)^(?:🤖|<su[bp]>|<a href=[^>]*>\s*<(?:img|picture)|\[!\[` +
		`|\W*(?:(?:generated|made|created|written) (?:with|by|using) (?:\[|❤|claude|codex|cursor|copilot|devin|jules|gemini|openhands|amp\b)` +
		`|(?:co-authored|signed-off)-by:|requested by:|link to \w+ (?:run|session)|pr created automatically|this (?:pr|pull request) was (?:automatically )?(?:generated|created|opened))` +
		`|\W*\[[\w ]*\b(?:task|session)\b[\w ]*\]\(\S+\)\W*$|(?:[\w ]{0,20}: )?https://(?:claude\.ai|chatgpt\.com|app\.devin\.ai|cursor\.com|jules\.google\.com)/\S*$)`)
	toolMarker = lazy.Regexp(`^<!--\s*(?:\S+[_:-]\S+|(?i:start|begin|end)\b.{0,60}|.{0,60}\b(?i:start|begin|end))\s*-->$`)
	botMarker  = lazy.Regexp(`(?i)^<!--.{0,60}(?:` + reviewBots + `).{0,80}-->$`)
	botHeading = lazy.Regexp(`(?i)^\W*(?:(?:summary|description) by \w+|(?:` + reviewBots + `) (?:summary|overview))`)
	botNote    = lazy.Regexp(`(?i)\*\*(?:\w+ risk|overview)\*\*|` + reviewBots)
	// What dependency bots fold away is another project's text, headings and all.
	foldedQuote = lazy.Regexp(`(?i)^<summary>(?:release notes|changelog|commits|[\w.-]+/[\w.-]+(?: \(.*\))?)</summary>$`)
	alertStart  = lazy.Regexp(`(?i)^>\s*\[!(?:note|tip|important)\]`)

	stub = lazy.Regexp(`^(?:n/?a|n\.a|not (?:applicable|needed|required|yet)|none|nothing|nil|null|no|yes|wip|x+|step ?\d*|test [a-c]` +
		`|no response|coming soon|(?:to be|will) (?:determined|decided|done|add(?:ed)?|written|confirmed|fill(?:ed)?(?: in)?)(?: later)?|(?:todo|to-do|tbd|tba|tbc|fixme)\b.*|lorem ipsum.*|#?issue[_ ]?(?:number|番号)` +
		`|(?:特に|該当|影響)?(?:なし|無し|ない|無い|ありません)(?:です)?|対象外|不要|未定|検討中|未記入|(?:あとで|後で)(?:書く|書きます|記載)|[〇○◯]+|手順 ?\d*` +
		`|(?:(?:low|med|medium|high|critical|yes|no|n/a|低|中|高|あり|なし|はい|いいえ) ?(?:[/|,・]|or|$) ?){2,})$`)
	prompt = lazy.Regexp(`^(?:please (?:describe|include|provide|explain|list|add|summari[sz]e|link)\b.*|(?:briefly )?(?:describe|explain) (?:how|what|why|the|your|any)\b.*` +
		`|.*(?:記載|記入|記述|書いて|説明)(?:して)?(?:ください|下さい))$`)
	aboutTodos    = lazy.Regexp(`^to-?do (?:list|app|item|page|comment|feature|view|api)`)
	bracketed     = lazy.Regexp(`^(?:\[[^\]]*\]|<[^<>:]*>|\([^()]*\)|\{\{.*\}\})$`)
	checklistItem = lazy.Regexp(`(?i)^(?:(?:i|i've|my|this (?:pr|change|pull request))\b|\S+$)`)
	undoesChange  = lazy.Regexp(`(?i)roll(?:ed|ing)?[ -]?back|revert|revers|undo|restor|disabl|re-?deploy|previous|flag|\boff\b|down|drop|戻|リバート|ロールバック|無効|復旧`)
	riskClaim     = lazy.Regexp(`^(?:this (?:\w+ )?is (?:an? )?|(?:the |overall )*(?:risk|level|risk level|rating|overall)(?: is|:) |リスクは?|レベル: ?)?(?:very )?(?:(?:low|medium)(?:-| to ))?` + riskWord +
		`(?:[ -]?(?:risk\b|リスク)|です|\s*$|\s*[.,;:(。、—–]|\s+-|\s+(?:because|since|as)\b)`)
)

// fieldWord tells "Test plan:" from "Verify:", which within a rollback plan is one of its steps.
var fieldWord = lazy.Regexp(`(?i)test|roll.?back|alternative|risk|issue|ticket|user|テスト|ロールバック|代替|リスク|チケット`)

// splitLabel cuts "Name: value", in any of its shapes, from a line without its list marker.
func splitLabel(line string) (name, rest string, found bool) {
	if !strings.ContainsAny(line, ":：*_|【-–—") {
		return "", "", false
	}
	groups := labelShapes().FindStringSubmatch(line[:min(len(line), 2*maxNameBytes)])
	if groups == nil {
		return "", "", false
	}
	rest = line[len(groups[0]):]
	if line[0] == '|' {
		rest = strings.TrimSpace(strings.TrimSuffix(rest, "|"))
		found = !strings.Contains(rest, "|")
	} else {
		found = !strings.HasPrefix(rest, "//")
	}
	return strings.Join(groups[1:], ""), rest, found
}

// cutMarkers takes the quote marks, list marker and checkbox off a line.
func cutMarkers(line string) (bare string, boxed, ticked bool) {
	bare = strings.TrimLeft(strings.TrimSpace(line), "> ")
	bare = bare[len(listMarker().FindString(bare)):]
	if box := checkbox().FindStringSubmatch(bare); box != nil {
		return bare[len(box[0]):], true, strings.EqualFold(box[1], "x")
	}
	return bare, false, false
}

// plainWords lowers a line and drops its emphasis, for comparing it with set phrases.
func plainWords(bare string) string {
	return collapseSpace(strings.Map(func(char rune) rune {
		if strings.ContainsRune("*_`~", char) || unicode.Is(unicode.So, char) && char != '○' || char == '\uFE0F' {
			return -1
		}
		return unicode.ToLower(char)
	}, norm.NFKC.String(bare)))
}

// isAnswer reports whether a line says something, and is no stub, prompt or empty label.
func isAnswer(line string) bool {
	bare, _, _ := cutMarkers(line)
	plain := plainWords(bare)
	words := strings.Trim(htmlTag().ReplaceAllString(plain, ""), " .。!-|…")
	if label, rest, found := strings.Cut(words, ": "); found && strings.Count(label, " ") < 3 && rest != "yes" && stub().MatchString(rest) {
		return false
	}
	if aboutTodos().MatchString(words) || strings.Contains(plain, "<img ") {
		return true
	}
	return (strings.ContainsFunc(words, unicode.IsLetter) || hasReference().MatchString(words)) &&
		!strings.HasSuffix(words, ":") && !bracketed().MatchString(plain) &&
		!stub().MatchString(words) && !prompt().MatchString(words) && !issueStub().MatchString(bare)
}

// claimedRisk reads the level that a line opens with, and whether it says nothing else.
func claimedRisk(bare string) (risk policy.Risk, alone bool) {
	plain := plainWords(bare)
	claim := riskClaim().FindStringSubmatch(plain)
	if claim == nil || stub().MatchString(plain) {
		return "", false
	}
	switch word := claim[1]; {
	case word == "low" || strings.HasPrefix(word, "低"):
		risk = policy.Low
	case word == "high" || word == "critical" || strings.HasPrefix(word, "高"):
		risk = policy.High
	default:
		risk = policy.Medium
	}
	return risk, !strings.ContainsFunc(plain[len(claim[0]):], unicode.IsLetter)
}

// displayWidth counts characters, a CJK one as two.
func displayWidth(text string) int {
	width := 0
	for _, char := range text {
		width++
		if char == 'ー' || unicode.In(char, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			width++
		}
	}
	return width
}
