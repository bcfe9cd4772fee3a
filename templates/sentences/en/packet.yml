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

# The comment that asks the author for the packet.
draft.title: "{risk}: the description needs more before an owner is asked"
draft.call: "{people}, this change needs an owner's approval."
draft.body: >-
  Paste this into the pull request's description and fill it in. Template text, `N/A` and `TODO` count as missing.
  The owners are asked as soon as you save it.
draft.done: The description needs nothing more.

# Why an answer does not count.
unanswered.empty: "{field}: there is nothing under its heading."
unanswered.placeholder: "{field}: {text} is not an answer."
unanswered.from_template: "{field}: {text} is the template's own text."
unanswered.too_short: "{field}: {text} is too short. Say in a sentence how the change is undone."
unanswered.only_risk: "{field}: {text} is about the risk, and does not say how the change is undone."
unanswered.no_reference: "{field}: {text} has no issue number, key or link."
