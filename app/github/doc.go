// Package github is the only GitHub client: [App] calls as the App and its
// installations, and [User] with a person's token. It answers in the types of
// packages checks and policy.
//
// A read that failed or came back in part is an error, never an empty answer.
// [ErrGone], [ErrNotFound] and [ErrRefused] mean that trying again is useless.
// [ErrUnavailable] is worth a few tries. After [ErrStale] try again soon, and
// after a [RateLimitError] at its time. Any other error is a passing fault.
// Nothing here waits and retries: that is the job queue's work.
//
// Calls that do not depend on each other run at once, so time is counted in
// rounds. A new pull request takes two: [Client.ReadPull] beside
// [Client.Compare], then [Client.Details]. An approval takes one.
package github
