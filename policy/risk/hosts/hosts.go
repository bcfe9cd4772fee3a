// Package hosts finds the outside hosts that code may call.
package hosts

import (
	"iter"
	"net/netip"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// Style is how a file writes an address.
type Style int

// The styles.
const (
	InStrings  Style = iota // source code: an address opens a string
	InCommands              // a script: it is any argument
	InSettings              // configuration: it is the value of a key that says so
)

// leadLength is how much of the line before an address is looked at.
const leadLength = 120

// endings tell a host given without a scheme from a file name or a dotted key.
const endings = "com|net|org|io|co|ai|dev|app|cloud|xyz|info|biz|jp|cn|ru|uk|de|eu|us|tech|me"

var (
	// Links for people to follow, and names that only look like addresses.
	notCalled = lazy.Regexp(`(?i)(\b(href|to|placeholder|cite|itemtype)|xmlns(:\w+)?|namespace\w*|\$schema|\$id|@context|schemaLocation` +
		`|homepage|\b(docs?|documentation|help|license|issues?|repo(sitory)?|website)_?(url|link|uri)?)["']?\s*(:?=|:|=>)\s*\{?\s*["'` + "`" + `]?$`)
	linked = lazy.Regexp(`(?i)(\bhref=\{[^{}]*|\blink_to\b.*|\bwindow\.open\(|\bog:\w+.*|<!DOCTYPE.*|\b(print\w*|puts|console\.\w+)[ (]` +
		`|(link|help(_?text)?|learn_?more|privacy(_?policy)?|terms|faq|guide|changelog|blog|doc(s|umentation))(_?ur[il])?["']?\s*(:?=|:|=>)\s*\{?\s*)["'` + "`" + `]$`)
	// Addresses of pages that people read.
	page = lazy.Regexp(`^(?:(?:docs?|help|support|blog|wiki|learn|developers?)\.[\w-]+\.\w+(?:/|$)` +
		`|(?:www\.|\w\w\.)?(?:twitter\.com|x\.com|linkedin\.com|instagram\.com|youtube\.com|youtu\.be|discord\.gg|wikipedia\.org|stackoverflow\.com)(?:/[\w@/-]*)?$` +
		`|github\.com/[\w.-]+(?:/[\w-]+(?:/?$|/(?:issues|pull|blob|tree|wiki|discussions)\b)|/?$)` +
		`|[^/]+/(?:docs?|documentation|blog|wiki|help|licenses?)(?:/|$)|[^#]+/[\w.-]*#[a-z][\w-]*$)`)
	// A name that says that its address is shown or linked to, wherever the word stands in it.
	shownName = lazy.Regexp(`(?:^|[^A-Za-z])(?i:docs?|documentation|help|image|img|icon|logo|avatar|thumbnail|banner|homepage|website|explorer|support|terms|privacy|tutorial|wiki|faq|about|contact|readme)(?:[_A-Z]\w*)?["']?\s*(?::?=|:|=>)\s*[{(]?\s*f?["'` + "`" + `]?$` +
		`|[a-z](?:Docs?|Help|Image|Icon|Logo|Avatar|Explorer|Support)(?:[A-Z]\w*)?["']?\s*(?::?=|:|=>)\s*[{(]?\s*["'` + "`" + `]?$`)
	picture         = lazy.Regexp(`(?i)^[^?]*\.(?:png|jpe?g|gif|svg|webp|avif|ico)$`)
	callWord        = lazy.Regexp(`(?i)\b(?:fetch|axios|request|get|post|put|urlopen|download\w*)\(|api|endpoint|upload|hook|server|service|proxy|host`)
	requestWord     = lazy.Regexp(`(?i)\b(fetch|axios|request\w*|get|post|put|send\w*|urlopen|curl|wget|clone|src|api\w*|endpoint\w*|base_?ur[il])\b[^;]*$|http\w*(\.|\(|::)[^;]*$`)
	printed         = lazy.Regexp(`^\s*@?(echo|printf|Write-\w+|log\w*|warn\w*|die|error)\b([^|;&$]|\$[^(])*$`)
	downloadCommand = lazy.Regexp(`\b(curl|wget|fetch|Invoke-\w+)\s`)
	addressKey      = lazy.Regexp(`(?i)(url|uri|endpoint|hook|host|server|dsn|api|proxy|upstream|broker|address)\w*["']?\s*[:=]\s*["']?$`)
	connects        = lazy.Regexp(`(?i)(host(name)?["']?\s*(:?=|:|=>)\s*|(dial|connect|socket|smtp|ftp|channel|foraddress|http\.(new|start|get|post)|uri\.http)\w*\([^)]*|://["']\s*\+\s*)["']$`)
	// An address that leaves out its scheme, in a page or a setting.
	schemelessHost = lazy.Regexp(`(?m)\bsrc=["']//([\w.-]+)|host(?:name)?["']?[ \t]*[:=][ \t]*((?:[\w-]+\.)+(?:` + endings + `))(?::\d+)?[ \t]*$`)
	bareHost       = lazy.Regexp(`^(?:[\w-]+\.)+(?:` + endings + `|\d+)(?::\d+)?$`)
)

// Mentions cheaply rules out text that holds no address.
func Mentions(text string) bool {
	if strings.Contains(text, "://") || strings.Contains(text, `="//`) {
		return true
	}
	const longestEnding, listed = len(`cloud"`), "|" + endings + "|"
	for rest, found := text, true; found; {
		_, rest, found = strings.Cut(rest, ".")
		end := strings.IndexAny(rest[:min(len(rest), longestEnding)], "\"':\n")
		if end > 0 && (strings.Contains(listed, "|"+rest[:end]+"|") || strings.Trim(rest[:end], "0123456789") == "") {
			return true
		}
	}
	return strings.Contains(text, "Dial") || strings.Contains(text, "onnect")
}

// Called yields the offset and name of each outside host that the code may call.
// A host that many addresses share is yielded for the first.
func Called(code snippet.Code, style Style) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		seen := map[string]bool{}
		for at := 0; ; {
			next := strings.Index(code.Text[at:], "://")
			if next < 0 {
				break
			}
			at += next
			start := len(strings.TrimRight(code.Text[:at], "abcdefghijklmnopqrstuvwxyzHTPS+:"))
			scheme := code.Text[start:at]
			at += len("://")
			host, before := hostOf(code.Text[at:]), lead(code.Text, start)
			if seen[host] || !isOutside(host) || !isNetwork(scheme) || !isCall(before, style) ||
				style != InCommands && isPage(before, code.Text[at:]) {
				continue
			}
			if seen[host] = true; !yield(at, host) {
				return
			}
		}
		for at, host := range schemeless(code.Text, style) {
			if isOutside(host) && !yield(at, host) {
				return
			}
		}
		for _, span := range code.Strings {
			text := code.Text[span.Start:span.End]
			if !strings.Contains(text, ".") || !bareHost().MatchString(text) {
				continue
			}
			if host := hostOf(text); isOutside(host) && connects().MatchString(lead(code.Text, span.Start)) && !yield(span.Start, host) {
				return
			}
		}
	}
}

// schemeless yields the hosts of src="//host" and, in settings, of host: NAME.
// In source code the latter is a field, such as config.app.
func schemeless(text string, style Style) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if !strings.Contains(text, `="//`) && (style != InSettings || !strings.Contains(text, "host")) {
			return
		}
		for _, groups := range schemelessHost().FindAllStringSubmatchIndex(text, -1) {
			start, end := max(groups[2], groups[4]), max(groups[3], groups[5])
			if (groups[2] >= 0 || style == InSettings) && !yield(start, strings.ToLower(text[start:end])) {
				return
			}
		}
	}
}

// isPage reports whether an address is for people to open, and its line requests nothing.
func isPage(lead, address string) bool {
	address = address[:min(len(address), leadLength)]
	if end := strings.IndexAny(address, "\"'` \t\r\n<>)"); end >= 0 {
		address = address[:end]
	}
	if strings.HasPrefix(address, "api.") {
		return false
	}
	isShown := shownName().MatchString(lead) || picture().MatchString(address)
	return isShown && !callWord().MatchString(lead) && !strings.Contains(address, "?") ||
		(page().MatchString(address) || linked().MatchString(lead)) && !requestWord().MatchString(lead)
}

func lead(text string, at int) string {
	text = text[max(0, at-leadLength):at]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func isNetwork(scheme string) bool {
	scheme = strings.ToLower(scheme)
	return slices.ContainsFunc(strings.Fields("http ws ftp sftp ssh git grpc tcp udp amqp mqtt nats redis mongodb postgres mysql jdbc smtp ldap"),
		func(name string) bool { return strings.HasPrefix(scheme, name) })
}

func isCall(lead string, style Style) bool {
	loads := strings.Contains(lead, "<link") && !strings.Contains(lead, "canonical")
	switch {
	case !loads && notCalled().MatchString(lead):
		return false
	case style == InSettings:
		return addressKey().MatchString(lead)
	case style == InCommands:
		return !printed().MatchString(lead)
	}
	// In the middle of a string it is part of a message, unless that is a command.
	return lead != "" && strings.ContainsAny(lead[len(lead)-1:], "\"'`") || downloadCommand().MatchString(lead)
}

// hostOf returns the host that follows "://". Where its first labels are filled
// in at run time, it returns those after them.
func hostOf(address string) string {
	const longestAuthority = 1000
	address = address[:min(len(address), longestAuthority)]
	if end := strings.IndexAny(address, "/?\\\"'` \t\r\n,;<>)"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if literal, ok := strings.CutPrefix(address, "["); ok {
		literal, _, _ = strings.Cut(literal, "]")
		return literal
	}
	if address != "" && strings.ContainsAny(address[:1], "$#{%") {
		address = address[max(0, strings.IndexByte(address, '}')):]
		_, address, _ = strings.Cut(address, ".")
	}
	if end := strings.IndexAny(address, ":#${%"); end >= 0 {
		if _, rest, filled := strings.Cut(address[end:], "}."); filled && address[end] != ':' {
			return hostOf(rest)
		}
		address = address[:end]
	}
	return strings.ToLower(strings.Trim(address, "."))
}

func isOutside(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsLoopback() && !ip.IsPrivate() && !ip.IsUnspecified()
	}
	isPlaceholder := strings.HasPrefix(host, "your-") || strings.HasPrefix(host, "yourdomain.") || strings.Contains(host, "${")
	if !strings.Contains(host, ".") || strings.Trim(host, "0123456789.") == "" || isPlaceholder {
		return false
	}
	for _, domain := range [...]string{
		// Reserved, or inside the network.
		"example.com", "example.org", "example.net", "example", "test", "tld", "invalid", "localhost", "local", "internal", "svc", "lan", "localdomain",
		// Namespaces.
		"w3.org", "schema.org", "json-schema.org", "purl.org", "xmlns.com", "ogp.me", "sitemaps.org", "ns.adobe.com",
		"schemas.android.com", "schemas.microsoft.com", "schemas.xmlsoap.org", "schemas.openxmlformats.org",
	} {
		if rest, ok := strings.CutSuffix(host, domain); ok && (rest == "" || strings.HasSuffix(rest, ".")) {
			return false
		}
	}
	return true
}
