# A rule's approvers.
quorum.lead: "Approvals so far: {list}. Someone on several of these lists counts for each."
quorum.join: "; "
quorum.progress: "{given} of {needed} from {owners}"
quorum.short: "**Too few of {owners} can approve.**"
quorum.ways_out: >-
  An approver needs write access, and no part in this change. An admin can give that access or add someone to the team,
  or a pull request of its own can change `approvers` in `approval.yml`. Then comment `/recheck`.
tier.escalated: This has waited past `escalate_after`, so the fallback owners may answer for the code owners.

reminder.lead: "**Reminder: this pull request is waiting for your answer.**"
reminder.answer: Comment {approve} or {reject} before {time}.
escalation.lead: "**The code owners have not answered in time.** As the fallback owners, you may now answer in their place."

# A rule's conditions on the pull request.
detail.label: the pull request has the label {subject}
detail.title: the pull request's title matches
detail.base: the pull request is into {subject}
detail.author: the rule names one of the authors
detail.size: "lines changed in the rule's files: {subject}"
denied.condition.label: "**The label {subject} holds this pull request** (rule {rule}). To go on, someone with triage or write access removes the label."
denied.condition.title: "**The title holds this pull request** (rule {rule}). To go on, the author edits the title."
denied.condition.base: "**This change may not go into {subject}** (rule {rule}). The author can change the base branch, or take out the files that are denied below."
denied.condition.author: "**One of the authors may not make this change** (rule {rule}). Take out the files that are denied below, or have someone else make it in a new pull request."
denied.condition.size: "**This change has too many lines** (rule {rule}). The author can split this into smaller pull requests."
title.held.label: held until the label {subject} is removed (rule {rule})
title.held.title: held until the title changes (rule {rule})
