// Package shell finds commands that destroy something in production.
package shell

import (
	"regexp"
	"strings"

	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/snippet"
)

// args is anything between a program's name and its verb.
const args = `\b[^|]*?[\s"']`

// anyOf matches any of the patterns, in either case.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp("(?i)" + strings.Join(patterns, "|"))
}

var (
	destroys = anyOf(
		`\b(kubectl|oc|helm|helmfile|eksctl|argocd|gcloud|az|doctl|wrangler|pscale|firebase)`+args+`(\w+:)?(delete|uninstall|destroy)[\s"']`,
		`\b(terraform|terragrunt|tofu|pulumi|cdk|fly|flyctl|serverless|sls|sst|sam)`+args+`-?(destroy|remove|delete)\b`,
		`\baws`+args+`(delete-[\w-]+|terminate-[\w-]+|purge-queue|s3\s+r[mb])\b`,
		`\b(gsutil|bq|gcloud\s+storage)`+args+`r[mb]\s`,
		`\bheroku`+args+`(pg:reset|(apps:|addons:)?destroy)\b`,
		`\bdocker\b[^|]*?(\svolume\s+(rm|prune)\b|\sdown\s[^|]*(-v|--volumes)\b)`,
		`\bcurl`+args+`(-X|--request)[\s=]*["']?DELETE\b`,
		`\b(drop\s+(table|database|schema|keyspace)|delete\s+from)\s|\btruncate\s+(table\s|[a-z"])|\bdropdb\s|\bmysqladmin`+args+`drop\s`,
		`\bflush(all|db)\b|\b(dropDatabase|deleteMany)\(|\.drop\(\)`,
		`\bdb:(drop|reset|purge|wipe|truncate_all|schema:load)\b|\bmigrate(\s+reset|:fresh|:reset|:refresh)\b|--force-reset\b`,
		`\bmanage\.py\s+(flush|reset_db)\b|\becto\.(drop|reset)\b|\bflyway`+args+`clean\b|\bliquibase`+args+`drop-?all\b`,
		// A relative path is a build's own directory, unless it is on another machine.
		`\brm\s+(-\S+\s+)*-(\w*r\w*|-recursive)\s+(-\S+\s+)*["']?(/([^t]|t[^m])|\$\{?prod)`,
		`\b(ssh|kubectl)`+args+`rm\s+-\w*r`,
	)
	harmless      = anyOf(`--dry-?run(=client|=server|=true)?(\s|$)`, `\s--help\b`, `\b(terraform|terragrunt|tofu)\s+plan\b`, `\bauth\s+can-i\b`)
	onlyText      = anyOf(`^(-\s+)?(run:\s*)?@?(echo|printf|grep|rg|git|gh|sed|awk|man)\s[^|]*$`, `^(-\s+)?(name|description):`)
	selects       = anyOf(`\b(use-context|kubectx|kubens|set-context|workspace\s+select|stack\s+select|config\s+set\s+project)\b`, `^(export\s+)?(\w*(profile|project|context|workspace|kubeconfig|database_url|pghost|rails_env|app_env))=\S+$`, `^cd\s`)
	production    = lazy.Regexp(`(^|[^a-zA-Z])([pP]rod(uction)?|prd)(db)?([^a-z]|$)|[a-z]Prod(uction)?([^a-z]|$)|(^|[^A-Z])(PROD(UCTION)?|PRD)(DB)?([^A-Z]|$)`)
	notProduction = anyOf(`(non|pre|not)[-_ ]?prod(uction)?`, `\bNODE_ENV=\S+`)
	heredoc       = lazy.Regexp(`<<-?\s*["']?(\w+)`)
)

// MentionsProduction cheaply rules out text that cannot be aimed at production.
func MentionsProduction(text string) bool {
	for _, name := range [...]string{"prod", "Prod", "PROD", "prd", "PRD"} {
		for rest, found := text, true; found; {
			_, rest, found = strings.Cut(rest, name)
			if found && (!strings.HasPrefix(rest, "uc") || strings.HasPrefix(rest, "uction")) {
				return true
			}
		}
	}
	return false
}

// Destructive returns the commands of a script that destroy something and are
// aimed at production: by their own words, by a command before them that chose
// it, or by the command that reads them from a here-document.
func Destructive(script string) []snippet.Span {
	var found []snippet.Span
	selected, heredocEnd, heredocAimed := false, "", false
	for _, command := range pipelines(script) {
		aimed := production().MatchString(notProduction().ReplaceAllString(command.text, ""))
		switch groups := heredoc().FindStringSubmatch(command.text); {
		case command.text == heredocEnd:
			heredocEnd = ""
		case heredocEnd != "" && !heredocAimed:
			continue // text that is being written somewhere
		case heredocEnd != "":
			aimed = true
		case groups != nil && (aimed || writesText(command.text)):
			heredocEnd, heredocAimed = groups[1], !writesText(command.text)
		}
		if selects().MatchString(command.text) {
			selected = aimed || selected && strings.HasPrefix(command.text, "export")
		}
		isText := onlyText().MatchString(command.text) && !strings.Contains(command.text, "$(") || writesText(command.text)
		if (aimed || selected) && !isText && destroys().MatchString(command.text+" ") && !harmless().MatchString(command.text) {
			found = append(found, command.Span)
		}
	}
	return found
}

// writesText reports whether a command only copies a here-document somewhere.
func writesText(command string) bool {
	return strings.Contains(command, "<<") && !strings.Contains(command, "|") &&
		(strings.HasPrefix(command, "cat ") || strings.HasPrefix(command, "tee ") || strings.Contains(command, "$(cat "))
}

// pipeline is the text of commands joined by pipes.
type pipeline struct {
	snippet.Span

	text string
}

// pipelines splits a script at line ends, ";", "&&" and "||" outside quotes. A
// quote that its line leaves open is taken for an apostrophe.
func pipelines(script string) []pipeline {
	var found []pipeline
	start, lineEnd := 0, -1
	end := func(at int) {
		if text := strings.TrimSpace(strings.ReplaceAll(script[start:at], "\\\n", " ")); text != "" {
			found = append(found, pipeline{snippet.Span{Start: start, End: at}, text})
		}
		start = at + 1
	}
	for at := 0; at < len(script); at++ {
		if at > lineEnd {
			line, _, _ := strings.Cut(script[at:], "\n")
			lineEnd = at + len(line)
		}
		switch c := script[at]; c {
		case '\\':
			at++
		case '"', '\'':
			at += strings.IndexByte(script[at+1:lineEnd], c) + 1
		case '&', '|':
			if at+1 < len(script) && script[at+1] == c {
				end(at)
				at++
				start++
			}
		case ';', '\n':
			end(at)
		}
	}
	if start < len(script) {
		end(len(script))
	}
	return found
}
