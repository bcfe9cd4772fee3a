# Replies. A reason also explains an approval that does not count.
refused: Your {command} was not accepted.
refused.unconfirmed: Your {command} needs one more step.
refused.old_commit: Your {command} is recorded, but does not block the current commit.
refused.whole_commit: Your {command} blocks the current commit.
refused.review_only: Your review does not answer the decision.
refused.review_unfit: Your review does not answer the decision.
refused.who: "Who can: {owners}."
reply.now: Where things stand
reply.nothing: No decision is waiting for an answer.

reason.no_id: It names no decision.
reason.bad_id: Part of it looks like an id or a range, and is not written like one.
reason.empty_range: The range holds no decision that the account can answer.
reason.misspelled: The command's name is not written as the App knows it, so nothing was done.
reason.misplaced: A command counts only at the start of a line and outside code, so nothing was done.
reason.too_many: A comment takes at most 100 commands, and a command at most 100 ids. Its objections count for the whole commit, and nothing else in it was done.
reason.whole_commit: Its id is not one that the account can answer here, so it counts as an objection to the whole change.
reason.unknown_id: That id is not one of this pull request's decisions.
reason.range_over_push: The range starts before the last push or change of base and ends at no id of this pull request, so it does not show which change was read.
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
reason.not_involved: Only the author, whoever commissioned the agent, or an owner can ask again.
reason.not_blocker: Only whoever blocked this commit, or an admin, can lift the block.
reason.not_on_call: The account is not listed under `break_glass` in the contract.
reason.blocked: A rejection or a request for a smaller plan holds for this commit, and outweighs approvals.
reason.expired: The decision has expired.
reason.closed: The pull request is closed.
reason.merged: The pull request has merged, and its record stays as it was.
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
reason.standing_base: It is a standing approval for another base branch.
reason.break_glass_off: The contract does not allow break-glass.

instead.id: Write {command} in a new comment.
instead.alone: Write {command} at the start of a new comment, without backticks.
instead.fewer: Write it again in several comments, or name the ids as a range, with two dots between the first id and the last number.
instead.merged: To undo the change, press **Revert** on this pull request.
instead.live: Write {command} in a new comment, with an id from below.
instead.again: Write it again in a new comment.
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
