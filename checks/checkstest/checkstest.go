// Package checkstest builds the inputs that the stages' tests share.
package checkstest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/command"
	"github.com/approval-gate/approval-gate/checks/decision"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/packet"
)

// Head is the pull request's commit.
const Head pr.SHA = "aaaaaaaa"

// Codeowners gives the auth code to @acme/security and the rest to @lead.
const Codeowners = "* @lead\n/src/auth/ @acme/security\n"

// Now is the time of the evaluation.
func Now() time.Time { return time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC) }

// Person returns the account with a login. Facts knows author, owner, colleague, lead, writer, admin and stranger.
func Person(login string) pr.Person {
	return pr.Person{Login: login, Bot: strings.HasSuffix(login, "[bot]")}
}

// Facts are everyone's rights. The team @acme/security holds owner and colleague.
func Facts() pr.Facts {
	team := pr.People{Person("owner"), Person("colleague")}
	facts := pr.Facts{
		Access:      map[policy.Owner]pr.Access{},
		Teams:       map[policy.Owner]pr.Team{"@acme/security": {CanOwn: true, Members: team}},
		Memberships: map[pr.Membership]bool{},
		Writers:     &pr.Writers{Admins: pr.People{Person("admin")}},
		Comments:    map[pr.CommentRef]*pr.Comment{},
	}
	for _, login := range []string{"author", "owner", "colleague", "lead", "writer", "admin", "stranger"} {
		person := Person(login)
		facts.Access[person.Handle()] = pr.Write
		facts.Memberships[pr.Membership{Team: "@acme/security", User: person.Handle()}] = team.Has(person)
	}
	facts.Access["@admin"], facts.Access["@stranger"] = pr.Admin, pr.Read
	return facts
}

// Input is an open pull request with a whole packet, which changes the paths under the contract.
func Input(t testing.TB, contract string, paths ...string) plan.Input {
	t.Helper()
	var changes []policy.Change
	for _, path := range paths {
		changes = append(changes, policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify}, Content: policy.Planned})
	}
	own := plan.ReadContract(plan.FaultRepository, "approval.yml", "blob", []byte("version: 1\n"+contract))
	require.Nil(t, own.Fault)
	return plan.Input{
		Pull:      pr.Pull{Number: 1, Author: Person("author"), State: pr.Open, Head: Head, Base: "main"},
		Contracts: plan.ContractFiles{Own: own}.Assess(changes), Codeowners: codeowners.Parse([]byte(Codeowners)),
		Packet:  packet.Parse("A change", "## Test plan\ngo test\n## Rollback plan\nRevert the commit.\n## Alternatives\nLeave it.", ""),
		Authors: authors.Authors{Author: Person("author")}, HeadSince: Now(), Now: Now(),
	}
}

// Asked returns the input's context an hour on, and a queue in which its decisions have been posted.
func Asked(in plan.Input) (decision.Context, *decision.Queue) {
	c := decision.Context{Pull: in.Pull, Packet: in.Packet, Contracts: in.Contracts, Plan: plan.Make(in), Authors: in.Authors, Facts: Facts(), Now: in.Now}
	q := decision.Settle(c, decision.OpenPlanned(c, &decision.Queue{}))
	for _, d := range q.Live() {
		d.Posted = pr.Post{CommentID: 1, At: in.Now}
	}
	q.Opened, q.Events, c.Now = nil, nil, in.Now.Add(time.Hour)
	return c, q
}

// Answer is a person's command on the first decision, written some minutes after it was asked.
func Answer(login string, verb command.Verb, minutes int) decision.Answer {
	return decision.Answer{
		Key: decision.AnswerKey(fmt.Sprint(login, verb, minutes)), Verb: verb, Source: decision.SourceComment, By: Person(login),
		At: Now().Add(time.Duration(minutes) * time.Minute), Decision: "DQ-2026-001", Pull: 1, Head: Head, Base: "main",
	}
}
