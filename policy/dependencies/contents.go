package dependencies

import (
	"cmp"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
)

// contents is what a reader makes of a file.
type contents struct {
	// declared are the direct dependencies, by where in the file each stands.
	declared map[place]string
	// own are the versions of the project and its workspace members, likewise.
	own map[place]string
	// locked are the packages that a lock file installs, by name.
	locked map[string][]release
	// checksums are those of formats that list them apart from what they install.
	checksums map[[2]string][]string
	// rest is all else that has a meaning, in a fixed order.
	rest []string
	// repeats counts how often each place was given.
	repeats map[place]int
}

// place tells apart the mentions of one name, such as in two workspace members.
type place struct {
	section, name string
	repeat        int
}

// release is one locked version of a package.
type release struct {
	version string
	// source is where it comes from, without what names the version.
	source string
	// registry is what a new package must share with an old one. Empty means the source.
	registry      string
	checksums     []string
	installScript bool
	// needs names its dependencies, or is anyPackage where the format does not say.
	needs []string
}

const anyPackage = "*"

func newContents() *contents {
	return &contents{
		declared: map[place]string{}, own: map[place]string{}, locked: map[string][]release{},
		checksums: map[[2]string][]string{}, repeats: map[place]int{},
	}
}

func (c *contents) nextPlace(section, name string) place {
	first := place{section: section, name: name}
	c.repeats[first]++
	return place{section, name, c.repeats[first]}
}

func (c *contents) declare(section, name, constraint string) {
	c.declared[c.nextPlace(section, name)] = constraint
}

func (c *contents) addOwnVersion(section, version string) { c.own[c.nextPlace(section, "")] = version }

func (c *contents) lock(name string, locked release) { c.locked[name] = append(c.locked[name], locked) }

// declareLocked records a direct dependency that a lock file gives by name alone.
func (c *contents) declareLocked(section, name string) {
	var version string
	if releases := c.locked[name]; len(releases) > 0 {
		version = releases[0].version
	}
	c.declare(section, name, version)
}

func (c *contents) addChecksum(name, version, checksum string) {
	id := [2]string{name, version}
	c.checksums[id] = append(c.checksums[id], checksum)
}

func (c *contents) keep(parts ...string) { c.rest = append(c.rest, parts...) }

func declaredMoves(old, now *contents) []policy.DependencyMove {
	var moves []policy.DependencyMove
	for at, to := range now.declared {
		switch from, existed := old.declared[at]; {
		case !existed:
			moves = append(moves, policy.DependencyMove{Name: at.name, To: to, Step: policy.StepAdded})
		case from != to:
			moves = append(moves, policy.DependencyMove{Name: at.name, From: from, To: to, Step: StepBetween(from, to)})
		}
	}
	for at, from := range old.declared {
		if _, kept := now.declared[at]; !kept {
			moves = append(moves, policy.DependencyMove{Name: at.name, From: from, Step: policy.StepRemoved})
		}
	}
	return moves
}

func checksumMoves(old, now *contents) []policy.DependencyMove {
	var moves []policy.DependencyMove
	for id, checksums := range now.checksums {
		if (release{checksums: checksums}).hasOtherContents([]release{{checksums: old.checksums[id]}}) {
			moves = append(moves, policy.DependencyMove{Name: id[0], From: id[1], To: id[1], Step: policy.StepChecksum})
		}
	}
	return moves
}

// compareOwnVersions reports whether any moved, and whether each that did is a version number on both sides.
func compareOwnVersions(old, now *contents) (moved, onlyNumbers bool) {
	for at, to := range now.own {
		if from := old.own[at]; from != to {
			if !isVersion(from) || !isVersion(to) {
				return true, false
			}
			moved = true
		}
	}
	return moved, len(old.own) == len(now.own)
}

func (r release) origin() string {
	return cmp.Or(r.registry, r.source)
}

// hasOtherContents reports whether a release gained a checksum or lost them all.
func (r release) hasOtherContents(old []release) bool {
	known := map[string]bool{}
	for _, earlier := range old {
		for _, checksum := range earlier.checksums {
			known[checksum] = true
		}
	}
	return len(known) > 0 && (len(r.checksums) == 0 || slices.ContainsFunc(r.checksums, func(sum string) bool { return !known[sum] }))
}
