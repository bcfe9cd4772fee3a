required.pending: "{name} is waiting for CI to finish."
required.failed: "{name} failed. The author can fix it and push, or run it again."
required.skipped: "{name} was skipped, which does not count as passing."
required.production: "{name} failed: the contract does not let this merge together with a change to production configuration. The author can move that to a pull request of its own, or an owner can change `required_checks`."
required.preview: "{name} would have to pass as well."
required.runs: "See {runs}."
required.next: This check updates by itself when they change. To have it look again, comment `/recheck`.
required.escape: To ask an owner instead, the author or an owner can comment `/reopen`.
cause.no_tests: "CI finished, and none of its checks shows that tests ran, so an owner is asked instead. If one of them does run the tests, name it under `checks` in `approval.yml`: `unit_tests_pass: [\"NAME\"]`."
