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
rule.protection: removes a protection or adds a dangerous construct
rule.supply_chain: changes where code comes from, or what runs when it is installed
rule.sensitive: changes sensitive code
rule.license: changes the licence or the security policy
rule.possible_secret: adds a value that may be a secret
rule.low_risk_files: a path that the contract lists as low risk
rule.medium_risk_files: a path that the contract lists as medium risk
rule.high_risk_files: a path that the contract lists as high risk
why.custom: matches a rule of the contract
why.rule: "{why} (rule {rule})"
why.detail: "{why}; {detail}"
detail.missing_where: "it has no `WHERE`, so every row is affected"
detail.allowed_secret: marked `gitleaks:allow`
detail.skipped_test: a test is skipped
detail.symlink: a symbolic link
detail.submodule: a submodule
detail.unread: its text could not be read, so the rule is assumed to apply
detail.long_line: a line is too long to be read
detail.guard_file: by its name, the file protects other code
detail.removed: removes {topic}
detail.weakened: weakens {topic}
detail.added: adds {topic}
detail.rewritten: moves or rewrites {topic}
detail.changed: changes a line about {topic}
why.old_line: "{why} (line {line} before the change)"
why.more: "{why}; {n} more finding in this file is not shown|{why}; {n} more findings in this file are not shown"

# What a line rule finds.
topic.access_check: an access check
topic.owner_filter: a filter to the user's own records
topic.csrf_check: a CSRF check
topic.signature_check: a check of a signature or token
topic.escaping: escaping or sanitizing
topic.path_check: a check of a file path
topic.upload_check: a check of an uploaded file
topic.file_mode: a narrow file mode
topic.get_route: a GET route for an action that needed POST, so that CSRF checks pass it by
topic.address_check: a check of an address or redirect
topic.rate_limit: a rate limit
topic.size_limit: a limit on a request's size
topic.browser_protection: a security header or cookie flag
topic.encryption: encryption, password hashing or secure randomness
topic.secret_filter: the masking of secrets
topic.row_security: row-level security
topic.explained_guard: code that a comment says stops an attack
topic.safe_setting: a setting or check that keeps an unsafe feature off
topic.xml_protection: a protection against XML entities
topic.tls_off: a setting that skips or weakens TLS or host checks
topic.guard_off: a setting that switches a protection off
topic.unverified_token: a token that is read without being verified
topic.open_origin: a setting that trusts any site or script
topic.unescaped_html: HTML that is not escaped
topic.built_sql: SQL that is built from strings
topic.built_command: a command or code that is run from a string
topic.unsafe_parser: a parser that can run code or read files
topic.unchecked_input: a path or address taken straight from the request
topic.weak_crypto: a weak hash, cipher or random value
topic.open_permissions: permissions that are too wide
topic.row_security_off: a statement that lifts row-level security
topic.text_direction: invisible characters that reorder the text
topic.data_loss: a step that can cut or overwrite stored data
topic.piped_installer: an address whose script is piped into a shell
topic.install_script: a script that runs on install
topic.registry: a package registry or index
topic.dependency_source: another source for a dependency
topic.test_sends: test code that calls a new outside host
topic.test_or_lint_step: a step that runs tests or a linter
topic.checks_off: a setting that switches tests or a linter off
topic.test_or_lint_settings: what tests, linters or coverage check
topic.license: the licence
topic.access: who may do what
topic.credentials: passwords, keys or encryption
topic.untrusted_input: untrusted input or running commands
topic.dropped_call: a call around a value, which may have made it safe
topic.validation: a check that refuses bad input
topic.money: money
topic.deleting_data: deleting data
topic.schema_removal: a step that removes or retypes part of the schema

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
question.protection: May this change, which may weaken a protection, merge?
question.supply_chain: Do you trust this source of code, or this install step?
question.possible_secret: Is this value safe to publish?
question.high_risk_files: May this change to high-risk paths merge?
