# What a path says about a file, by the conventions of many ecosystems.
#
# A file is of a kind when any clause of that kind holds. A clause holds when
# each of its keys does. Values are lists separated by white space, in lower case.
#
#   names    the file's name is one of these; * stands for any text
#   dirs     one of its directories is (a/b names two in a row)
#   top      its first directory is
#   words    its path has one of these words. Plurals count, and so do two words
#            in a row: signin finds sign_in and SignIn
#   also     as words, for a second word
#   not_names, not_dirs, not_top, not_words    none of these is there
#   not_under    none of these directories is above the one that dirs found

source:
  - names: &source >
      *.go *.py *.rb *.rake *.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro *.java *.kt *.kts
      *.scala *.groovy *.clj *.cs *.fs *.vb *.php *.rs *.c *.cc *.cpp *.cxx *.h *.hpp *.m *.mm *.swift *.dart *.ex
      *.exs *.erl *.hs *.lua *.pl *.pm *.r *.jl *.zig *.nim *.cr *.coffee *.html *.htm *.erb *.ejs *.hbs *.twig
      *.jsp *.cshtml *.razor *.tmpl *.gohtml *.heex *.eex *.haml *.slim *.liquid *.pug *.njk *.jinja *.jinja2 *.phtml
script:
  - names: &script >
      *.sh *.bash *.zsh *.ksh *.fish *.ps1 *.psm1 *.bat *.cmd *.mk makefile gnumakefile justfile
  - {dirs: bin script scripts hack hooks .husky, not_names: "*.*"}
config:
  - names: &config >
      *.yml *.yaml *.json *.json5 *.jsonc *.jsonnet *.toml *.ini *.cfg *.conf *.config *.properties *.xml *.env
      .env .env.* *.hcl *.tpl *.j2
image:
  - names: &image "*.png *.jpg *.jpeg *.gif *.svg *.webp *.avif *.ico *.bmp"
media:
  - names: *image
  - names: "*.woff *.woff2 *.ttf *.otf *.eot *.mp3 *.mp4 *.mov *.webm *.wav *.ogg *.pdf"
# Holds commands among other things.
tasks:
  - names: package.json composer.json pyproject.toml tox.ini taskfile.yml taskfile.yaml mise.toml rakefile
# In a format of configuration, but only describes or translates.
reference:
  - dirs: locale locales i18n lang translations data content .github .vscode .devcontainer
  - words: openapi swagger schema lock example sample mkdocs
  - names: .*.yml .*.yaml .*.json .*.toml
sample:
  - top: doc docs documentation example examples sample samples
  - dirs: examples
  - names: "*.stories.* *.story.*"

# Only shows something: a sensitive word in its path is a caption.
presentation:
  - names: *image
  - names: "*.css *.scss *.sass *.less *.po *.pot *.xlf *.xliff *.arb *.strings *.xcstrings *.stories.*"
  - dirs: locale locales _locales i18n l10n lang langs languages localization localisation translation translations messages
    names: "*.json *.yml *.yaml *.toml *.ini *.xml *.properties *.ftl"
  - names: "*.resx messages.properties messages_*.properties strings.xml *.stringsdict"
  - {dirs: resources/lang, names: "*.php"}
  - {top: lang, names: "*.php"}

# Source, scripts, configuration, manifests and agent rules are never docs.
docs:
  - {names: readme.* changelog.* contributing.*, words: md mdx markdown rst adoc txt rdoc}
  # Text in these places is read or served by a program.
  - names: &prose "*.md *.markdown *.rst *.adoc *.asciidoc *.rdoc *.textile"
    not_names: "*prompt.md *prompts.md prompt*.md page.md +page.md"
    not_top: .*
    not_dirs: >
      prompt prompts templates views emails mailers testdata fixtures __fixtures__ __snapshots__ golden
      public static assets resources src/pages agents skills personas
  - {names: *prose, top: doc docs documentation guides .github .gitlab .changeset .changes}
  - names: "*.md *.rst *.adoc *.txt *.mdx *.org *.tex *.pod *.puml *.plantuml *.mmd *.drawio *.excalidraw"
    dirs: &docdirs doc docs documentation guide guides manual handbook wiki adr rfcs
    not_under: &shipped src/main resources assets components templates views prompts testdata fixtures
    not_names: robots.txt security.txt cmakelists.txt
  - {names: *image, dirs: *docdirs, not_under: *shipped}
  - {names: *image, top: .github screenshots}
  - names: >
      readme license licence copying notice authors contributors changelog changes history news thanks patents
      license-mit license-apache unlicense license.txt licence.txt copying.txt notice.txt authors.txt changes.txt
      contributors.txt history.txt news.txt copying.lesser license.mit license.apache citation.cff
    not_dirs: testdata fixtures
  - {top: licenses, names: "*.txt"}
  - {dirs: changelog.d newsfragments, names: "*.txt *.bugfix *.feature *.doc *.misc *.removal"}
  - {names: "*.1 *.3 *.5 *.7 *.8", dirs: man}

# Named so that a test runner picks it up. Such a name outside a test directory
# counts only where the language keeps tests beside the code.
test_name:
  - names: &testnames >
      *_test.* *_tests.* *_spec.* test_* *.test.* *.spec.* *.cy.* *test.java *tests.java *test.kt *test.php
      *tests.cs *test.cs *tests.swift *spec.scala *.feature *.bats *.t
test:
  - names: "*_test.go *.bats *.tftest.hcl *.snap"
  - names: "*.test.* *.spec.* *.cy.* *.e2e.* *.e2e-spec.* *.int-spec.ts *.integration-spec.ts *.test-d.*"
    words: js jsx mjs cjs ts tsx mts cts
    not_names: "*.config.* *.json *.yml *.yaml .env*"
    not_dirs: migrations migrate versions pages/api
  - names: >
      test_*.py *_test.py tests.py conftest.py *_test.cc *_test.cpp *_unittest.cc *_test.dart *_test.exs tests.rs
      *_tests.rs
    not_words: abtest splittest labtest speedtest
    not_dirs: migrations versions commands routers routes views models endpoints app/api dags
  - dirs: >
      __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test-data test_data cypress testsuite
      unittest unittests testfixtures *.test *.tests *.unittest *.unittests *.integrationtests *.functionaltests
      *.specs src/androidtest src/commontest src/jvmtest src/iostest src/sharedtest src/androidunittest
      src/integrationtest src/testdebug unit-test unit-tests unit_test unit_tests integration-test integration-tests
      integration_test integration_tests e2e-test e2e-tests e2e_tests test_driver
      functional-tests functional_tests acceptance-tests acceptance_tests smoke-tests
    not_under: src/main pages/api app/api
  # These are also what an application calls its own pages and commands.
  - dirs: test tests e2e
    not_under: >
      src/main src/app app/api app/http app/services app/javascript app/jobs app/models pages routes views
      controllers components cmd commands supabase/functions
    not_names: route.ts route.js page.tsx page.jsx page.js layout.tsx layout.jsx +*
  - {dirs: test tests e2e, names: *testnames, not_under: src/main pages/api app/controllers app/models}
  - {dirs: "*tests", names: "*tests.swift *test.swift *tests.m *tests.cs"}
  - {dirs: spec specs, names: "*_spec.* *spec.js *spec.ts *_helper.rb"}
  - dirs: >
      spec/support spec/fixtures spec/factories spec/shared_examples spec/shared_contexts spec/cassettes
      spec/vcr_cassettes features/step_definitions features/support
  - {names: "*.feature"}
  - {top: t, names: "*.t"}
# Says which tests run and how they are built, so that an added line can switch them off.
test_setup:
  - names: >
      pytest.ini tox.ini phpunit.xml phpunit.xml.dist testng.xml .rspec .mocharc.* karma.conf.js
      wdio.conf.js wdio.conf.ts *.config.js *.config.cjs *.config.mjs *.config.ts *.config.mts jest-e2e.json
      makefile *.mk cmakelists.txt *.cmake meson.build build.bazel *.props *.targets *.runsettings *.xctestplan
      .gitattributes
    not_dirs: &fixtures testdata test-data test_data fixtures __fixtures__
fixture:
  - dirs: *fixtures

dependencies:
  - names: >
      package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock
      bun.lockb deno.lock deno.json bower.json .npmrc .yarnrc .yarnrc.yml go.mod go.sum go.work go.work.sum
      *requirements*.txt requirements*.in constraints*.txt pipfile pipfile.lock poetry.lock uv.lock pdm.lock
      pyproject.toml setup.py setup.cfg environment.yml conda-lock.yml gemfile gemfile.lock *.gemspec *.gemfile
      cargo.toml cargo.lock composer.json composer.lock pom.xml build.gradle build.gradle.kts settings.gradle
      settings.gradle.kts gradle.lockfile *.versions.toml gradle-wrapper.properties build.sbt plugins.sbt
      *.csproj *.fsproj *.vbproj packages.config packages.lock.json directory.packages.props nuget.config
      paket.dependencies paket.lock package.swift package.resolved podfile podfile.lock *.podspec cartfile
      cartfile.resolved pubspec.yaml pubspec.lock mix.exs mix.lock rebar.config rebar.lock *.cabal stack.yaml
      deps.edn project.clj conanfile.txt conanfile.py vcpkg.json module.bazel flake.lock renv.lock cpanfile
      .gitmodules
  - {dirs: requirements, names: "*.txt *.in"}
  - {dirs: vendor, names: modules.txt}

migration:
  - dirs: migration migrations migrate db_migrations alembic flyway liquibase drizzle db/changelog db/data evolutions
    names: "*.sql *.rb *.py *.js *.cjs *.mjs *.ts *.php *.go *.java *.kt *.cs *.exs *.rs *.xml *.yml *.yaml *.json
      *.swift *.scala *.groovy *.dart"
  - {names: migrations.*, dirs: db database}
  - {dirs: db/post_migrate, names: "*.rb"}
  - {dirs: versions, words: alembic migration db, names: "*.py"}
  - {words: changelog changeset, also: db database liquibase resources, names: "*.xml *.yml *.yaml *.json *.sql"}
  - names: v*__*.sql r__*.sql u*__*.sql *.up.sql *.down.sql *.migration.ts *.migration.js changelog*.xml
sql:
  - names: "*.sql *.ddl *.psql *.pgsql *.cql"
# Runs only on a rollback.
undo:
  - {names: "*.down.sql down.sql *.undo.sql *.rollback.sql", not_names: v*__* r__*}
  - names: u0*__*.sql u1*__*.sql u2*__*.sql u3*__*.sql u4*__*.sql u5*__*.sql u6*__*.sql u7*__*.sql u8*__*.sql u9*__*.sql
# What a migration's name announces.
removal:
  - {words: drop remove truncate purge, not_words: nullable notnull default}
# An application's own statements, where an UPDATE or DELETE is everyday work.
queries:
  - {names: "*.sql", words: query}
# Describes the whole schema, so that a removed line drops something.
schema_model:
  - names: "*.prisma"
  - {dirs: db, names: "*schema.rb"}

auth:
  - words: >
      auth authn authz authentication authenticate authenticated authenticator authorization authorisation
      authorize authorise authorized authorizer unauthorized oauth oidc openid saml sso ldap kerberos scim jwt jwks
      login logout logon signin signout signup password passwd htpasswd passkey webauthn mfa 2fa twofactor totp otp
      rbac abac acl permission credential csrf xsrf iam idp identityprovider accesscontrol impersonate
      impersonation accesstoken refreshtoken apitoken bearertoken sessiontoken resettoken tokenstore apikey accesskey
      usersession sessioncookie sessionstore sessioncontroller sessionscontroller sessionmiddleware userrole
      rolebinding magiclink auth0 nextauth omniauth keycloak okta cognito devise doorkeeper cancan cancancan pundit
      casbin bcrypt argon2 encryption twofa pkce userauth basicauth reauthenticate reauthentication
      unauthenticated identityserver identitytoken idtoken tokenvalidator
      verifytoken validatetoken sessionguard sessiontimeout roleservice
      rolecontroller rolescontroller registercontroller registrationscontroller emailverification verifyemail
      emailconfirmation confirmemail rackattack
  - words: >
      security secret encrypt decrypt encryptor hmac keychain keyring biometric captcha recaptcha cors csp
      tls mtls firewall sanctum
    names: *source
  - {words: session token, dirs: middleware middlewares plugs initializers}
  - {names: session.* sessions.* token.* tokens.*, dirs: controllers handlers}
  - {names: role.* roles.*, dirs: models entities model}
  - {dirs: identity.* *.identity app/policies app/abilities, names: *source}
  - {dirs: config, names: session.php hashing.php security.yaml security.yml}
  - names: >
      ability.rb *.guard.ts *.rego *.cedar *.entitlements firestore.rules storage.rules authorized_keys sudoers
      .sops.yaml
# The maybe_ kinds have a word with other meanings too, so the diff must bear it out.
maybe_auth:
  - words: tokenservice tokenprovider tokenmanager tokencontroller tokenscontroller passport
  - {words: crypto clerk guardian, names: *source}
  - {names: role.* roles.*, not_names: *config}
  - {dirs: identity guards policies, names: *source}
maybe_payments:
  - {dirs: charges wallet wallets}
  - {words: charge paddle plaid coinbase, names: *source, not_words: battery}
maybe_deploy:
  - {dirs: charts chart manifests overlays, names: "*.yml *.yaml *.tpl", not_dirs: locale locales i18n lang translations testdata fixtures}
# Protects other code, so that deleting it takes a protection away.
guard:
  - words: sanitize sanitizer sanitise ratelimit ratelimiter ratelimiting throttler ssrf allowlist denylist whitelist blacklist securityheader htmlfilter contentfilter
    names: *source
  - {names: middleware.ts middleware.js rack_attack.rb content_security_policy.rb filter_parameter_logging.rb}
license:
  - names: license license.* license-* licence licence.* licence-* *-license *-license.txt copying copying.* unlicense patents
    not_names: "*.png *.svg *.css *.scss *.tpl"
    not_dirs: vendor node_modules third_party third-party thirdparty testdata fixtures fonts templates
  - {top: licenses, names: "*.txt *.md"}
  - {names: security.md security.rst security.adoc security.txt, not_dirs: doc docs documentation guide guides content vendor node_modules testdata fixtures}
# Words or data, which nothing runs.
text:
  - names: "*.md *.mdx *.markdown *.rst *.adoc *.txt *.csv *.tsv *.map *.log *.ipynb *.mo *.patch *.diff"
# Holds keys, whatever directory it is in.
key_store:
  - names: "*.p12 *.pfx *.jks *.keystore *.pem *.key *.p8 id_rsa id_ed25519"
  - {words: secret, names: "*.enc *.enc.yaml *.enc.yml *.enc.json *.age *.gpg"}
  - {top: secrets .secrets, not_names: *prose}
payments:
  - words: >
      payment billing invoice invoicing refund payout chargeback paywall creditcard debitcard storecredit
      giftcard reimbursement dunning payroll bankaccount stripe paypal braintree adyen klarna razorpay mollie
      chargebee recurly revenuecat lemonsqueezy alipay wechatpay applepay googlepay inapppurchase storekit
      payjp djstripe billable cashier sepa iap
  - {words: checkout, not_words: git branch pr vcs scm}
  - {words: pay purchase withdrawal, names: *source}
  - {dirs: pay}
  - {words: subscription, also: plan price tier renewal cancel upgrade trial paid premium}
personal_data:
  - words: >
      pii gdpr ccpa hipaa dsar privacy consent kyc ssn personaldata personalinfo personalinformation userdata
      customerdata anonymize anonymise anonymizer anonymization pseudonymize erasure dataretention datasubject
      userexport exportuser customerexport accountdeletion deleteaccount userdeletion medicalrecord healthrecord
      anonymized anonymiser anonymisation pseudonymization accountexport deleteuser beforgotten retentionpolicy
      cookiebanner patientrecord

ci:
  - dirs: >
      .github/workflows .github/actions .github/scripts .github/rulesets .gitea/workflows .forgejo/workflows .circleci
      .buildkite .gitlab/ci .gitlab-ci .woodpecker .tekton .teamcity .semaphore .azure-pipelines .azuredevops
      .pipelines .jenkins .harness .cloudbuild .ci .azure/pipelines eng/pipelines build/ci scripts/ci tools/ci
      ci_scripts .dagger .bitrise .github/workflow-templates .github/codeql
  - top: ci cicd ci-cd jenkins
  - {top: .github .gitlab, names: *script}
  - {top: .github .gitlab, names: *source}
  - names: >
      *.gitlab-ci.yml .travis.yml jenkinsfile* *.jenkinsfile azure-pipelines*.yml azure-pipelines*.yaml
      bitbucket-pipelines.yml appveyor.yml .appveyor.yml .drone.yml .drone.star .woodpecker.yml .cirrus.yml
      *cloudbuild*.yaml *cloudbuild*.yml *cloudbuild.json buildspec*.yml buildspec*.yaml codemagic.yaml bitrise.yml
      action.yml action.yaml .goreleaser.* goreleaser.yml goreleaser.yaml .releaserc* release.config.*
      release-please-config.json .mergify.yml mergify.yml .kodiak.toml bors.toml .prow.yaml .zuul.yaml .gitlab-ci.yaml
      .woodpecker.yaml .drone.jsonnet buildkite.yml .buildkite.yml codefresh.yml earthfile
  # Says who may merge, to a tool other than this one.
  - names: owners owners_aliases .policy.yml .bulldozer.yml .asf.yaml
  - {top: .github, names: settings.yml auto-merge.yml}
  - {words: ci cicd, names: *script}

deploy:
  - names: >
      dockerfile dockerfile.* dockerfile-* dockerfile_* *.dockerfile containerfile containerfile.* .dockerignore
      *docker-compose*.yml *docker-compose*.yaml compose.yml compose.yaml compose.*.yml compose.*.yaml *-compose.yml
      *-compose.yaml docker-bake.hcl *entrypoint*.sh *.tf *.tf.json *.tfvars *.tfvars.json .terraform.lock.hcl
      terragrunt.hcl *.pkr.hcl *.nomad *.nomad.hcl *.bicep *.bicepparam pulumi.yaml pulumi.*.yaml cdk.json
      serverless.yml serverless.yaml serverless.ts sst.config.ts samconfig.toml chart.yaml chart.lock values.yaml
      values-*.yaml values.*.yaml helmfile*.yaml kustomization.yaml kustomization.yml skaffold.yaml procfile
      fly.toml fly.*.toml vercel.json netlify.toml render.yaml railway.json railway.toml heroku.yml app.yaml
      wrangler.toml wrangler.json wrangler.jsonc firebase.json amplify.yml appspec.yml nixpacks.toml capfile
      fastfile ansible.cfg nginx.conf nginx*.template *.nginx caddyfile haproxy.cfg httpd.conf .htaccess
      supervisord.conf ecosystem.config.js *.service *.timer *.socket crontab .env *.tofu *.tftpl values.yml tiltfile
      vagrantfile helmrelease.yaml helmrelease.yml root.hcl cloud-init.yaml cloud-init.yml uwsgi.ini web.config
      web.release.config dockerrun.aws.json task-definition.json azuredeploy.json azure.yaml render.yml vapor.yml
      staticwebapp.config.json .platform.app.yaml apphosting.yaml .firebaserc werf.yaml devspace.yaml envoy.yaml
      traefik.yml traefik.yaml traefik.toml docker-entrypoint .buildpacks eas.json appfile matchfile
    not_names: "*.go *.py *.rb *.rs *.java *.tsx *.vue dockerfile.ts dockerfile.js"
    not_dirs: meta-inf
  - names: gunicorn.conf.py envoy.blade.php fabfile.py
  - {names: deploy.*, not_dirs: &code src lib app pkg internal cmd command commands components pages routes views
      docs issue_template}
  - top: >
      deploy deploys deployment deployments .deploy* infra infrastructure terraform k8s .k8s kubernetes helm
      kustomize ansible pulumi cdk cloudformation gitops ops devops docker .docker podman .ebextensions .platform
      .kamal *-manifests iac packer openshift puppet .upsun
    not_words: repository persistence usecase dao
  - {dirs: deploy .deploy terraform k8s helm ansible pulumi cdk cloudformation nginx, not_under: *code}
  - dirs: config/deploy config/credentials packages/infra apps/infra group_vars host_vars flux-system sites-available
  - {dirs: infra infrastructure, words: stack, not_under: *code}
  - {top: roles clusters inventory inventories, names: "*.yml *.yaml *.ini *.j2"}
  - {words: &deploywords deploy deployment infra terraform kubernetes kube helm kustomize ansible playbook istio
      argocd cloudformation gitops nginx systemd docker podman ingress, names: *config,
      not_dirs: &text locale locales i18n lang translations testdata fixtures issue_template openapi}
  - {dirs: k8s k8s-* *-k8s, names: "*.yml *.yaml *.tpl", not_dirs: *text}
  - {top: charts chart manifests overlays, names: "*.yml *.yaml *.tpl", not_dirs: *text}
  - {words: *deploywords, names: *script}
  - {words: release releasing publish rollout rollback provision prod production, names: *script}
  - {words: deploy release publish, dirs: bin script scripts hack tools}
  - {words: prod production prd staging, names: *config, not_dirs: *text}
  - {words: prod production staging, also: config configuration setting environment env conf}
  - {dirs: config, names: deploy.rb database.yml secrets.yml credentials.yml.enc puma.rb runtime.exs releases.exs}

agent_rules:
  - names: agents.md agent.md claude.md gemini.md qwen.md warp.md crush.md replit.md
    not_dirs: *docdirs
  - names: >
      agents.*.md claude.local.md skill.md copilot-instructions.md *.instructions.md *.prompt.md *.chatmode.md
      *.agent.md *.mdc .cursorrules .cursorignore .windsurfrules .clinerules .roorules .roomodes .goosehints
      .aider* .aiexclude .mcp.json mcp.json mcp_config.json mcp-config.json mcp_settings.json
      claude_desktop_config.json .claude.json opencode.json opencode.jsonc .rules .claudeignore .geminiignore
      .coderabbit.yaml
  - dirs: >
      .claude .claude-plugin .codex .cursor .gemini .windsurf .clinerules .roo .kiro .junie .amazonq .continue
      .agents .agent .opencode .openhands .devin .augment .github/instructions .github/prompts .github/agents
      .github/chatmodes .github/skills .github/hooks .github/copilot .kilocode .trae .qwen .factory .goose
      .cline .ai .aiassistant .copilot .specify
  - {top: .*, dirs: rules instructions prompts agents skills commands, names: *prose}
  - {top: .github, names: "*-instructions.md"}
  - {top: plugins, dirs: agents commands skills, names: "*.md", not_names: readme.md}
