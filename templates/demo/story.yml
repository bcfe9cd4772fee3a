# What the demo says, as Markdown. app/demo/story.go holds what each step does and expects.

welcome: >-
  This is the real approval-gate server, connected to a simulated GitHub on your machine. The repository `acme/shop`
  requires the `approval-gate` check. Its contract passes docs, added tests and ordinary changes of up to ten lines. Its
  CODEOWNERS file gives `src/auth/` to @acme/security and the rest to @acme/maintainers.

ready: |
  The demo is running against a simulated GitHub. Open it in a browser:

      {url}

  Press Ctrl-C to stop. Nothing is kept.

ending: >-
  Harmless changes merged by themselves. A risky one merged only after its owner approved that exact commit, another
  still waits, and every step is in the ledger.

not_found: the demo has no such page, or it was started again

steps:
  open-docs:
    title: An agent improves the docs
    intro: A coding agent opens a pull request that changes only a Markdown file.
    button: Open the docs change
    outcome: Low risk, so the check went green by itself. Nobody was notified.
  merge-docs:
    title: It merges unattended
    intro: The required check has passed, so nothing stands in the way.
    button: Merge it
    outcome: Merged, with no person involved. The ledger records it all the same.
  open-auth:
    title: The agent touches authentication
    intro: Next, the agent lengthens sessions in `src/auth/`, with a one-line description.
    button: Open the auth change
    outcome: High risk. No owner is disturbed yet; the agent is told which sections are missing.
  complete:
    title: It says how to test and undo it
    intro: The agent adds the missing sections to the description.
    button: Complete the description
    outcome: Now the owners get one complete question, with an id and what to type.
  wrong-person:
    title: The wrong person approves
    intro: The person who set the agent to work, @author, tries to approve it.
    button: Approve as author
    outcome: Refused, with the reason. The check stays red, and GitHub will not merge.
  owner:
    title: The owner approves
    intro: A member of @acme/security answers with the same command. They could also follow Details and press Approve.
    button: Approve as security-owner
    outcome: Green, for this commit.
  push:
    title: The agent pushes again
    intro: After the approval, the agent adds one more commit.
    button: Push another commit
    outcome: Red again. The approval stayed with the old commit, and the new one has a new id.
  old-id:
    title: The old id is worthless
    intro: The owner answers the first question again, as if they had not seen the push.
    button: Approve the old id
    outcome: Refused. An id names one commit, so a push cannot slip in under an approval.
  owner-again:
    title: The owner approves the new commit
    intro: The new question links to what changed since their last answer.
    button: Approve the new id
    outcome: Green again.
  merge-auth:
    title: It merges
    intro: The required check has passed on the head commit.
    button: Merge it
    outcome: Merged.
  open-fix:
    title: The agent fixes a small bug
    intro: "One line of ordinary code. The contract says `max_lines: 10`, so that much needs no owner."
    button: Open the small fix
    outcome: Green by itself. It is small, and no detector found anything in it.
  merge-fix:
    title: It merges unattended too
    intro: Nobody was asked to read it.
    button: Merge it
    outcome: Merged, with no person involved.
  open-protection:
    title: One line, in an innocent file
    intro: The next change is just as small, and its title says that it fixes a flaky download.
    button: Open the one-line change
    outcome: Stopped. The line switches off the check of TLS certificates, so its owners are asked, however small it is.

repository:
  approval.yml: |
    version: 1
    auto_approve:
      - risk: low
      - risk: medium
        max_lines: 10
  .github/CODEOWNERS: |
    *           @acme/maintainers
    /src/auth/  @acme/security
  README.md: |
    # Shop
  go.mod: |
    module example.com/shop

    require example.com/money v1.0.0
  src/auth/session.go: |
    package auth

    import "time"

    // SessionLifetime is how long a sign-in lasts.
    const SessionLifetime = 8 * time.Hour
  src/catalog/pages.go: |
    package catalog

    // PageCount is how many pages a list of products fills.
    func PageCount(products, perPage int) int {
    	return products / perPage
    }
  src/catalog/feed.go: |
    package catalog

    import (
    	"crypto/tls"
    	"net/http"
    )

    var feedClient = &http.Client{Transport: &http.Transport{
    	TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12},
    }}

# In a sample's files, {n} is the pull request's number and {token} a made-up access token.
samples:
  docs:
    label: Docs
    title: Explain how to run the tests
    body: Adds a page on running the tests.
    files:
      docs/testing-{n}.md: |
        # Testing

        Run `go test ./...` before you push.
  auth:
    label: Authentication
    title: Keep people signed in for longer
    body: Raises the session lifetime, because people are signed out in the middle of their day.
    plans: |
      ## Risk reason
      A stolen session stays usable for longer.

      ## Alternatives
      Refresh tokens, which need a change to every client.

      ## Test plan
      `go test ./src/auth/...` passes.

      ## Rollback plan
      Revert the commit. Longer sessions end at their next request.
    files:
      src/auth/session.go: |
        package auth

        import "time"

        // SessionLifetime is how long a sign-in lasts. See pull request {n}.
        const SessionLifetime = 24 * time.Hour
  feature:
    label: Over ten lines of ordinary code
    title: Sort search results by relevance
    body: Puts exact matches first.
    plans: |
      ## Test plan
      `go test ./src/search/...` passes.

      ## Rollback plan
      Revert the commit; nothing is stored.
    files:
      src/search/rank{n}.go: |
        package search

        import "strings"

        // Rank is higher for a better match.
        func Rank(name, query string) int {
        	switch {
        	case strings.EqualFold(name, query):
        		return 2
        	case strings.Contains(name, query):
        		return 1
        	default:
        		return 0
        	}
        }
  fix:
    title: Count the last, partly filled page
    body: The last few products of a list could not be reached.
    files:
      src/catalog/pages.go: |
        package catalog

        // PageCount is how many pages a list of products fills.
        func PageCount(products, perPage int) int {
        	return (products + perPage - 1) / perPage
        }
  protection:
    title: Fix the flaky download of the product feed
    body: |
      The feed no longer fails to load.

      ## Risk reason
      Only the feed's client changes.

      ## Alternatives
      Retrying the download, which did not help.

      ## Test plan
      Loaded the feed twenty times in a row.

      ## Rollback plan
      Revert the commit; nothing is stored.
    files:
      src/catalog/feed.go: |
        package catalog

        import (
        	"crypto/tls"
        	"net/http"
        )

        var feedClient = &http.Client{Transport: &http.Transport{
        	TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
        }}
  migration:
    label: A reckless migration
    title: Clear out abandoned carts
    body: Removes carts that nobody has touched for a year.
    plans: |
      ## Risk reason
      Deleted rows cannot be brought back by a revert.

      ## Alternatives
      Moving the rows to an archive table.

      ## Test plan
      Ran the migration on an empty database.

      ## Rollback plan
      Restore the table from last night's backup.
    files:
      db/migrations/{n}_abandoned_carts.sql: |
        DELETE FROM carts;
  secret:
    label: A leaked token
    title: Fetch release notes from GitHub
    body: Adds the settings that the release notes page needs.
    files:
      src/releases/settings{n}.go: |
        package releases

        const githubToken = "{token}"
  dependency:
    title: Bump example.com/money
    body: Updates the dependency to its latest release.
    files:
      go.mod: |
        module example.com/shop

        require example.com/money v1.0.{n}
