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
