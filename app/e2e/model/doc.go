// Package model holds the model-based test. It plays random histories against
// the real server and the sandbox GitHub, and compares every check with an
// oracle that shares no code with package checks.
//
// The oracle knows what people did, what the App's checks and comments showed them, and
// which webhooks the App acknowledged. It answers yes, no or maybe: maybe where
// the outcome depends on a race, or on a state that the App need not have seen.
// No success may be sent on a no, and once all is quiet a yes must be green.
package model
