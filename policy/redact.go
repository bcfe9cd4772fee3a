package policy

import "github.com/approval-gate/approval-gate/policy/secrets"

// Redact replaces the values of secrets in any text.
func Redact(text string) string { return secrets.Redact(text) }
