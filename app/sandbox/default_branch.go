package sandbox

// SetDefaultBranch makes another branch the default. Open pull requests keep their base.
func (r *Repository) SetDefaultBranch(branch string) {
	defer r.g.act()()
	former := r.defaultBranch
	r.defaultBranch = branch
	r.raiseChange("edited", object{"default_branch": object{"from": former}})
}
