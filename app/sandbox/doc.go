// Package sandbox is a stateful, in-memory GitHub for tests and for the demo.
//
// It serves the REST and GraphQL calls the App makes, in GitHub Enterprise
// Server's layout, and sends signed webhooks. People act through the Go API:
//
//	gh := sandbox.New(sandbox.Options{Key: key})
//	gh.DeliverTo(server) // an http.Handler; DeliverToURL takes an address
//	acme, author, owner := gh.Organization("acme"), gh.User("author"), gh.User("security-owner")
//	repo := acme.CreateRepository("shop", sandbox.Files{"CODEOWNERS": "* @acme/security\n"})
//	repo.Grant(author, sandbox.Write)
//	repo.GrantTeam(acme.CreateTeam("security", owner), sandbox.Write)
//	acme.Install()
//
//	pull := repo.Open(author, sandbox.Proposal{Title: "Rotate keys"}, sandbox.Files{"auth/keys.go": "package auth\n"})
//	pull.Comment(owner, "/approve DQ-2026-001")
//	err := gh.WaitFor(ctx, func() bool { return pull.Check("approval-gate").Conclusion == sandbox.Success })
//
// An action returns once its webhooks were answered, unless [GitHub.Hold] is in
// force. [GitHub.Fail], [GitHub.Before], [GitHub.Block] and [PullRequest.Lag]
// make GitHub misbehave. Everything is safe for concurrent use, hooks included.
//
// An action that GitHub could refuse, such as a merge, returns an error. One that
// makes no sense, such as pushing to a commit that does not exist, is a mistake
// in the calling code and panics.
package sandbox
