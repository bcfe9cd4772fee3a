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
ungated.title: "Not judged here: the base is not among the branches in approval.yml"
ungated.summary: >-
  This pull request is into {base}, which is not the default branch and is not listed under `branches` in `approval.yml`.
  So its verdict is in the check {check}, not in `approval-gate`. If this branch requires `approval-gate`, add it under
  `branches` in the contract on the default branch, or change the pull request's base.
