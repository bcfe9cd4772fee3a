required.pending: "{name} is waiting for CI to finish."
required.failed: "{name} failed. The author can fix it and push, or run it again."
required.unproven: "{name} is not met: CI finished, and none of its checks shows that tests ran. If the tests were skipped, the author can push a commit that runs them. If one of the checks does run them, name it under `checks` in `approval.yml` on the default branch: `unit_tests_pass: [\"NAME\"]`."
required.note.maintainer: A workflow awaits a maintainer's approval. Someone with write access can start it with **Approve workflows to run** on this pull request.
required.note.more_jobs: The checks that match have passed, but a workflow that is still running may add another.
required.note.unknown_workflow: "If a newer run has replaced the failed one, re-run the failed one itself: the App could not read which workflow each belongs to, which takes the permission Actions (read)."
required.production: "{name} failed: the contract does not let this merge together with a change to production configuration. The author can move that to a pull request of its own, or an owner can change `required_checks`."
required.preview: "{name} would have to pass as well."
required.runs: "See {runs}."
required.next: This check updates by itself when they change. To have it look again, comment `/recheck`.
required.escape: To ask an owner instead, the author or an owner can comment `/reopen`.
cause.no_tests: "CI finished, and none of its checks shows that tests ran, so an owner is asked instead. If one of them does run the tests, name it under `checks` in `approval.yml`: `unit_tests_pass: [\"NAME\"]`."
