# What a person should read, though it need not be dangerous.
terms:
  CHECKER: |
    \b(go (test|vet)|cargo (test|clippy|nextest|audit|deny)|(npm|pnpm|yarn|bun|turbo|nx|composer|dotnet|mix|rake|rails|mvnw?|gradlew?|manage\.py|make|deno|artisan)( run| -r)? (test|lint|check|verify|spec|typecheck))\b
    \b(pytest|unittest|tox|nox|jest|vitest|mocha|ava|karma|playwright test|cypress run|rspec|phpunit|pest|gotestsum|ctest|bats|node --test)\b
    \b(eslint|biome|oxlint|stylelint|tsc|golangci-lint|staticcheck|govulncheck|gosec|ruff|flake8|pylint|mypy|pyright|bandit|rubocop|brakeman|phpstan|psalm|phpcs|shellcheck|ktlint|detekt|semgrep|gitleaks|lint-staged)\b
  SILENCE: \b(ignores?|ignored|exclude[sd]?|exclusions|skip|skips|disabled?|omit|suppress(ions)?|no-warn|deselect|norecursedirs|allow-failure|baseline)\b
  CHECKER_SECTION: '^\[+(tool[.:])?(pytest|ruff|mypy|pyright|pylint|coverage|flake8|bandit|lints|workspace\.lints|testenv)|^"(jest|eslint-config|nyc|c8|lint-staged)":\{'

groups:
  - detector: sensitive
    when: removed
    topic: test_or_lint_step
    in: [code, manifests]
    rules:
      - match: '{CHECKER}'
        unless: '^"[@\w./-]+":"([\^~>=]*\d|workspace:|catalog:|latest)|\b(install|add|echo|rev)\b|^-? ?repo:'
        files: &tasks >
          makefile gnumakefile *.mk justfile taskfile.y*ml rakefile *.rake package.json composer.json tox.ini noxfile.py *.sh *.ps1
          pre-commit pre-push .pre-commit-config.yaml lefthook.y*ml .lintstagedrc* turbo.json mise.toml test lint check ci
        example: "Makefile -\tgo test ./..."
        near_miss: "Makefile -\tgo build ./..."
      - match: ^(test|lint|check|ci|verify|all|default)[\w-]*:.*\b(test|lint|vet|cover|check)[\w-]*|^"(test|lint|check|typecheck)[\w:-]*":|^- id:.*
        files: *tasks
        example: 'package.json -"test": "node run.js",'
        near_miss: 'package.json -"start": "node run.js",'
      - words: jacoco checkstyle spotbugs pmd detekt ktlint spotless surefire failsafe errorprone use-j-unit-platform treat-warnings-as-errors werror
        files: pom.xml *.gradle *.gradle.kts *.csproj *.props
        example: pom.xml -<artifactId>jacoco-maven-plugin</artifactId>
        near_miss: pom.xml -<artifactId>maven-jar-plugin</artifactId>

  - detector: sensitive
    when: added
    topic: checks_off
    in: [code, manifests, tests]
    rules:
      - match: |
          \b(skip-(tests?|its|lint|checks)|maven\.test\.skip|test-failure-ignore|ignore-failures|ignore-during-builds|ignore-build-errors|pass-with-no-tests|exit-zero|no-verify|issues-exit-code[= ]0|no-cov)\b
          \b(fail-on-(error|violation|warning)|abort-on-error|treat-warnings-as-errors|warnings-as-errors|run-analyzers|collect-coverage|is-test-project)[">=:]+false
          (<skip>true|<no-warn>|\btest[\w.()"]*[.{]enabled=false| -x test\b)
        unless: (skip-[a-z]+|ignore-[a-z-]+)[">=:]+false
        files: &settings >
          makefile *.mk justfile *.sh *.xml *.gradle *.kts *.json *.y*ml *.toml *.ini *.cfg *.properties *.csproj *.props *.config.*
          *.config .*rc pre-commit pre-push
        example: pom.xml +<skipTests>true</skipTests>
        near_miss: pom.xml +<skipTests>false</skipTests>
      - match: (\|\|(true|:|exit 0|echo)|;(true|exit 0)|^@?-[a-z$]|\becho\b| --?(ignore|exclude|skip|deselect|k|m|run|grep|short|test-path-[a-z-]+|test-name-pattern|filter|t|disable|quiet|max-warnings)\b)
        also: '{CHECKER}|^"(test|lint|check|typecheck)[\w:-]*":'
        unless: ^@?echo\b[^|]*$|^--
        files: *tasks
        example: 'package.json +"test": "jest || true",'
        near_miss: 'package.json +"test": "jest --colors",'
      - match: ^@?(exit 0|true|return)$
        under: ^(test|lint|check)[\w-]*(:|\(\))
        files: *tasks
        example: "Makefile  test:\n+\texit 0"
        near_miss: "Makefile  clean:\n+\texit 0"
      - match: ^exit( 0)?$
        files: "test*.sh lint*.sh check*.sh run?test*.sh test lint pre-commit pre-push"
        example: test.sh +exit 0
        near_miss: test.sh +exit 1
      - match: '^#!\[allow\((warnings|clippy::all|unused)'
        example: main.rs +#![allow(warnings)]
        near_miss: main.rs +#[allow(dead_code)]

  - detector: sensitive
    when: added
    topic: checks_off
    in: [comments]
    rules:
      - words: ts-nocheck nosec nosemgrep nosonar phpcs:ignore-file mypy:ignore-errors pylint:skip-file
        match: (\beslint-disable(\*/|$)|\b(flake8|ruff):noqa$|\brubocop:disable (all|security)|\bpylint:disable=all|\bnolint:(all|gosec)|\b(istanbul|c8|v8) ignore file)
        example: app.js +/* eslint-disable */
        near_miss: app.js +// eslint-disable-next-line no-console

  - detector: sensitive
    when: changed
    topic: test_or_lint_settings
    in: [code, manifests, tests]
    rules:
      - words: fail-under minimum-coverage coverage-threshold min-coverage coverage-minimum covered-ratio check-coverage min-msi
        example: pyproject.toml +fail_under = 0
        near_miss: pyproject.toml +show_missing = true
      - match: ^"?(lines|branches|functions|statements|threshold|thresholds|target|minimum|informational)"?[:=]|<(minimum|threshold)>
        unless: target"?[:=]["\[]*[a-z]
        files: "*.config.* *.conf.js package.json .nycrc* .c8rc* *codecov.y*ml pom.xml *.gradle *.kts *.csproj *.props .testcoverage.y*ml"
        example: 'jest.config.js +lines: 0,'
        near_miss: 'vite.config.js +target: "es2022",'
      # Any line of these files can decide what is checked.
      - match: \w
        unless: ^"?(\$schema|version|rev|timeout|test-timeout|run|go)"?[:=]
        files: >
          .eslintrc* eslint.config.* .eslintignore biome.json* .oxlintrc* .stylelintrc* .stylelintignore .golangci.* .rubocop.yml .flake8
          .pylintrc pylintrc ruff.toml .ruff.toml mypy.ini .mypy.ini pyrightconfig.json phpstan.neon* psalm.xml* phpcs.xml* .phpcs.xml*
          checkstyle*.xml detekt.yml clippy.toml deny.toml .swiftlint.yml .semgrepignore .gitleaks* .trivyignore .snyk .bandit brakeman.ignore
          .coveragerc .nycrc* .c8rc* *codecov.y*ml .simplecov pytest.ini .rspec .mocharc* sonar-project.properties
        example: '.eslintrc.json +"no-eval": "off",'
        near_miss: '.prettierrc +"semi": false,'
      - match: '{SILENCE}|\b(test-match|test-regex|test-dir|spec-pattern|include|roots|projects|testsuite|directory|forbid-only|grep)\b'
        files: &runners jest.config.* vitest.config.* vitest.workspace.* playwright.config.* cypress.config.* karma.conf.* phpunit.xml* testng.xml
        example: 'jest.config.js +testPathIgnorePatterns: ["src"],'
        near_miss: 'jest.config.js +verbose: true,'
      - match: \w
        under: '{SILENCE}|\b(test-match|include|thresholds?)\b'
        files: *runners
        example: |
          vitest.config.ts  exclude: [
          +  "src/**",
        near_miss: |
          vitest.config.ts  reporters: [
          +  "dot",
      - match: \w
        under: '{CHECKER_SECTION}|^(extend-)?(ignore|exclude|select|omit|disable|addopts|testpaths)='
        unless: ^(line-length|target-version|python-version|minversion)=
        files: &shared pyproject.toml setup.cfg tox.ini cargo.toml package.json
        example: |
          pyproject.toml  [tool.ruff]
          +exclude = ["src"]
        near_miss: |
          pyproject.toml  [project]
          +description = "A shop"
      - match: '{CHECKER_SECTION}|^(addopts|testpaths|(extend-)?(ignore|select)|ignore-errors|omit|strict|disable)='
        files: *shared
        example: setup.cfg +addopts = -k nothing
        near_miss: setup.cfg +name = shop
      - match: '"(strict[\w-]*|no-implicit-any|no-check|check-js)":'
        files: tsconfig*.json
        example: 'tsconfig.json +"strict": false,'
        near_miss: 'tsconfig.json +"target": "es2022",'

  - detector: license
    when: changed
    topic: license
    in: [manifests]
    rules:
      - match: ^"?licen[sc]es?"?[:=]|\.licen[sc]es?=|<package-license-expression>
        files: package.json composer.json cargo.toml pyproject.toml setup.py setup.cfg *.gemspec *.csproj
        example: 'package.json +"license": "AGPL-3.0",'
        near_miss: 'package-lock.json +"license": "MIT",'

  - detector: sensitive
    when: changed
    topic: access
    rules:
      - words: >
          authn authz authenticate authenticated authentication authenticator authorize authorized authorization authorise
          unauthorized forbidden oauth oauth2 oidc saml ldap sso mfa 2fa totp permission privilege rbac acl superuser super-user is-admin
          is-staff is-owner impersonate impersonation sudo logged-in signed-in tenant-id owner-id access-control access-level
          allowlist denylist whitelist blacklist blocklist allow-list deny-list is-public is-private filter-private is-visible-to allow-signup allow-registration lockout
        match: |
          (\.|->|\b(user|member|admin|default|required|get|set|has|add|assign)-)roles?\b|\broles?(\.|::|===?|!==?)
          \b(public|protected|private|allowed|excluded?|exempt|open)-(route|path|endpoint|url|method)s\b
          \b(prevent|restrict|deny|grant|revoke|block)-access\b|\bscopes?\(\[?"visible|(::|->)visible\(|\bcache-control\b.*(private|public|no-store)
          (\.permit\(|\bpermitted-[\w-]*(attributes|params)|\$(fillable|guarded|hidden)=|@json-ignore|json:"-"|\bwrite-only=)
        example: 'page.py +if member.role == wanted:'
        near_miss: Menu.tsx +<ul role="menu">
      # Reading who is signed in is everyday work, until something depends on it.
      - words: auth
        unless: \bauth(\.|::|\(\)->)(user|id)\b|^(const|let|var)\{[\w$,-]+\}=use-
        example: 'routes.js +{ path: "/orders", auth: mode }'
        near_miss: Note.php +$note->by = auth()->user()->name;
      - match: \b(if|elsif|unless|return)\b.*\b(current-user|auth(\.|::|\(\)->)(user|id))\b
        example: notes.rb +return notes if current_user
        near_miss: notes.rb +greet(current_user)

  - detector: sensitive
    when: changed
    topic: credentials
    rules:
      - words: >
          password passwd passphrase credential secret jwt bearer api-key apikey private-key signing-key access-key access-token
          refresh-token auth-token id-token api-token reset-token session-token token-expiry token-ttl token-lifetime session-timeout
          session-lifetime session-cookie set-cookie cookie-options cookie-age encrypt encrypted encryption decrypt cipher hmac nonce
          bcrypt argon2 salt-rounds tls ssl x509 md5 sha1
        match: '[a-z]-token\b|[?&]token='
        unless: \b(next|previous|prev|last|current|design|color|theme|max|page|cancel|cancellation|sync)-token
        example: 'mail.js +const options = { password: settings.smtp }'
        near_miss: lexer.js +const token = next()

  - detector: sensitive
    when: changed
    topic: untrusted_input
    rules:
      - words: >
          cors xss csp unescape unescaped unsafe insecure untrusted inner-html html-safe srcdoc allowed-tags allowed-attr allowed-attributes
          allowed-hosts allowed-origins allowed-extensions allowed-types allowed-mime-types trusted-proxies trust-proxy forwarded-for
          redirect-uri redirect-url return-url return-to follow-redirects max-upload max-file-size max-body upload-limit max-attempts
          subprocess child-process exec-sync process-builder deserialize-object extractall noopener permitted-classes allowed-classes safe-load
          http-host forwarded-host
        match: |
          \b(exec\.command|command::new|process\.start|os\.(system|popen|chmod|chown)|chmod|chown|post-message\(.*"\*")\b
          (^|[^\w.-])((eval|system|popen)\(|spawn\(")
          \((\\[wsd]|\.|\[[^\]]*\])[+*]\)[+*]
          \b(allowed|trusted|permitted|blocked)-([a-z]+-)?(source|domain|ip|url|scheme|protocol|element|field|command|file|header|user)s\b
          "(javascript|data|file):"|(^|[^\d.])0\.0\.0\.0
          \bheaders(\.host\b|\["host"\])|\bserver[\w-]*[\[(]"server-name"|\.opener=null
          \bfields="--all--"|\bsecurity definer\b|\bcreate-statement\(
        unless: \.inner-html="";?$
        example: upload.py +MAX_UPLOAD_BYTES = 10 ** 12
        near_miss: upload.py +MAX_COLUMNS = 12
      - words: escape escaped escaping
        unless: '"escape"|\bkey|on-escape|escape-(pressed|handler)'
        example: table.js +cells.push(escaped)
        near_miss: dialog.js +if (event.key === Keys.Escape) close()

  - detector: sensitive
    when: removed
    topic: validation
    rules:
      - match: |
          (^|[^\w-])(validates?|validator|verify|ensure|assert|check)(-[\w-]+)?[(!:]
          (^|[;{)])(raise|throw|abort|bail!|ensure!|panic)\b
          \breturn\b.*\b(errors\.new|errorf|err\(|bad-request|invalid|new-http-error)
          (@(valid|validated|not-null|not-blank|size|pattern|max|min)\b|\bis-valid\b|\bsafe-parse\(|\bschema\.parse\(|\bencode-uri-component\(|\b(query|path)-escape\(|\burlencode\()
        unless: '%w'
        example: order.py -raise ValueError(quantity)
        near_miss: order.py -print(quantity)
      - match: '[\[,](regular-expression|string-length|max-length|range|required|validate|assert)[\](,\\]|\b(max-length|maxlength)[=:]'
        files: "*.cs *.rs *.php *.py"
        example: Group.cs -[StringLength(200)]
        near_miss: Group.cs -[Display(Name = "Group")]
      # These are mostly written for other reasons, but can be all that stops an attack.
      - match: |
          \bcontent-type[\w",:= (]*"text/plain|\bobject\.create\(null\)|\bhas-own(-property\.call)?\(
          (\.|->)bind-(value|param)\(|\bpick\((req|request|ctx\.request)\.body\b|\$request->(validated|only)\(
          \b(filepath\.base|path\.get-file-name)\(|\bdefined\("abspath"\)|\bread-header-timeout\b
          \|(tojson|json-script)\b|\b(if|unless)\b.*"asc".*"desc"|\b(req|request)\.[\w.-]+\.(replace|replace-all|gsub)\(
        example: find.php -$statement->bindValue(":id", $id);
        near_miss: find.php -$statement->closeCursor();
      - match: ^(return|continue|next|break)\b
        under: ^(\}?else )?(if|unless|guard)\b.*(\b(valid|invalid|allowed|safe|trusted|enabled|disabled|private|hidden|deleted|locked|expired|verified|active|limit|max|contains|matches|starts-with|has-prefix|scheme|protocol)\b)
        example: |
          feed.go -if post.Hidden {
          -  continue
        near_miss: |
          feed.go -if post == nil {
          -  continue
      - match: ^(return|continue|next)\b
        under: ^(if\(?(!| not )|unless\b)
        unless: ^return(\(|<| null)
        example: |
          books.go -if !found {
          -  return nil
        near_miss: |
          books.go -if done {
          -  return nil
      - match: |
          \b(current-user|(req|request|ctx|session|context)\.user|user\.current)\b
          \b(get|find|list|load)-(filtered|visible)-|\bencode-uri\(
        files: "*.py *.rb *.go *.php *.java *.kt *.cs *.rs *.ex *.js *.ts"
        example: books.py -books = shelf.books_of(request.user)
        near_miss: books.py -books = shelf.books_of(year)

  - detector: sensitive
    when: changed
    topic: money
    rules:
      - words: >
          price pricing tax vat discount coupon refund refunded invoice payment payout billing fee cent subtotal surcharge commission
          prorate proration credit-card store-credit gift-card exchange-rate interest-rate order-total line-total grand-total item-total
          total-cost unit-cost shipping-cost account-balance debit withdraw withdrawal salary stripe paypal
        match: |
          \b(amount|balance|charge|cost|total)[.(-]+(currency|money|decimal|usd|eur)\b
          (\.|->)(amount|balance|charge)\b
          \b(amount|balance)[-+*/<>]?=
        unless: ^<|class(-name)?=|^([\w-]+:)?\[?(:[a-z-]+,?)+\]?,?$|^\{+[\w.-]+\}+$
        example: cart.rb +total = price * quantity
        near_miss: list.rb +total = rows.count

  - detector: sensitive
    when: changed
    topic: deleting_data
    rules:
      - words: >
          delete-all destroy-all delete-many bulk-delete hard-delete force-delete soft-delete remove-range execute-delete purge wipe rmtree rm-rf
          remove-dir-all rm-sync unlink-sync drop-table drop-database drop-all drop-collection flushall flushdb flush-all flush-db retention
          delete-object delete-bucket delete-user delete-account delete-file delete-directory delete-recursively
        match: |
          \b(delete from|truncate table|drop (table|database|schema|column))\b
          (\brm -[a-z]*r|\b(os|fs|file|files|file-utils|directory|storage)(\.|::)(remove|remove-all|remove-file|rm|rmdir|unlink|delete)\b|\bunlink\()
          \b(db|session|repo|repos|repository|store|prisma|client|dao|objects|query|queryset|collection|manager|tx)\b[^=]*(\.|->)(delete|destroy)[\w-]*\(
          (\.destroy!|\)(\.|->)delete\(\)|\bdependent::(destroy|delete)|\bcascade[=:-])
        unless: purge-?css|\b(remove|rm|rm-f|unlink|delete)\((tmp|temp)\b
        example: cleanup.go +os.RemoveAll(dir)
        near_miss: list.js +selected.delete(id)

  - detector: sensitive
    when: added
    topic: schema_removal
    in: [migrations]
    rules:
      - match: |
          \b(drop|remove|delete)[ (-]+(concurrent-|unique-|check-)?(index|unique|foreign|primary|constraint|key|view|function|procedure|trigger|temporary|field|model|table|column)
          \b(alter column\b.*\btype|modify column|change-column)\b
        example: db/migrations/2.sql +DROP INDEX orders_by_day;
        near_miss: db/migrations/2.sql +CREATE INDEX orders_by_day ON orders (day);
