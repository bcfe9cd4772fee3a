package checks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// requirements returns a contract's terms at one risk. Low borrows medium's.
func (e *evaluation) requirements(contract *policy.Contract, risk policy.Risk) Requirements {
	r := Requirements{
		Requirement:    contract.Requirements[risk.Max(policy.Medium)],
		FallbackOwners: contract.FallbackOwners, ExpiresAfter: contract.ExpiresAfter,
		FallbackIfExpired: contract.FallbackIfExpired, ValidFor: contract.ApprovalValidFor,
		CarryOver: contract.CarryOver, AcceptReviews: contract.AcceptReviews, StandingMax: contract.StandingMax,
	}
	if e.Pull.Author.Bot && listed(contract.DependencyBots, e.Pull.Author) {
		r.Packet = nil
	}
	return r
}

// sideRequirements are for a decision that approves no code: an /ask or a review.
func (e *evaluation) sideRequirements(risk policy.Risk) Requirements {
	r := e.requirements(e.Contracts.Contract(), risk)
	for _, floor := range e.Contracts.Assessments[1:] {
		r = r.under(e.requirements(floor.Contract, risk))
	}
	r.Packet, r.RequiredChecks, r.Approvals = nil, nil, 1
	r.CarryOver, r.AcceptReviews, r.StandingMax = false, false, 0
	return r
}

// under returns terms that meet both these and the floor's.
func (r Requirements) under(floor Requirements) Requirements {
	bars := []policy.Barred{policy.BarNobody, policy.BarAuthor, policy.BarContributors}
	r.Barred = bars[max(slices.Index(bars, r.Barred), slices.Index(bars, floor.Barred))]
	if floor.Confirm == policy.ConfirmBrowser {
		r.Confirm = floor.Confirm
	}
	r.Packet, r.RequiredChecks = union(r.Packet, floor.Packet), union(r.RequiredChecks, floor.RequiredChecks)
	r.Approvals, r.RequireNote = max(r.Approvals, floor.Approvals), r.RequireNote || floor.RequireNote
	r.FallbackOwners = floor.FallbackOwners
	r.ExpiresAfter, r.ValidFor = min(r.ExpiresAfter, floor.ExpiresAfter), min(r.ValidFor, floor.ValidFor)
	r.CarryOver, r.AcceptReviews = r.CarryOver && floor.CarryOver, r.AcceptReviews && floor.AcceptReviews
	r.StandingMax = min(r.StandingMax, floor.StandingMax)
	return r
}

// fingerprint digests all that an id names, except the pull request and its head.
// Changing what goes in asks every owner again, so it takes a new version.
func (e *evaluation) fingerprint(need Need) string {
	r := need.Requirements
	hash := sha256.New()
	write := func(parts ...string) { writeParts(hash, parts...) }
	write(e.Pull.Base, string(need.Rule), string(need.Risk), string(need.Cause), need.Question, ownersKey(need.askedFirst()))
	packet := slices.Sorted(slices.Values(r.Packet))
	write(fmt.Sprint(packet, r.Approvals, r.Barred, r.RequireNote, slices.Sorted(slices.Values(r.RequiredChecks)), r.Confirm))
	write(e.Packet.Essence(packet))
	if need.Cause == CauseIncomplete {
		// Unlisted files can differ, so nothing carries from one commit to the next.
		write(string(e.Pull.Head), string(e.Diff.MergeBase))
	}
	writeFiles(hash, need.Files)
	return fmt.Sprintf("1:%x", hash.Sum(nil))
}

// ridersDigest is empty for no files.
func ridersDigest(files []policy.FileRisk) string {
	if len(files) == 0 {
		return ""
	}
	hash := sha256.New()
	writeFiles(hash, files)
	return hex.EncodeToString(hash.Sum(nil))
}

func writeFiles(hash io.Writer, files []policy.FileRisk) {
	for _, f := range files {
		writeParts(hash, f.Path, f.OldPath, string(f.Operation), f.OldBlob, f.NewBlob, string(f.OldMode), string(f.NewMode))
	}
}

func writeParts(hash io.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = io.WriteString(hash, part+"\x00")
	}
}

// askedFirst returns the owners, or for files that have none the fallback owners.
func (n Need) askedFirst() []policy.Owner {
	if len(n.Owners) == 0 {
		return n.Requirements.FallbackOwners
	}
	return n.Owners
}

// ownersKey is the same for the same owners in any order and case.
func ownersKey(owners []policy.Owner) string {
	keys := make([]string, len(owners))
	for i, owner := range owners {
		keys[i] = string(owner.Key())
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), " ")
}
