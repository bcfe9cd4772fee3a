# Every sentence of checks and comments, as Markdown. ja/ has the same keys.
# {name} is filled in. "one|many" is chosen by {n}.
# No sentence starts with a command, because an email reply could carry it back.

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
