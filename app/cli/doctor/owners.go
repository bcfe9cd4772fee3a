package doctor

import (
	"context"
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	findings "github.com/approval-gate/approval-gate/templates/doctor"
)

// examineOwners asks GitHub about everyone whom CODEOWNERS or a contract names, as a verdict would.
func (e *examination) examineOwners(ctx context.Context, blob *github.Blob, inForce plan.Contracts, inOrganization bool) error {
	owners, err := e.codeowners(ctx, blob)
	if err != nil {
		return err
	}
	if len(owners) == 0 {
		e.add(findings.Finding{Severity: findings.Warning, Kind: findings.CodeownersMissing, Names: distinct(inForce.Contract().FallbackOwners)})
	}
	for _, assessment := range inForce.Assessments {
		owners = slices.Concat(owners, assessment.Contract.FallbackOwners, assessment.Contract.BreakGlass)
		for _, quorum := range assessment.Contract.Quorums() {
			owners = append(owners, quorum.Approvers...)
		}
	}

	names, authorTeams := distinct(owners), teamsOfAuthors(inForce)
	var wanted pr.Wanted
	for _, name := range distinct(slices.Concat(owners, authorTeams)) {
		key := policy.Owner(name).Key()
		if _, _, isTeam := key.Team(); isTeam {
			wanted.Teams = append(wanted.Teams, key)
		} else {
			wanted.Access = append(wanted.Access, key)
		}
	}
	facts, err := e.client.ReadFacts(ctx, github.Subject{}, wanted)
	if err != nil {
		return err
	}

	byKind := map[findings.Kind][]string{}
	for _, name := range names {
		kind := findingAbout(policy.Owner(name).Key(), facts)
		byKind[kind] = append(byKind[kind], name)
	}
	if len(byKind[findings.OwnersCanAnswer]) == len(names) {
		e.addNamed(findings.Fine, findings.OwnersCanAnswer, names)
	}
	for _, kind := range []findings.Kind{findings.UsersCannotOwn, findings.TeamsCannotOwn, findings.TeamsEmpty} {
		e.addNamed(findings.Problem, kind, byKind[kind])
	}
	e.addNamed(findings.Warning, findings.EmailOwners, byKind[findings.EmailOwners])
	// A team of authors needs no access. One that does not exist has no members.
	e.addNamed(findings.Problem, findings.AuthorTeamsEmpty, slices.DeleteFunc(distinct(authorTeams), func(name string) bool {
		return len(facts.Teams[policy.Owner(name).Key()].Members) > 0
	}))
	if inOrganization && len(wanted.Access) > 0 {
		e.examineOutsiders(ctx, byKind[findings.OwnersCanAnswer])
	}
	return nil
}

// teamsOfAuthors returns the teams under `authors`, in rules and in auto_approve.
func teamsOfAuthors(inForce plan.Contracts) (teams []policy.Owner) {
	var authors []string
	for _, assessment := range inForce.Assessments {
		for _, rule := range assessment.Contract.Rules {
			authors = append(authors, rule.Authors...)
		}
		for _, entry := range assessment.Contract.AutoApprove {
			authors = append(authors, entry.Authors...)
		}
	}
	for _, author := range authors {
		if _, _, isTeam := policy.Owner(author).Team(); isTeam {
			teams = append(teams, policy.Owner(author))
		}
	}
	return teams
}

// examineOutsiders finds the owners who cannot sign in to the pages of a private App. It says nothing if it cannot tell.
func (e *examination) examineOutsiders(ctx context.Context, owners []string) {
	if outsiders, err := e.client.OutsideCollaborators(ctx); err == nil {
		e.addNamed(findings.Warning, findings.OwnersOutside, slices.DeleteFunc(slices.Clone(owners), func(owner string) bool {
			return !slices.ContainsFunc(outsiders, func(person pr.Person) bool { return person.Handle().Key() == policy.Owner(owner).Key() })
		}))
	}
}

func (e *examination) codeowners(ctx context.Context, blob *github.Blob) ([]policy.Owner, error) {
	if blob == nil {
		return nil, nil
	}
	text, err := e.client.Blob(ctx, blob.OID)
	if err != nil {
		return nil, err
	}
	codeowners := codeowners.Parse(text)
	if problems := codeowners.Problems(); len(problems) > 0 {
		e.add(findings.Finding{Severity: findings.Problem, Kind: findings.CodeownersInvalid, Subject: blob.Path, Problems: problems})
	}
	var owners []policy.Owner
	for _, line := range codeowners.Lines() {
		owners = append(owners, line.Owners()...)
	}
	return owners, nil
}

func findingAbout(owner policy.Owner, facts pr.Facts) findings.Kind {
	team, isTeam := facts.Teams[owner]
	_, isUser := owner.User()
	switch {
	case isTeam && !team.CanOwn:
		return findings.TeamsCannotOwn
	case isTeam && len(team.Members) == 0:
		return findings.TeamsEmpty
	case isUser && facts.Access[owner] < pr.Write:
		return findings.UsersCannotOwn
	case !isTeam && !isUser:
		return findings.EmailOwners
	default:
		return findings.OwnersCanAnswer
	}
}

// distinct returns one spelling of each owner, sorted.
func distinct(owners []policy.Owner) []string {
	spellings := map[policy.Owner]string{}
	for _, owner := range owners {
		spellings[owner.Key()] = string(owner)
	}
	return slices.Sorted(maps.Values(spellings))
}
