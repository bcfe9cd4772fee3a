package github

// Permission is one of an App's permissions, as a manifest names it.
type Permission string

// Level is how much a permission allows.
type Level string

// The levels, from least to most.
const (
	LevelRead  Level = "read"
	LevelWrite Level = "write"
	LevelAdmin Level = "admin"
)

// Covers reports whether holding this level is enough where needed is asked for.
func (l Level) Covers(needed Level) bool {
	return l == needed || l == LevelAdmin || l == LevelWrite && needed == LevelRead
}

// Event is a kind of webhook.
type Event string

const (
	// PermissionMembers exists only on organizations.
	PermissionMembers Permission = "members"
	// PermissionActions tells which workflow a check suite ran. The App works without it.
	PermissionActions Permission = "actions"
)

// The labels that `labels: true` keeps in step. Neither grants anything, and the App may not create them.
const (
	LabelWaiting  = "needs-decision"
	LabelApproved = "human-approved"
)

// Permissions returns what the App needs, and no more.
func Permissions() map[Permission]Level {
	return map[Permission]Level{
		PermissionActions: LevelRead,
		"checks":          LevelWrite,
		"contents":        LevelRead,
		"issues":          LevelRead, // Comments on pull requests arrive as issue_comment.
		PermissionMembers: LevelRead,
		"merge_queues":    LevelRead,
		"metadata":        LevelRead,
		"pull_requests":   LevelWrite,
		"statuses":        LevelWrite, // Only read, but a ruleset can pin a check only to an App that may write them.
	}
}

// Events returns the webhooks the App subscribes to. Those about installations
// are always sent, and a manifest that names them is rejected.
func Events() []Event {
	return []Event{
		"check_run", "check_suite", "issue_comment", "member", "membership", "merge_group", "organization",
		"pull_request", "pull_request_review", "pull_request_review_comment", "push", "repository", "status", "team",
	}
}
