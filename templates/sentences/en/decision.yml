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
cause.objected: An owner objected to this pull request, so it does not merge unattended.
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
tier.shortfall: Too few code owners can approve, so the fallback owners make up the number. One approval must be a code owner's.
tier.fallback: No code owner can answer for these files, so the contract's fallback owners do.
tier.admins: No code owner or fallback owner can answer for these files, so the repository's admins do.
tier.self: The author is the only person with write access, so they may approve. It is recorded as self-approved.
tier.nobody: "Nobody can answer: everyone who could is barred from approving this change, or has no write access."
approvers.short: It takes {n} approvals, and fewer people than that can give one.
approvers.ways_out: >-
  To get further, an admin can add another person to the owning team or, where no owner can answer, make one an admin.
  Or someone else can open a pull request that names more people in CODEOWNERS or under `fallback_owners` in
  `approval.yml`, or that relaxes `barred` or `approvals` there; if nobody can approve that either, an admin has to
  merge it past the check. Then comment `/recheck`.
approvers.barred: "{people} cannot approve, having had a part in this change."
approvers.anyone: the code owners
approvers.unowned: the fallback owners or admins

# Commands, as they are shown to be typed.
type.reason: <reason>
type.note: <what you checked>
type.choice: <your choice>
answer.call: "{owners}, to approve, post this as a comment:"
answer.page: "[Read the diff and answer on one page]({url})"
several.call: "{owners}, to approve this one, post:|{owners}, to approve these {n}, post:"
several.others: "Other ways to answer:"
several.everyone: "To approve all that are yours, post this. It passes over the rest:"
count.decisions: "{n} decisions"
count.waiting: "{n} waiting"
count.superseded: "{n} decisions are superseded"
cut.lines: "{n} more changed line is in the diff.|{n} more changed lines are in the diff."
answer.reject: "To reject: {reject}"
answer.smaller: "To ask for a smaller change: {smaller}"
answer.inline: "Waiting for {owners}. Reply {approve}, {reject} or {smaller}."
answer.inline.review: "No merge waits for this review. {owners} can reply {approve} or {reject}."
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
approval.uncounted: "The approval by {by} does not count. {reason}"

block.reject: Rejected by {by}.
block.changes: "{by} requested changes."
block.request-smaller-plan: "{by} asked for a smaller plan."
block.elsewhere: "That was on pull request {pull}, and holds for this commit wherever it appears."
block.next.reject: The author can push a new commit that deals with it, or {by} or an admin can ask again with {command}.
block.next.changes: The author can push a new commit that deals with it. Or {by} can lift it with {approve}. Dismissing the review, or {command} from {by} or an admin, asks the owners again.
block.next.request-smaller-plan: The author can split the change and push a smaller one, or {by} or an admin can ask again with {command}.
block.next.question: The author can push another commit, which then needs an owner's approval. Or {by} or an admin can ask again with {command}.
block.next.review: If the change has merged, someone with write access should revert it, or follow it up in a new pull request.
expired.request_smaller_plan: It was still open at {time}, which counts as a request for a smaller plan.
expired.reject: It was still open at {time}, which counts as a rejection.
expired.next: The author or an owner can ask again with {command}.
expired.review: Nobody answered by {time}.

# The question comment.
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
decision.earlier.item: "{on}: {answer}"
decision.packet: From the description
decision.binding: An approval is good for this commit only.
file.create: new
file.delete: deleted
file.renamed: renamed from {path}
file.at: line {line}
file.owners: owned by {owners}

bypass.title: Merged without approval
bypass.body: Commit {sha} was merged while the `approval-gate` check was not green.
bypass.by: It was merged by {by}.
bypass.next: >-
  This is recorded as a bypass. An owner should look at the change and revert it if need be. To prevent the next one,
  an admin can run `approval-gate doctor`, which shows whether the check is required.
