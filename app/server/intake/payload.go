package intake

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
)

// payload is the fields read from any event. go-github's types lack several of
// them, and cost ten times as much to decode.
type payload struct {
	Action       string     `json:"action"`
	Installation identified `json:"installation"`
	Sender       account    `json:"sender"`
	Repository   repository `json:"repository"`

	PullRequest pullRequest `json:"pull_request"`
	Issue       struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	Label   label   `json:"label"`
	Comment comment `json:"comment"`
	Review  comment `json:"review"`
	Changes struct {
		Body *struct {
			From string `json:"from"`
		} `json:"body"`
	} `json:"changes"`

	Ref        string `json:"ref"`
	Before     pr.SHA `json:"before"`
	After      pr.SHA `json:"after"`
	Forced     bool   `json:"forced"`
	HeadCommit struct {
		Message string `json:"message"`
	} `json:"head_commit"`
	Commits []struct {
		ID pr.SHA `json:"id"`
	} `json:"commits"`

	CheckRun   *checkReport `json:"check_run"`
	CheckSuite *checkReport `json:"check_suite"`
	SHA        pr.SHA       `json:"sha"`
	Reason     string       `json:"reason"`
	MergeGroup struct {
		HeadSHA pr.SHA `json:"head_sha"`
		BaseSHA pr.SHA `json:"base_sha"`
		HeadRef string `json:"head_ref"`
		BaseRef string `json:"base_ref"`
	} `json:"merge_group"`

	Organization account `json:"organization"`
	Member       account `json:"member"`
	Membership   struct {
		User account `json:"user"`
	} `json:"membership"`
	Team struct {
		Slug string `json:"slug"`
		// Parent is null for a team at the top, and may be left out.
		Parent json.RawMessage `json:"parent"`
	} `json:"team"`

	Repositories []repository `json:"repositories"`
	Added        []repository `json:"repositories_added"`
}

type identified struct {
	ID int64 `json:"id"`
}

type account struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (a account) person() pr.Person {
	return pr.Person{ID: a.ID, Login: a.Login, Bot: a.Type == "Bot"}
}

// key is the account as facts name it; empty if there is none.
func (a account) key() policy.Owner {
	if a.Login == "" {
		return ""
	}
	return a.person().Handle().Key()
}

type repository struct {
	ID            int64  `json:"id"`
	NodeID        string `json:"node_id"`
	Name          string `json:"name"`
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

type label struct {
	Name string `json:"name"`
}

type branch struct {
	Ref string `json:"ref"`
	SHA pr.SHA `json:"sha"`
}

type pullRequest struct {
	Number       int          `json:"number"`
	State        pr.PullState `json:"state"`
	Merged       bool         `json:"merged"`
	Draft        bool         `json:"draft"`
	Title        string       `json:"title"`
	Body         string       `json:"body"`
	User         account      `json:"user"`
	Head         branch       `json:"head"`
	Base         branch       `json:"base"`
	Assignees    []account    `json:"assignees"`
	Labels       []label      `json:"labels"`
	ChangedFiles int          `json:"changed_files"`
	CreatedAt    time.Time    `json:"created_at"`
	UpdatedAt    time.Time    `json:"updated_at"`
	Stack        *struct {
		Base branch `json:"base"`
	} `json:"stack"`
}

// comment is an issue comment, a review comment or a review.
type comment struct {
	ID          int64       `json:"id"`
	User        account     `json:"user"`
	Body        string      `json:"body"`
	CreatedAt   time.Time   `json:"created_at"`
	SubmittedAt time.Time   `json:"submitted_at"`
	State       string      `json:"state"`
	CommitID    pr.SHA      `json:"commit_id"`
	ViaApp      *identified `json:"performed_via_github_app"`
}

type checkReport struct {
	HeadSHA pr.SHA     `json:"head_sha"`
	App     identified `json:"app"`
}

func (p *payload) pull() store.PullID {
	return store.PullID{Repository: p.Repository.ID, Number: cmp.Or(p.PullRequest.Number, p.Issue.Number)}
}
