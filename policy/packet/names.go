package packet

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
)

// Topics that a heading or label can name besides the packet's fields.
const (
	topicRecord     policy.Field = "record"      // what agents note down after approval
	topicTestResult policy.Field = "test_result" // likewise, though as a heading it may be all the plan there is
	topicUnrelated  policy.Field = "unrelated"   // look-alikes, which end a section
	topicFiller     policy.Field = "filler"      // words that may stand beside a keyword
	topicJoiner     policy.Field = "joiner"      // words between two names
)

const maxNameBytes = 160

type topicWords struct {
	topic policy.Field
	words string
}

// vocabulary lists the words of section names; _ joins a phrase. A name is made
// of these words only, and takes the topic of the one that is listed first.
func vocabulary() []topicWords {
	return []topicWords{
		{topicRecord, `decision_queue decision_id dq human_approval human_approved approval_status 承認id 決定id 人間の承認`},
		{topicTestResult, `test_result test_results test_output test_coverage テスト結果`},
		{topicUnrelated, `checklist checklists screenshot screenshots rollout deploy deployment out_of_scope non_goals type release
			changelog preview coverage reviewer reviewers additional misc next_steps follow_up follow_ups
			やらないこと チェックリスト 確認事項 スクリーンショット その他 備考 補足 種類`},
		{policy.RollbackPlan, `rollback rollbacks roll_back rolling_back rolled_back backout back_out revert reverting undo recovery
			roll_this_back roll_it_back reverted reversibility contingency fallback_plan
			ロールバック 切り戻し 切戻し 巻き戻し 戻し方 元に戻す 取り消し方法 問題発生時の対応 復旧 リバート`},
		{policy.Alternatives, `alternative alternatives alternate tradeoff tradeoffs trade_off trade_offs why_this_approach options_considered
			other_options other_approaches other_solutions approaches_considered
			代替案 代替 別案 他の案 案の比較 選択肢 別の方法 他の方法 他に検討 採用しなかった 却下した案 トレードオフ`},
		{policy.UserVisibleChange, `user_visible user_facing user_impact customer_impact ユーザー向け ユーザーへの影響 ユーザへの影響 ユーザー影響 ユーザ影響 利用者への影響`},
		{policy.TestPlan, `test tests testing tested testplan validation validate validated verification verify verified qa
			testing_checklist test_checklist quality_assurance checks_run commands_run テスト 動作確認 確認 検証 試験`},
		{policy.RiskReason, `risk risks risky safety side_effects impact blast_radius go_wrong drawbacks security_considerations リスク 影響 懸念`},
		{policy.RelatedIssue, `issue issues ticket tickets fixes closes resolves reference references refs link links url urls jira related
			課題 チケット リンク イシュー`},
		{policy.Summary, `summary description overview purpose context background why what what's change changes changed problem motivation
			solution goal objective intent rationale tl_dr tldr describe このprについて 概要 変更 対応 実装 やったこと 目的 背景 要約 説明 修正`},
		{topicJoiner, `and or & / + , ・ 、 と および 及び`},
		{topicFiller, `a an the this that these it its i we you your to of for in on is are was were be been has have do does did can could
			will how pr prs pull request plan plans strategy step steps procedure process instruction instructions note notes
			detail details evidence command commands case cases scenario scenarios manual manually automated unit local locally
			performed done added patch which s run made make need needed statement key main proposed brief short level assessment analysis reason
			reasons mitigation mitigations story scope potential known considered approach approaches solutions linked
			document documents github id ids number label required optional any if
			should would there your you've for_reviewers for_reviewer for_human code works safely close solve introduce consider considerations
			design designs explored evaluated rejected implementations path proof information guidelines integration e_e regression smoke
			classification rating areas security failure review reproduce linear
			について する される した 済み どのように か 実施 動作 単体 結合 エビデンス 戦略 手段 案 他の 障害時 想定 の こと 方法 手順 内容 項目 計画 方針 点 範囲 機能 手動 主要 主な 検討 関連 対象 理由 レベル 評価 対策 番号 コマンド 結果 観点 プラン 事項 要否`},
	}
}

// wordRanks maps each word to its topic's place in the vocabulary.
var wordRanks = sync.OnceValue(func() map[string]int { //nolint:gochecknoglobals // built once, then read-only
	ranks := map[string]int{}
	for rank, entry := range vocabulary() {
		for word := range strings.FieldsSeq(entry.words) {
			ranks[strings.ReplaceAll(word, "_", " ")] = rank
		}
	}
	return ranks
})

var nameDecoration = lazy.Regexp(`<[^<>]*>|:[a-z0-9_+-]+:|\([^()]*\)|\[(?:optional|required|任意|必須)\]|【(?:任意|必須)】` +
	`|^if [^,]*,| (?:if|in case) .*|^[ivx]+\. `)

// topicsOf returns what a heading or label is about: several topics for a joint
// name such as "Risk & Rollback", and none for a name it does not know.
func topicsOf(name string) []policy.Field {
	if len(name) > maxNameBytes {
		return nil
	}
	plain := plainName(name)
	if plain == "notes" {
		return []policy.Field{topicUnrelated} // beside a keyword, as in "QA notes", it is filler
	}
	if topics := topicsOfWords(plain); len(topics) > 0 {
		return topics
	}
	// A Japanese name often has a free translation beside it.
	words := strings.Fields(plain)
	japanese := slices.DeleteFunc(words, func(word string) bool { return len(word) == utf8.RuneCountInString(word) })
	if len(japanese) == 0 {
		return nil
	}
	return topicsOfWords(strings.Join(japanese, " "))
}

func topicsOfWords(plain string) []policy.Field {
	var topics []policy.Field
	entries := vocabulary()
	best, unknown, length, isSentence := len(entries), 0, 0, false
	for rest := plain + " &"; rest != ""; {
		var rank int
		rank, rest = cutWord(rest)
		switch {
		case rank < 0:
			unknown, length = unknown+1, length+1
		case entries[rank].topic != topicJoiner:
			best, length = min(best, rank), length+1
		case unknown > 0 && length > 1:
			best, unknown, length, isSentence = len(entries), 0, 0, true
		default:
			if best < len(entries) && entries[best].topic != topicFiller && !slices.Contains(topics, entries[best].topic) {
				topics = append(topics, entries[best].topic)
			}
			best, unknown, length = len(entries), 0, 0
		}
	}
	// A sentence merely mentions a keyword. These two are rare enough to count beside anything but a title.
	if isSentence && (titleStart().MatchString(plain) || !slices.Contains(topics, policy.RollbackPlan) && !slices.Contains(topics, policy.Alternatives)) {
		return nil
	}
	return simplifyTopics(topics)
}

// These match a name as plainName leaves it.
var (
	titleStart = lazy.Regexp(`^(?:add|adds|fix|feat|implement|support)(?: |$)`)
	// aboutChange matches a heading that describes the change, as "Remove flaky tests" does.
	aboutChange   = lazy.Regexp(`^(?:added|fixes|fixed|(?:remov|updat|improv|renam|mov|migrat)(?:e|es|ed)|refactor\w*|chore|bump)\b`)
	aboutRollback = lazy.Regexp(`\b(?:roll(?:s|ed|ing)? ?(?:it |this |things )?backs?|revert(?:ed|ing)?|undo(?:ne|ing)?|back(?:ed|ing)? ?(?:it |this )?out)\b|ロールバック|切り?戻し|戻し方|元に戻`)
	aboutTesting  = lazy.Regexp(`\b(?:test(?:s|ed|ing)?|verif(?:y|ied|ying|ication)|validated|qa|how (?:i|we) (?:checked|know))\b|テスト|動作確認|検証`)
)

// fieldMentioned reads a heading with words that the vocabulary lacks, such as "How I tested this on staging".
func fieldMentioned(name string) policy.Field {
	switch plain := plainName(name[:min(len(name), maxNameBytes)]); {
	case titleStart().MatchString(plain) || aboutChange().MatchString(plain):
	case aboutRollback().MatchString(plain):
		return policy.RollbackPlan
	case aboutTesting().MatchString(plain):
		return policy.TestPlan
	}
	return ""
}

// simplifyTopics keeps a name joint only if it asks for two separate answers.
func simplifyTopics(topics []policy.Field) []policy.Field {
	fields := slices.DeleteFunc(slices.Clone(topics), func(topic policy.Field) bool { return !slices.Contains(policy.AuthorFields(), topic) })
	if len(fields) > 1 {
		fields = slices.DeleteFunc(fields, func(field policy.Field) bool { return field == policy.RelatedIssue }) // "Rollback notes/link"
	}
	switch {
	case len(fields) == 0:
		return topics[:min(1, len(topics))]
	case fields[0] == policy.Summary && !slices.Contains(fields, policy.TestPlan) && !slices.Contains(fields, policy.RollbackPlan):
		return fields[:1]
	default:
		return fields
	}
}

// plainName lowers a name and leaves only words and joiners, a space between each.
func plainName(name string) string {
	name = nameDecoration().ReplaceAllString(strings.ToLower(norm.NFKC.String(name)), " ")
	var plain strings.Builder
	for _, char := range name {
		switch {
		case strings.ContainsRune("&/+,・、", char):
			plain.WriteString(" " + string(char) + " ")
		case unicode.IsLetter(char) || char == '\'':
			plain.WriteRune(char)
		default:
			plain.WriteByte(' ')
		}
	}
	return collapseSpace(plain.String())
}

// cutWord takes the longest known word or phrase off a name, or else one unknown word, with rank -1.
func cutWord(name string) (rank int, rest string) {
	const longestPhrase = 27
	isLatin := func(at int) bool { return at < len(name) && 'a' <= name[at] && name[at] <= 'z' }
	for end := min(len(name), longestPhrase); end > 0; end-- {
		if isLatin(end-1) && isLatin(end) || end < len(name) && !utf8.RuneStart(name[end]) {
			continue
		}
		if rank, known := wordRanks()[name[:end]]; known {
			return rank, strings.TrimPrefix(name[end:], " ")
		}
	}
	_, rest, _ = strings.Cut(name, " ")
	return -1, rest
}
