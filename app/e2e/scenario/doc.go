// Package scenario holds the tests that follow a signed webhook through the real
// server to the check run in the sandbox GitHub. It has no code of its own.
package scenario
