cause.reviewer_asked: The reviewer, a language model, asked for a person. An owner decides on this pull request's later commits too.
cause.reviewer_failed: The reviewer gave no verdict, so an owner is asked instead.
cause.no_write_access: The reviewer cannot pass this pull request, so an owner is asked.

reviewer.title.reading: the reviewer is reading
reviewer.title.draft: the reviewer reads this once it is ready for review
reviewer.title.not_asked: would go to the reviewer (preview)

reviewer.wait.reading: The reviewer, a language model, is reading the diff. Within a minute this check passes, or the owners are asked.
reviewer.wait.checks: The reviewer, a language model, reads the diff once the required checks have passed.
reviewer.wait.draft: The reviewer, a language model, does not read drafts. The author can mark this **Ready for review**.
reviewer.wait.not_asked: This merges unattended only if the reviewer, a language model, sees no reason to ask. It has not been asked.

reviewer.earlier: "The opinion of the reviewer's model {model} on an earlier commit, which may be wrong:"
reviewer.http: " (HTTP {status})"
reviewer.result.pass: The reviewer read the diff and saw no reason to ask. The model is {model}, and the prompt's digest {prompt}.
reviewer.result.ask: "The opinion of the reviewer's model {model}, which may be wrong:"
reviewer.result.no_write_access: The reviewer reads only the work of people with write access, on a branch of this repository or of the author's own fork.
reviewer.result.not_set_up: The contract asks for the reviewer, and this server had none. For later changes, its operator can set `APPROVAL_GATE_REVIEWER_URL` and `APPROVAL_GATE_REVIEWER_MODEL`.
reviewer.result.daily_limit: The reviewer had reached its daily limit of requests. For later changes, the server's operator can raise `APPROVAL_GATE_REVIEWER_DAILY_LIMIT`.
reviewer.result.too_large: The diff is too large for the reviewer to read whole{http}.
reviewer.result.late: The reviewer did not answer in time.
reviewer.result.interrupted: The server stopped before the reviewer had answered, and a diff is never sent twice.
reviewer.result.unreachable: The reviewer could not be reached. The server's operator can check `APPROVAL_GATE_REVIEWER_URL`.
reviewer.result.unauthorized: The reviewer's API did not accept the key{http}. The server's operator can check `APPROVAL_GATE_REVIEWER_KEY`.
reviewer.result.rate_limited: The reviewer's API is over its rate limit or quota{http}.
reviewer.result.api_error: The reviewer's API answered with an error{http}.
reviewer.result.refused: The reviewer's model refused to answer.
reviewer.result.cut_off: The reviewer's reply was cut off.
reviewer.result.malformed: The reviewer's reply was not the JSON object that it was asked for.
