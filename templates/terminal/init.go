package terminal

import (
	"cmp"
	"fmt"
	"slices"
)

// Offer is something that init sets up only when asked to. It is also the name of its flag.
type Offer string

// The offers.
const (
	OfferCarryOver Offer = "carry-over"
	OfferMedium    Offer = "auto-approve-medium"
	OfferMCP       Offer = "mcp"
	OfferHook      Offer = "hook"
)

// Offers returns them in the order they are asked.
func Offers() []Offer { return []Offer{OfferCarryOver, OfferMedium, OfferMCP, OfferHook} }

// Does says what taking the offer does.
func (o Offer) Does() string {
	return map[Offer]string{
		OfferCarryOver: "keep an approval after a rebase or push that leaves its files unchanged",
		OfferMedium:    "let medium risk of any kind and size merge unattended",
		OfferMCP:       "give coding agents the MCP server, in .mcp.json",
		OfferHook:      "have Claude Code ask before a high-risk edit, in .claude/settings.json",
	}[o]
}

// Ask prints an offer as a question, and leaves the cursor after it.
func (s Screen) Ask(offer Offer) error {
	_, err := fmt.Fprintf(s.Out, "Do you want to %s? [y/N] ", offer.Does())
	return err
}

// FileAction is what init did to a file.
type FileAction string

// The actions. No action replaces what a file held.
const (
	Created  FileAction = "created"
	Extended FileAction = "extended"
	Kept     FileAction = "kept"
)

// SetUpFile is one file that init looked after.
type SetUpFile struct {
	Path   string
	Action FileAction
}

// SetUp is what init did.
type SetUp struct {
	Files []SetUpFile
	// Untaken are the offers that are still open.
	Untaken []Offer
	// Unapplied were asked for, but belong in a contract that was kept.
	Unapplied     []Offer
	HasCodeowners bool
	// PresetIgnored and LacksBypassRule are about a contract that was kept.
	PresetIgnored, LacksBypassRule bool

	// The rest is about a new contract. Replay is nil if there is no history.
	Replay     *Replay
	NeedsTests bool
	TestChecks []string
}

// SetUp prints what init did, and what to do next.
func (s Screen) SetUp(done SetUp) error {
	contractLines := map[Offer]string{OfferCarryOver: "carry_over: true", OfferMedium: "auto_approve: [{risk: medium}]"}
	return s.print(func(p page) {
		p.table(rowsOf(done.Files, func(file SetUpFile) []cell {
			return []cell{{map[FileAction]style{Created: green, Extended: green, Kept: dim}[file.Action], string(file.Action)}, {plain, file.Path}}
		}))
		list(p, "Your contract was left as it is; add to it yourself", nonEmpty(
			when(slices.Contains(done.Unapplied, OfferCarryOver), contractLines[OfferCarryOver]),
			when(slices.Contains(done.Unapplied, OfferMedium), contractLines[OfferMedium]),
			when(done.PresetIgnored, "auto_approve: [{risk: low}]"),
			when(done.LacksBypassRule, "always_deny: [bypass_branch_protection]"),
		), single)
		if r := done.Replay; r != nil {
			p.heading("Of the latest merges on %s, %s", r.Branch, r.result())
			p.line(dim, "CI is taken to have passed. approval-gate replay --passed lists them, to look through before you commit the contract.")
		}
		p.section("Tests count as passed when these checks succeed", rowsOf(done.TestChecks, single))
		list(p, "You can also", done.Untaken, func(o Offer) []cell {
			return []cell{{plain, cmp.Or(contractLines[o], "approval-gate init --"+string(o))}, {dim, o.Does()}}
		})
		steps := [][]cell{
			{{plain, "approval-gate validate"}, {dim, "see what is in force"}},
			{{plain, "approval-gate replay"}, {dim, "see what would have stopped, and what would pass more"}},
		}
		if !done.HasCodeowners {
			steps = append(steps, []cell{{plain, "write .github/CODEOWNERS"}, {dim, "until then, every question goes to the repository's admins"}})
		}
		if done.NeedsTests && len(done.TestChecks) == 0 {
			steps = append(steps, []cell{{plain, "name your tests under checks"}, {dim, "no workflow was found that runs them on every pull request"}})
		}
		p.section("Next", steps)
	})
}
