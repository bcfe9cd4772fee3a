# Why a file does not merge unattended.
obstacle.heading: Why this does not merge unattended
obstacle.rule: "the rule {rule} needs an owner"
obstacle.unlisted_rule: "the contract's auto_approve does not list the rule {rule}"
obstacle.unlisted_kind: "the contract's auto_approve does not list {kind} under changes"
obstacle.no_kind: of no kind that the contract's auto_approve lists under changes
obstacle.any_size: "what the rule {rule} finds is not passed for being small"
obstacle.over_limit: "{n} changed lines, over the limit of {limit}"
obstacle.share_of_limit: "{n} of {total} changed lines, over the limit of {limit}"
concern.markup: gains markup that can run
concern.new_host: gains an address that it did not have
concern.fewer_tests: has fewer tests or assertions than before
concern.dependency: a dependency changes by more than a patch or minor update
concern.other_lines: changes more than version numbers
concern.unreadable: could not be compared with its old version
concern.not_from_bot: a pin passes only under pin_update, in a dependency bot's commits
concern.unwritten: not written yet, so its kind and size are not known
concern.vendored: is a copy of a dependency's code

# What happens to a dependency.
step.heading: Dependencies
step.patch: patch
step.minor: minor
step.major: major
step.downgrade: downgrade
step.unordered: not a plain step up
step.added: new
step.removed: removed
step.source: from another source
step.checksum: other contents under the same version
step.install_script: new install script
step.indirect: pulled along
