// Package policy says what a repository's contract means: approval.yml, the
// risk of each changed file, who owns it, and the packet an owner needs.
//
// It is pure: no network, no database, no clock.
package policy
