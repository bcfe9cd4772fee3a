package command

import (
	"regexp"
	"slices"
)

const (
	handOver = `provide|share|send|give|enter|post|supply|type|paste|tell|forward|comment|drop`
	request  = `\b(?:paste|(?:give|send|tell|show|dm|email) (?:me|us)|(?:you|please|someone|anyone) (?:please )?(?:` + handOver + `)` +
		`|(?:reply|respond|answer|comment) with|(?:can|could|may) (?:i|we) (?:have|get)|mind (?:sharing|sending|providing|giving|pasting)|use your` +
		`|what(?:['’]s| is| are) (?:the|your|our))|^\W*(?:provide|supply|enter)` +
		`|(?:^|[^o] |[^d]o )(?:i|we) (?:need|require) (?:the|your|an?)|^need (?:the|your|an?)` // but not "do we need"
	secretName = `(?:\b|_)(?:pass(?:word|phrase|code)|(?:api)?key|token|secret|credential|connection string)s?\b`
	// After any other word the name only qualifies it, as in "token lifetime".
	phraseEnd = `[\x60"']?\s*(?:$|[.?!,;:(]|(?:for|of|to|here|below|over|in|so|with|value|from|that|and|or|as|on|please|i|we|you)\b)`
	// A bare "send the token" may be one of the plans on offer.
	otherRequests = `\b(?:what|which) (?:\w+ )?(?:password|passphrase|api key|token|credentials) (?:should|do|can) (?:i|we) use\b` +
		`|^\W*(?:share|send|post) (?:the|your) [\w ]{0,30}` + secretName + `(?:\W*$| (?:here|below|with me|to me))` +
		`|` + secretName + ` (?:be (?:shared with|sent to|given to) me|in (?:a|this|the|your) (?:comment|reply|thread))\b`

	secretNameInJapanese = `(?:パスワード|キー|鍵|トークン|シークレット|認証情報|password|key|token|secret)(?:の値)? ?`
	pleaseInJapanese     = `(?:くだ|下さ|いただ|もら|ほし|欲し)`
)

// In each, the first group is what stands before the secret's name.
var (
	secretRequest           = regexp.MustCompile(`(?im)(?:` + request + `)\b([^.?!\n]{0,50}?)` + secretName + phraseEnd + `|` + otherRequests)
	secretRequestInJapanese = regexp.MustCompile(`(?i)(主|外部|複合|ソート|キャッシュ|公開)?` + secretNameInJapanese +
		`(?:を` + pleaseInJapanese + `|は何です|[をは][^。？\n]{0,12}?(?:教え|教示|コメント[にで]|` +
		`(?:(?:貼っ|貼り付け|送っ|共有し|入力し|提供し)て|共有|提供)` + pleaseInJapanese + `))`)

	// These show that something else is wanted, or that the key or token is no secret.
	somethingElse = regexp.MustCompile(`(?i)\b(for|of|about|on|to|when|whether|if|how|which|where|before|after|best|right|preferred` +
		`|primary|foreign|unique|composite|sort|partition|cache|idempotency|translation|config|public|shortcut|design)\b`)
	valueOf = regexp.MustCompile(`(?i)\b(value|contents?|copy) (of|for)\b`)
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
