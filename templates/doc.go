// Package templates words what package checks decides: check runs, comments,
// and the phrases that the command line, pages and Slack share with them.
//
// The sentences are in sentences/, one catalogue for each language. The layouts
// here are the same for all. Users' text reaches Markdown only through escape.go.
package templates
