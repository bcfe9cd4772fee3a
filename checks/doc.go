// Package checks says what follows from a contract for one pull request: the
// decisions to ask, what each command does, and the verdict.
//
// Evaluate is the whole of it. It is pure: no network, no database, no clock.
package checks
