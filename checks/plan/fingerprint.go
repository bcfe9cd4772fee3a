package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
)

// fingerprint digests all that an id names, except the pull request and its head.
// Changing what goes in asks every owner again, so it takes a new version.
func (in Input) fingerprint(need Need) string {
	r := need.Requirements
	hash := sha256.New()
	write := func(parts ...string) { writeParts(hash, parts...) }
	write(in.Pull.Base, string(need.Rule), string(need.Risk), string(need.Cause), need.Question, OwnersKey(need.askedFirst()))
	packet := slices.Sorted(slices.Values(r.Packet))
	write(fmt.Sprint(packet, r.Approvals, r.Barred, r.RequireNote, slices.Sorted(slices.Values(r.RequiredChecks)), r.Confirm))
	write(in.Packet.Essence(packet))
	quorums := make([]string, len(r.Quorums))
	for i, quorum := range r.Quorums {
		quorums[i] = fmt.Sprint(quorum.Approvals, " of ", OwnersKey(quorum.Approvers))
	}
	write(slices.Sorted(slices.Values(quorums))...)
	if need.Cause == CauseIncomplete {
		// Unlisted files can differ, so nothing carries from one commit to the next.
		write(string(in.Pull.Head), string(in.Diff.MergeBase))
	}
	writeFiles(hash, need.Files)
	return fmt.Sprintf("1:%x", hash.Sum(nil))
}

// ReservedDigest identifies the Reserved files. It is empty for none.
func (p Plan) ReservedDigest() string {
	if len(p.Reserved) == 0 {
		return ""
	}
	hash := sha256.New()
	writeFiles(hash, p.Reserved)
	return hex.EncodeToString(hash.Sum(nil))
}

func writeFiles(hash io.Writer, files []policy.FileRisk) {
	for _, f := range files {
		writeParts(hash, f.Path, f.OldPath, string(f.Operation), f.OldBlob, f.NewBlob, string(f.OldMode), string(f.NewMode))
	}
}

func writeParts(hash io.Writer, parts ...string) {
	_, _ = io.WriteString(hash, strings.Join(append(parts, ""), "\x00"))
}
