// Package github is the App's only way to GitHub. It answers in the types of
// packages checks and policy.
//
// A read that failed or came back in part is an error, never an empty answer.
// [ErrGone], [ErrNotFound] and [ErrRefused] mean that trying again is useless;
// [ErrUnavailable] that it is if it lasts; [ErrStale] and [RateLimitError] say
// when to; any other error is a passing fault. Nothing here waits and
// retries: that is the job queue's work.
//
// Calls that do not depend on each other run at once, so time is counted in
// rounds. A new pull request takes two: [Client.ReadPull] beside
// [Client.Compare], then [Client.Details]. An approval takes one.
package github
