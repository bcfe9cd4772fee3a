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
#   not_names, not_dirs, not_words    none of these is there

source:
  - names: &source >
      *.go *.py *.rb *.rake *.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro *.java *.kt *.kts
      *.scala *.groovy *.clj *.cs *.fs *.vb *.php *.rs *.c *.cc *.cpp *.cxx *.h *.hpp *.m *.mm *.swift *.dart *.ex
      *.exs *.erl *.hs *.lua *.pl *.pm *.r *.jl *.zig *.nim *.cr *.coffee *.html *.htm *.erb *.ejs *.hbs *.twig
      *.jsp *.cshtml *.razor *.tmpl *.gohtml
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
sample:
  - top: doc docs documentation example examples sample samples
  - dirs: examples
  - names: "*.stories.* *.story.*"

docs:
  - names: readme.* changelog.* contributing.*
    not_names: *source
    words: md markdown rst adoc txt rdoc
  # Text in these directories is read by the program, not by people.
  - names: "*.md *.markdown *.rst *.adoc *.asciidoc *.rdoc *.textile"
    not_dirs: >
      prompt prompts templates views emails mailers testdata fixtures __fixtures__ __snapshots__ golden
  - names: "*.md *.markdown *.rst *.adoc *.asciidoc"
    top: doc docs documentation guides .github
  - names: "*.txt *.mdx *.org *.tex *.puml *.plantuml *.mmd *.drawio *.excalidraw"
    dirs: &docdirs doc docs documentation guide guides manual handbook wiki adr rfcs
    not_names: robots.txt security.txt cmakelists.txt
  - {names: *image, dirs: *docdirs, not_dirs: src/main}
  - {names: *image, top: .github screenshots}
  - names: >
      readme license licence copying notice authors contributors changelog changes history news thanks patents
      license-mit license-apache unlicense license.txt licence.txt copying.txt notice.txt authors.txt changes.txt
      contributors.txt history.txt news.txt
    not_dirs: bin script scripts
  - {names: "*.1 *.5 *.7 *.8", dirs: man}

# Named so that a test runner picks it up. Such a name outside a test directory
# counts only where the language keeps tests beside the code.
test_name:
  - names: >
      *_test.* *_tests.* *_spec.* test_* *.test.* *.spec.* *.cy.* *test.java *tests.java *test.kt *test.php
      *tests.cs *test.cs *tests.swift *spec.scala *.feature *.bats *.t
test:
  - names: "*_test.go *.bats *.tftest.hcl *.snap"
  - names: "*.test.* *.spec.* *.cy.* *.e2e.* *.e2e-spec.* *.test-d.*"
    words: js jsx mjs cjs ts tsx mts cts
    not_names: "*.config.* *.json *.yml *.yaml .env*"
    not_dirs: migrations migrate versions pages/api
  - names: test_*.py *_test.py tests.py conftest.py *_test.cc *_test.cpp *_unittest.cc *_test.dart *_test.exs
    not_words: abtest splittest labtest speedtest
    not_dirs: migrations versions commands
  - dirs: >
      test tests __tests__ __test__ __mocks__ __snapshots__ __fixtures__ testdata test-data test_data e2e cypress
      testsuite unittest unittests androidtest commontest jvmtest integrationtest testfixtures *.test *.tests
      *.unittests *.integrationtests unit-test unit-tests unit_test unit_tests integration-test integration-tests
      integration_test integration_tests e2e-test e2e-tests e2e_tests
      functional-tests functional_tests acceptance-tests acceptance_tests smoke-tests
    not_dirs: src/main pages/api app/api app/controllers app/models
    not_names: route.ts route.js page.tsx page.jsx +page.svelte +page.server.ts +server.ts
  - {dirs: "*tests", names: "*tests.swift *test.swift *tests.m *tests.cs"}
  - {dirs: spec specs, names: "*_spec.* *spec.js *spec.ts *_helper.rb"}
  - dirs: >
      spec/support spec/fixtures spec/factories spec/shared_examples spec/cassettes features/step_definitions
      features/support
  - {names: "*.feature"}
  - {top: t, names: "*.t"}
fixture:
  - dirs: testdata test-data test_data fixtures __fixtures__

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
    names: "*.sql *.rb *.py *.js *.cjs *.mjs *.ts *.php *.go *.java *.kt *.cs *.exs *.rs *.xml *.yml *.yaml *.json"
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
      casbin passport bcrypt argon2 encryption
  - {words: security crypto secret, names: *source}
  - {dirs: app/policies app/abilities}
  - names: ability.rb *.guard.ts *.rego firestore.rules storage.rules authorized_keys sudoers
# Holds keys, whatever directory it is in.
key_store:
  - names: "*.p12 *.pfx *.jks *.keystore *.pem master.key id_rsa id_ed25519"
payments:
  - words: >
      payment billing invoice invoicing checkout refund payout chargeback paywall creditcard debitcard storecredit
      giftcard reimbursement dunning payroll bankaccount stripe paypal braintree adyen klarna razorpay mollie
      chargebee recurly revenuecat lemonsqueezy alipay wechatpay applepay googlepay inapppurchase storekit
    not_words: git
  - {dirs: pay charges wallet wallets}
  - {words: charge, names: *source, not_words: battery}
  - {words: subscription, also: plan price tier renewal cancel upgrade trial}
personal_data:
  - words: >
      pii gdpr ccpa hipaa dsar privacy consent kyc ssn personaldata personalinfo personalinformation userdata
      customerdata anonymize anonymise anonymizer anonymization pseudonymize erasure dataretention datasubject
      userexport exportuser customerexport accountdeletion deleteaccount userdeletion medicalrecord healthrecord

ci:
  - dirs: >
      .github/workflows .github/actions .github/scripts .github/rulesets .gitea/workflows .forgejo/workflows .circleci
      .buildkite .gitlab/ci .gitlab-ci .woodpecker .tekton .teamcity .semaphore .azure-pipelines .azuredevops
      .pipelines .jenkins .harness .cloudbuild .ci
  - {top: ci cicd ci-cd jenkins}
  - names: >
      *.gitlab-ci.yml .travis.yml jenkinsfile* *.jenkinsfile azure-pipelines*.yml azure-pipelines*.yaml
      bitbucket-pipelines.yml appveyor.yml .appveyor.yml .drone.yml .drone.star .woodpecker.yml .cirrus.yml
      *cloudbuild*.yaml *cloudbuild*.yml *cloudbuild.json buildspec*.yml buildspec*.yaml codemagic.yaml bitrise.yml
      action.yml action.yaml .goreleaser.* goreleaser.yml goreleaser.yaml .releaserc* release.config.*
      release-please-config.json .mergify.yml mergify.yml .kodiak.toml bors.toml .prow.yaml .zuul.yaml
  - {top: .github, names: settings.yml}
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
      supervisord.conf ecosystem.config.js *.service *.timer crontab .env
    not_names: "*.go *.py *.rb *.rs *.java *.tsx dockerfile.ts dockerfile.js"
  - top: >
      deploy deploys deployment deployments .deploy* infra infrastructure terraform k8s .k8s kubernetes helm
      kustomize ansible pulumi cdk cloudformation gitops ops devops docker .docker podman .ebextensions .platform
      .kamal *-manifests
  - dirs: config/deploy config/credentials
  - {words: &deploywords deploy deployment infra terraform kubernetes kube helm kustomize ansible playbook istio
      argocd cloudformation gitops nginx systemd docker podman ingress, names: *config,
      not_dirs: &text locale locales i18n lang translations testdata fixtures}
  - {dirs: k8s k8s-* *-k8s charts chart manifests overlays, names: "*.yml *.yaml *.tpl", not_dirs: *text}
  - {words: *deploywords, names: *script}
  - {words: release releasing publish rollout rollback provision prod production, names: *script}
  - {words: deploy release publish, dirs: bin script scripts hack tools}
  - {words: prod production staging, names: *config, not_dirs: *text}
  - {words: prod production staging, also: config configuration setting environment env conf}
  - {dirs: config, names: deploy.rb database.yml secrets.yml credentials.yml.enc puma.rb}

agent_rules:
  - names: agents.md agent.md claude.md gemini.md qwen.md warp.md
    not_dirs: *docdirs
  - names: >
      agents.*.md claude.local.md skill.md copilot-instructions.md *.instructions.md *.prompt.md *.chatmode.md
      *.agent.md *.mdc .cursorrules .cursorignore .windsurfrules .clinerules .roorules .roomodes .goosehints
      .aider* .aiexclude .mcp.json mcp.json mcp_config.json mcp-config.json mcp_settings.json
      claude_desktop_config.json .claude.json opencode.json opencode.jsonc
  - dirs: >
      .claude .claude-plugin .codex .cursor .gemini .windsurf .clinerules .roo .kiro .junie .amazonq .continue
      .agents .agent .opencode .openhands .devin .augment .github/instructions .github/prompts .github/agents
      .github/chatmodes .github/skills .github/hooks .github/copilot
