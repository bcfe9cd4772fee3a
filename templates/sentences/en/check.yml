# The check's title, which is plain text.
title: "{risk}: {state}"
title.more: "{state} (+{n} more)"
title.approved_by: approved by {people}
title.break_glass_by: passed with break-glass by {by}
title.check_failed: a required check failed
title.denied_by: nobody can approve this change (rule {rule})
title.waiting: "{id} is waiting for {owners}"
title.nobody: "{id} has nobody who can answer it"
title.hold.packet: the description needs {fields}
title.hold.draft_pull: owners are asked once this is ready for review
title.hold.idle: comment /recheck to ask the owners
title.expired_id: "{id} expired unanswered"
title.reject: "{id} was rejected by {by}"
title.changes: "{by} requested changes"
title.commit: this commit
title.request-smaller-plan: "{by} asked for a smaller plan on {id}"
title.preview.passes: would merge unattended (preview)
title.preview.checks: would merge once its checks pass (preview)
title.preview.asks: would need an owner's approval (preview)
title.preview.blocked: would be blocked (preview)
title.blocked_by: "{title} (blocked by {pull})"

# The check's summary.
preview.no_contract: >-
  **This is a preview, and blocks nothing.** The repository has no `approval.yml`, so this is what the built-in default
  would do. To switch on, merge an `approval.yml` (`approval-gate init` writes one, and `version: 1` alone is enough),
  then require the `approval-gate` check on the default branch.
preview.observe: >-
  **This is a preview, and blocks nothing.** The contract says `mode: observe`. To switch on, change that to
  `mode: enforce`, then require the `approval-gate` check on the default branch.
preview.missing: "The description would have to add: {fields}."
check.auto_approved: The contract lets this change merge without a person.
check.approved: Commit {sha} has every approval it needs.
check.floor: The organization's contract applies as well as the repository's.
check.decisions: Decisions
check.required: Required checks
check.files: Files
check.no_files: No file is changed.
check.draft: Goes to {owners}.
check.json: "The verdict, for programs:"
check.json.cut: "The verdict, for programs. Its lists are cut to fit, and keep the highest risks:"
check.ledger: "Ledger entry: {hash}"
check.blocked_by: >-
  **Pull request {pull} has the same commit, and its verdict is the worse one.** A check belongs to a commit, so this one
  stays blocked until {pull} passes or is closed. What follows is about {pull}: answer there.

hold.packet: "No owner is asked until the description is complete. The author should edit it and add: {fields}."
hold.draft_pull: No owner is asked while this is a draft. The author can mark it **Ready for review**.
hold.idle: This pull request has been idle since gating began. To ask its owners, the author or anyone with write access can comment `/recheck`.

denied.lead: "**Nobody can approve this change.** The author has to push a commit without this:"
denied.secret: >-
  Treat a real secret as leaked: revoke it, and remove it from the branch's history. If it is not a secret, add
  `gitleaks:allow` in a comment on that line, and an owner is asked instead.
denied.rule: If the contract is wrong to deny this, change `approval.yml` in a pull request of its own.

fault.proposed: "**This pull request would leave {path} invalid.** The author has to fix it and push. `approval-gate validate` runs the same check locally."
fault.repository: >-
  **The default branch's {path} is invalid, which blocks every pull request.** Anyone can open a pull request that
  repairs that file and changes nothing else; an owner then approves it. `approval-gate validate` checks the repair locally.
fault.organization: >-
  **The organization's {path}, in its `.github` repository, is invalid.** Someone with write access there has to repair it.
  `approval-gate validate` checks the repair locally. Then comment `/recheck`.
fault.unreadable: >-
  **The organization's contract binds this repository, and the App cannot read it.** An organization owner has to give the App
  access to the `.github` repository. Then comment `/recheck`.
