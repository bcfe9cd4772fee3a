package checks

import (
	"regexp"
	"slices"
)

const (
	handOver = `provide|share|send|give|enter|post|supply|type|paste|tell|forward`
	request  = `\b(?:paste|(?:give|send|tell|show|dm|email) (?:me|us)|(?:you|please|someone|anyone) (?:please )?(?:` + handOver + `)` +
		`|(?:reply|respond|answer|comment) with|(?:can|could|may) (?:i|we) (?:have|get)|(?:i|we) (?:need|require) (?:the|your|an?)` +
		`|what(?:['’]s| is| are) (?:the|your|our))|^\W*(?:` + handOver + `)`
	secretName = `(?:\b|_)(?:pass(?:word|phrase|code)|(?:api)?key|token|secret|credential|connection string)s?\b`
	// After any other word the name only qualifies it, as in "token lifetime".
	phraseEnd = `[\x60"']?\s*(?:$|[.?!,;:(]|(?:for|of|to|here|below|in|so|with|value|from|that|and|or|as|on|please)\b)`
)

var (
	secretRequest = regexp.MustCompile(`(?im)(?:` + request + `)\b([^.?!\n]{0,50}?)` + secretName + phraseEnd)
	// Between the request and the name, these show that something else is wanted,
	// or that the key or token is no secret.
	somethingElse = regexp.MustCompile(`(?i)\b(for|of|about|on|to|when|whether|if|how|which|where|before|after|best|right|preferred` +
		`|primary|foreign|unique|composite|sort|partition|cache|idempotency|translation|config|public|shortcut|design|lexer)\b`)
	valueOf = regexp.MustCompile(`(?i)\b(value|contents?|copy) (of|for)\b`)

	secretRequestInJapanese = regexp.MustCompile(`(主|外部|複合|ソート|キャッシュ|公開)?(?:パスワード|キー|鍵|トークン|シークレット|認証情報)(?:の値)? ?[をは][^。？\n]{0,12}?` +
		`(?:教え|貼|送って|(?:共有|入力|提供)して(?:くだ|下|いただ|もら)|何です)|(?:パスワード|キー|鍵|トークン|シークレット|認証情報)を(?:ください|下さい|いただけ|もらえ)`)
)

// asksForSecret reports whether the text asks to be given a password, key or
// token. A question may well be about one.
func asksForSecret(text string) bool {
	return slices.ContainsFunc(secretRequest.FindAllStringSubmatch(text, -1), func(groups []string) bool {
		return !somethingElse.MatchString(valueOf.ReplaceAllString(groups[1], ""))
	}) || slices.ContainsFunc(secretRequestInJapanese.FindAllStringSubmatch(text, -1), func(groups []string) bool {
		return groups[1] == ""
	})
}
