package policy

// Pattern is a path pattern in CODEOWNERS syntax.
type Pattern struct{}
