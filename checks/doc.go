// Package checks says what follows from a contract for one pull request: the
// decisions to ask, what each command does, and the verdict.
//
// Evaluate hands values from one stage to the next, and each stage is a package
// below this one. All of it is pure: no network, no database, no clock.
package checks
