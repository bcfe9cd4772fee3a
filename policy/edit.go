package policy

import "slices"

// ChangeKind is a kind of change that an auto_approve entry can list under changes.
type ChangeKind string

// The kinds.
const (
	Translations ChangeKind = "translations"
	Styles       ChangeKind = "styles"
	Images       ChangeKind = "images"
	TestEdits    ChangeKind = "test_edits"
	OwnVersion   ChangeKind = "own_version"
	PatchUpdate  ChangeKind = "patch_update"
	MinorUpdate  ChangeKind = "minor_update"
	PinUpdate    ChangeKind = "pin_update"
	// LockUpkeep is a lock file in which no version moves, such as go.sum. A contract
	// does not name it: PatchUpdate and MinorUpdate each include it.
	LockUpkeep ChangeKind = "lock_upkeep"
)

// ChangeKinds returns the kinds that a contract can name.
func ChangeKinds() []ChangeKind {
	return []ChangeKind{Translations, Styles, Images, TestEdits, OwnVersion, PatchUpdate, MinorUpdate, PinUpdate}
}

// In reports whether a contract's list includes the kind.
func (k ChangeKind) In(listed []ChangeKind) bool {
	if k == LockUpkeep {
		return PatchUpdate.In(listed) || MinorUpdate.In(listed)
	}
	return slices.Contains(listed, k)
}

// Edit describes what a change does inside one file.
type Edit struct {
	// Kinds together account for the whole change. There are none for any other change.
	Kinds []ChangeKind `json:"kinds,omitempty"`
	// Concern is why the change is not of the kind that its path suggests. Size does not pass such a file.
	Concern Concern `json:"concern,omitempty"`
	// Lines counts the added and removed lines that are not blank.
	Lines int `json:"lines,omitempty"`
	// Moves has those that need a person first. MoreMoves counts the ones left out.
	Moves     []DependencyMove `json:"moves,omitempty"`
	MoreMoves int              `json:"more_moves,omitempty"`
}

// Concern is what keeps a change from being of a harmless kind.
type Concern string

// The concerns.
const (
	ConcernMarkup     Concern = "markup"       // markup that runs
	ConcernNewHost    Concern = "new_host"     // a link to, or an import from, another host
	ConcernFewerTests Concern = "fewer_tests"  // or fewer assertions
	ConcernDependency Concern = "dependency"   // one of Moves is no patch or minor update
	ConcernOtherLines Concern = "other_lines"  // of a manifest or lock file
	ConcernUnreadable Concern = "unreadable"   // a manifest or lock file
	ConcernNotFromBot Concern = "not_from_bot" // a pin that does not count as pin_update
	ConcernUnwritten  Concern = "unwritten"    // only the path is known
	ConcernVendored   Concern = "vendored"     // a copy of a dependency's code
)

// DependencyMove is what happens to one dependency. From is empty for a new one, To for a removed one.
type DependencyMove struct {
	Name string `json:"name"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	Step Step   `json:"step"`
	// Indirect is set when another dependency's update pulls this one along.
	Indirect bool `json:"indirect,omitempty"`
}

// Step is the size or the sort of a dependency's move.
type Step string

// The steps.
const (
	StepPatch         Step = "patch"
	StepMinor         Step = "minor"
	StepMajor         Step = "major" // below 1.0, also a minor step
	StepDowngrade     Step = "downgrade"
	StepUnordered     Step = "unordered" // to a pre-release, a branch or another sort of range
	StepAdded         Step = "added"
	StepRemoved       Step = "removed"
	StepSource        Step = "source"         // from another registry, repository or address
	StepChecksum      Step = "checksum"       // other contents under the same version
	StepInstallScript Step = "install_script" // it runs a script on install, and did not before
)

// IsUpdate reports whether the step is a patch or minor one.
func (s Step) IsUpdate() bool { return s == StepPatch || s == StepMinor }
