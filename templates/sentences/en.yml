# Every sentence of checks and comments, as Markdown. ja.yml has the same keys.
# {name} is filled in. "one|many" is chosen by {n}.
# No sentence starts with a command: an email reply could carry it back.

join.list: ", "
join.sentences: " "
list.more: "{list} and {n} more"
count.files: "{n} file|{n} files"
cut.text: "… (cut here)"
cut.document: "Cut here to fit GitHub's limit. `approval-gate status` and `approval-gate check` show more."
cut.files: "… and {n} more file|… and {n} more files"
cut.items: "… and {n} more"
cut.excerpts: "{n} more such line is in the diff.|{n} more such lines are in the diff."

risk.low: Low risk
risk.medium: Medium risk
risk.high: High risk
risk.deny: Denied

status.draft: not asked yet
status.waiting_human: waiting for an answer
status.approved: approved
status.rejected: rejected
status.smaller_plan_requested: smaller plan requested
status.expired: expired
status.superseded: superseded

outcome.auto_approved: approved automatically
outcome.approved: approved
outcome.break_glass: passed with break-glass
outcome.waiting_for_checks: waiting for required checks
outcome.needs_approval: needs an owner's approval
outcome.expired: expired unanswered
outcome.smaller_plan_requested: an owner asked for a smaller plan
outcome.rejected: rejected by an owner
outcome.invalid_contract: the approval contract cannot be used
outcome.denied: nobody can approve this change
outcome.closed: the pull request is closed

# Packet fields. The names are the headings that the description is read by.
field.summary: Summary
field.affected_files: Affected files
field.risk_reason: Risk reason
field.alternatives: Alternatives
field.test_plan: Test plan
field.rollback_plan: Rollback plan
field.owner_review: Owner review
field.user_visible_change: User-visible change
field.related_issue: Related issue
hint.summary: What does this change do, and why?
hint.risk_reason: What could go wrong, and for whom?
hint.alternatives: What else did you consider, and why not that?
hint.test_plan: How was it tested? Give the commands and their results.
hint.rollback_plan: How is it undone if it goes wrong? Write at least a short sentence.
hint.user_visible_change: What will users notice?
hint.related_issue: Which issue or ticket asks for this?

# Why a rule fired on a file.
rule.docs: documentation
rule.tests: tests that are only added to
rule.other: a change that no rule marks as low risk
rule.deletion: deletes a file
rule.weakened_tests: removes or weakens tests
rule.dependencies: changes dependencies
rule.schema: changes the database schema
rule.schema.high: a migration that drops or rewrites data
rule.file_mode: changes a file's mode or type
rule.binary: binary content, which cannot be scanned
rule.unscanned: content that is too large to scan, or could not be read
rule.auth: touches authentication or access control
rule.payments: touches payments or billing
rule.personal_data: touches personal data
rule.ci: changes what CI runs
rule.deploy: changes deployment or production configuration
rule.network: calls a new outside host
rule.agent_rules: changes the instructions or settings of coding agents
rule.governance: changes the approval contract or CODEOWNERS
rule.secret: adds what looks like a secret
rule.destructive_command: runs a destructive command against production
rule.low_risk_files: a path that the contract lists as low risk
rule.medium_risk_files: a path that the contract lists as medium risk
rule.high_risk_files: a path that the contract lists as high risk
why.custom: matches a rule of the contract
why.rule: "{why} (rule {rule})"
why.detail: "{why}; {detail}"
remark.missing_where: "it has no `WHERE`, so every row is affected"
remark.allowed_secret: marked `gitleaks:allow`
remark.skipped_test: a test is skipped
remark.symlink: a symbolic link
remark.submodule: a submodule
remark.unread: its text could not be read, so the rule is assumed to apply

# What an owner is asked. Approving always means yes.
question.auth: May this change to authentication or access control merge?
question.payments: May this change to payments merge?
question.personal_data: May this change to the handling of personal data merge?
question.ci: May this change to CI merge?
question.deploy: May this change to deployment or production configuration merge?
question.schema: May this migration, which drops or rewrites data, merge?
question.network: May production code call this new outside host?
question.agent_rules: May the rules for coding agents change?
question.governance: May the approval contract or the code owners change?
question.secret: Is the value marked `gitleaks:allow` safe to publish?
question.destructive_command: May this destructive command merge?
question.high_risk_files: May this change to high-risk paths merge?
asks.custom: May this change, which falls under the rule `{rule}`, merge?
asks.files: May this change merge?
asks.review: This change has merged without an owner's approval. Was that right?
asks.break_glass: Was this emergency change right?

# Why a person is asked, where the files' risk is not the reason.
cause.stated_risk: The description states a higher risk than the files show.
cause.incomplete: GitHub cannot list every changed file, so the whole pull request counts as high risk.
cause.checks_asked: The required checks had not passed, and an owner was asked for instead.
cause.no_checks: No CI reported within ten minutes, so an owner is asked instead.
cause.slow_checks: CI did not finish within two hours, so an owner is asked instead.
cause.strikes: Too many of this author's pull requests were denied or rejected. Automatic approval resumes once an owner approves one.
cause.ask_refused: An owner said no to an `/ask` on this pull request, so it does not merge unattended.
cause.sample: It was drawn at random from the pull requests that merged unattended.
cause.break_glass: It was passed with break-glass, which is always reviewed afterwards.

ending.push: A new commit was pushed.
ending.retarget: The base branch changed.
ending.change: The description, the files, their owners or the contract changed.
ending.checks: The required checks have passed after all.
ending.lapse: Its approval grew too old.
ending.reopen: It was reopened.
ending.restore: The App's records were restored from an earlier state.

tier.owners: The code owners of these files answer.
tier.fallback: No code owner can answer for these files, so the contract's fallback owners do.
tier.admins: No code owner or fallback owner can answer for these files, so the repository's admins do.
tier.self: The author is the only person with write access, so they may approve. It is recorded as self-approved.
tier.nobody: "Nobody can answer: everyone who could is barred from approving this change, or has no write access."
panel.short: It takes {n} approvals, and fewer people than that can give one.
panel.ways_out: >-
  To get further, an admin can add another person to the owning team or, where no owner can answer, make one an admin.
  Or someone else can open a pull request that names more people in CODEOWNERS or under `fallback_owners` in
  `approval.yml`, or that relaxes `barred` or `approvals` there; if nobody can approve that either, an admin has to
  merge it past the check. Then comment `/recheck`.
panel.barred: "{people} cannot approve, having had a part in this change."
panel.anyone: the code owners
panel.unowned: the fallback owners or admins

# Commands, as they are shown to be typed.
type.reason: <reason>
type.note: <what you checked>
type.choice: <your choice>
answer.call: "{owners}, please reply with one of these:"
answer.approve: "To approve: {approve}"
answer.reject: "To reject: {reject}"
answer.smaller: "To ask for a smaller change: {smaller}"
answer.inline: "Waiting for {owners}. Reply {approve}, {reject} or {smaller}."
answer.inline.review: "No merge waits for this review. {owners} can reply {approve} or {reject}."
answer.together: "{owners} can approve theirs at once: {command}"
answer.quorum: It takes {needed} different owners, and has {given} so far.
answer.note: An approval must say, after the id, what you checked.
answer.confirm: After replying, [sign in and confirm]({url}). Only then does the approval count.
answer.confirm.no_pages: >-
  Approvals must be confirmed in a browser, and this server has no sign-in pages. Its operator can set
  `APPROVAL_GATE_PUBLIC_URL`, `GITHUB_OAUTH_CLIENT_ID` and `GITHUB_OAUTH_CLIENT_SECRET`, or the contract can say `confirm: comment`.
answer.revoke: An approver can take it back with {command}.

source.comment: Approved by {by}.
source.review: Approved by {by}, through their approving review.
source.carried: "Approved by {by}, carried over from {from}: the files are unchanged."
source.standing: Covered by the standing approval that {by} gave on {from}.
source.break_glass: Passed by {by} with break-glass. An owner reviews it afterwards.
source.earlier: an earlier decision
approval.self: Recorded as self-approved.
approval.scope: It is also a standing approval of medium-risk changes by {author} to {paths}, until {until}.
approval.scope.files: the same files
approval.scope.uses: It covers at most {n} more pull request.|It covers at most {n} more pull requests.
approval.discounted: "The approval by {by} does not count. {reason}"

block.reject: Rejected by {by}.
block.request-smaller-plan: "{by} asked for a smaller plan."
block.elsewhere: "That was on pull request {pull}, and holds for this commit wherever it appears."
block.next.reject: The author can push a new commit that deals with it, or {by} or an admin can ask again with {command}.
block.next.request-smaller-plan: The author can split the change and push a smaller one, or {by} or an admin can ask again with {command}.
block.next.question: The author can push another commit, which then needs an owner's approval. Or {by} or an admin can ask again with {command}.
block.next.review: If the change has merged, someone with write access should revert it, or follow it up in a new pull request.
expired.request_smaller_plan: It was still open at {time}, which counts as a request for a smaller plan.
expired.reject: It was still open at {time}, which counts as a rejection.
expired.next: The author or an owner can ask again with {command}.
expired.review: Nobody answered by {time}.

# The question comment.
decision.index: "**{n} decisions** are asked here."
decision.superseded: "{id} is superseded."
decision.replaced: "It is now {id}."
decision.kind.question: This question was asked with `/ask`. It blocks the merge until answered, and the answer approves no code.
decision.kind.review: This review comes after the fact, and no merge waits for it.
decision.why: "**Why:**"
decision.options: Options
decision.commit: Commit {sha} into {base}
decision.diff: "[View exactly this diff]({url})"
decision.page: "[Details]({url})"
decision.expires: Expires {time}
decision.since: "[See what changed since the last answer]({url}), which was given on {sha}."
decision.since.same: The commit is the same as at the last answer.
decision.earlier: Earlier answers
decision.earlier.item: "{id}, on {sha}: {answer}"
decision.packet: From the description
decision.binding: An approval is good for this commit only. Start a line of a new comment with the command.
file.create: new
file.delete: deleted
file.renamed: renamed from {path}
file.at: line {line}
file.owners: owned by {owners}

# The comment that asks the author for the packet.
draft.title: "{risk}: the description needs more before an owner is asked"
draft.call: "{people}, this change needs an owner's approval."
draft.body: >-
  Paste this into the pull request's description and fill it in. Template text, `N/A` and `TODO` count as missing.
  The owners are asked as soon as you save it.
draft.done: The description needs nothing more.

bypass.title: Merged without approval
bypass.body: Commit {sha} was merged while the `approval-gate` check was not green.
bypass.by: It was merged by {by}.
bypass.next: >-
  This is recorded as a bypass. An owner should look at the change and revert it if need be. To prevent the next one,
  an admin can run `approval-gate doctor`, which shows whether the check is required.

# Replies. A reason also explains an approval that does not count.
refused: Your {command} was not accepted.
refused.unconfirmed: Your {command} needs one more step.
refused.old_commit: Your {command} is recorded, but does not block the current commit.
refused.review_only: Your review does not answer the decision.
refused.review_unfit: Your review does not answer the decision.
refused.who: "Who can: {owners}."
reply.now: Where things stand
reply.nothing: No decision is waiting for an answer.

reason.no_id: It names no decision.
reason.unknown_id: That id is not one of this pull request's decisions.
reason.superseded: That decision is superseded, so its id can no longer be answered.
reason.old_commit: That id belongs to an earlier commit.
reason.too_early: It was written before the question was posted.
reason.wrong_sha: It does not name the commit in question.
reason.edited: The comment was edited, and an edited comment never grants anything.
reason.note_required: The contract requires a note on what was checked.
reason.review_only: An approving review counts only with a command in it, unless the contract sets `accept_reviews`.
reason.review_unfit: "Here a review counts only if it is of the current commit, came after any reopening, and has any required note. None counts under `confirm: browser`."
reason.bad_option: One of its options is missing or cannot be read.
reason.bad_ask: The question cannot be put to an owner as it stands.
reason.no_reason: Break-glass needs a reason.
reason.bot: It came from a bot, and only people can answer.
reason.via_app: An App posted it with a person's token, and only people can answer.
reason.no_write: The account has no write access to this repository.
reason.not_owner: The account is not among those who can answer for these files.
reason.author: Authors cannot approve their own pull request.
reason.commissioner: Whoever commissioned an agent's pull request cannot approve it.
reason.contributor: Whoever wrote or pushed part of this change cannot approve it.
reason.not_involved: Only the author or an owner can ask again.
reason.not_blocker: Only whoever blocked this commit, or an admin, can lift the block.
reason.not_on_call: The account is not listed under `break_glass` in the contract.
reason.blocked: A rejection or a request for a smaller plan holds for this commit, and outweighs approvals.
reason.expired: The decision has expired.
reason.closed: The pull request is closed.
reason.denied: Nobody can pass a denied change, or one whose contract is invalid.
reason.nothing_to_revoke: The account has no approval in force there.
reason.nothing_to_reopen: Nothing is expired, blocked or waiting for CI.
reason.unconfirmed: It counts once it is confirmed in the browser.
reason.withdrawn: It was withdrawn.
reason.lapsed: It is older than the contract's `approval_valid_for`.
reason.carry_off: It was carried over from an earlier commit, which the contract no longer allows.
reason.standing_off: The contract does not allow standing approvals.
reason.standing_long: It would last longer than the contract allows.
reason.standing_scope: A standing approval covers only medium-risk changes without deletions.
reason.break_glass_off: The contract does not allow break-glass.

instead.id: Write {command} in a new comment.
instead.live: Write {command} in a new comment, with an id from below.
instead.again: Write it again in a new comment.
instead.later: Write it again in a new comment, below the question. A question that is not posted yet comes within two minutes.
instead.confirm: "[Sign in and confirm it]({url})."
instead.sha: The right one is {sha}. Look at it, then write {command} in a new comment.
instead.option: Check {option}. A standing approval is written like {command}.
instead.shorter: For the longest allowed, write {command} in a new comment.
instead.in_person: Write it yourself on GitHub, in a new comment.
instead.closed: Reopen it or open a new one, then answer the decisions listed there.
instead.ask: "Write `/ask` in a new comment, and on the lines below it:"
ask.example: |-
  summary: What you plan to do, and why
  question: The one thing to decide?
  options:
    - The first option
    - The second option
  files:
    - path/to/file
  rollback_plan: How it would be undone

ask.not_yaml: "The text after the command is not valid YAML ({text}). Put quotes around a value that holds a colon or starts with a symbol."
ask.too_long: Keep the text after the command under {n} KB. A pull request takes at most 100 questions.
ask.no_summary: Add a `summary` of what you plan to do.
ask.no_question: Add a `question`.
ask.many_questions: Ask one `question` at a time.
ask.few_options: Give two or more different `options`.
ask.no_files: List the `files` it concerns.
ask.no_rollback: Add a `rollback_plan` of at least a short sentence.
ask.bad_risk: Set `risk` to `low`, `medium` or `high`, or leave it out.
ask.bad_expiry: Write `expires_at` as a time with a zone, such as `2030-01-31T18:00:00Z`, or leave it out.
ask.past_expiry: Set `expires_at` to a time in the future, or leave it out.
ask.bad_fallback: Set `fallback_if_expired` to `request_smaller_plan` or `reject`. Silence never approves.
ask.asks_for_secret: Do not ask for a password, key or token. Ask an owner to put it in your secret store instead.

# The check's title, which is plain text.
title: "{risk}: {state}"
title.more: "{state} (+{n} more)"
title.approved_by: approved by {people}
title.glass_by: passed with break-glass by {by}
title.check_failed: a required check failed
title.denied_by: nobody can approve this change (rule {rule})
title.waiting: "{id} is waiting for {owners}"
title.nobody: "{id} has nobody who can answer it"
title.hold.packet: the description needs {fields}
title.hold.draft_pull: owners are asked once this is ready for review
title.hold.idle: comment /recheck to ask the owners
title.expired_id: "{id} expired unanswered"
title.reject: "{id} was rejected by {by}"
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

required.pending: "{name} is waiting for CI to finish."
required.failed: "{name} failed. The author can fix it and push, or run it again."
required.skipped: "{name} was skipped, which does not count as passing."
required.production: "{name} failed: the contract does not let this merge together with a change to production configuration. The author can move that to a pull request of its own, or an owner can change `required_checks`."
required.preview: "{name} would have to pass as well."
required.runs: "See {runs}."
required.next: This check updates by itself when they change. To have it look again, comment `/recheck`.
required.escape: To ask an owner instead, the author or an owner can comment `/reopen`.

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

withdrawn.title: No open pull request stands behind this commit
withdrawn.summary: >-
  The pull request that this check was about was closed, retargeted or pushed to, so its verdict no longer holds.
  Open or reopen a pull request for this commit to have it judged again.
objection.title: An owner may have rejected this or withdrawn an approval
objection.summary: >-
  A rejection or a withdrawal was received, and GitHub cannot be read just now to confirm it. The App keeps trying, and
  updates this check by itself. To have it try at once, comment `/recheck`.
unreadable.title: "Not judged: GitHub could not be read"
unreadable.summary: >-
  The App could not read all that it needs about this commit. It keeps trying, and nothing is lost. To have it try at once,
  the author can comment `/recheck`. If this lasts, whoever runs the App finds the cause in its log or with
  `approval-gate doctor OWNER/REPO`. Often a permission was not granted.
group.passes.title: Every pull request in this merge group is approved
group.passes.summary: "The group holds: {pulls}."
group.blocked.title: The merge group is blocked by {blocking}
group.blocked.summary: >-
  The group holds: {pulls}. Not green: {blocking}. The `approval-gate` check there says who can act and what to type.
  Once it is green, add the pull request to the queue again.
group.unknown.title: This merge group is not in the merge queue
group.unknown.summary: >-
  GitHub's merge queue does not list this commit, so the App cannot tell which pull requests it holds.
  Add the pull request to the queue again.
