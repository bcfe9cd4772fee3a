package changekind

import (
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/dependencies"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// Whole files are read up to these limits. A file past them counts as unreadable.
const (
	MaxFileBytes = policy.MaxFileScanBytes
	MaxBytes     = 32 << 20 // for one pull request
	maxFiles     = 300
)

// WantedBlobs returns the ids of the old versions that a verdict under these
// contracts can depend on. Supply takes what was read of them.
func WantedBlobs(changes []policy.Change, contracts ...*policy.Contract) []string {
	lists := func(kinds ...policy.ChangeKind) bool {
		return slices.ContainsFunc(contracts, func(contract *policy.Contract) bool { return slices.ContainsFunc(kinds, contract.Lists) })
	}
	manifests := lists(policy.OwnVersion, policy.PatchUpdate, policy.MinorUpdate)
	// Size does not pass these either, if they run or link to a new host.
	limited := slices.ContainsFunc(contracts, func(contract *policy.Contract) bool {
		return slices.ContainsFunc(contract.AutoApprove, func(entry policy.AutoApproval) bool { return entry.MaxLines > 0 })
	})
	catalogues, drawings := limited || lists(policy.Translations), limited || lists(policy.Images)
	var blobs []string
	for i := range changes {
		change := &changes[i]
		if len(blobs) == maxFiles || change.Operation != policy.Modify || len(change.Hunks) == 0 || change.OldBlob == "" {
			continue
		}
		format, _ := dependencies.FormatOf(change.Path)
		wanted := manifests && format.NeedsWholeFile ||
			catalogues && pathkind.Of(change.Path).Is(pathkind.Catalogue) && linksToNewHost(change) ||
			drawings && isDrawing(change.Path) && unidiff.WholeText(*change) == ""
		if wanted && !slices.Contains(blobs, change.OldBlob) {
			blobs = append(blobs, change.OldBlob)
		}
	}
	return blobs
}

// Supply gives each change the text of its old version, by blob id, as far as the limits allow.
func Supply(changes []policy.Change, texts map[string]string) {
	room := MaxBytes
	for i := range changes {
		if text := texts[changes[i].OldBlob]; len(text) <= min(room, MaxFileBytes) {
			changes[i].Before, room = text, room-len(text)
		}
	}
}
