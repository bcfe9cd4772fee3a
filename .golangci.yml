version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - gomoddirectives
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
    - zerologlint

  settings:
    # Imports point one way: cmd -> app -> templates -> checks -> policy.
    depguard:
      rules:
        policy:
          files: ["${base-path}/policy/**"]
          deny:
            - pkg: github.com/approval-gate/approval-gate/checks
              desc: checks builds on policy, not the other way
        pure:
          files: ["${base-path}/policy/**", "${base-path}/checks/**"]
          deny:
            - pkg: github.com/approval-gate/approval-gate/templates
              desc: policy and checks return data, and templates words it
        below-app:
          files: ["${base-path}/policy/**", "${base-path}/checks/**", "${base-path}/templates/**"]
          deny:
            - pkg: github.com/approval-gate/approval-gate/app
              desc: only cmd and app may import app
        store:
          files: ["${base-path}/app/server/store/**"]
          deny:
            - pkg: github.com/approval-gate/approval-gate/templates
              desc: the store keeps data, and words nothing
        no-world:
          files: ["${base-path}/policy/**", "${base-path}/checks/**"]
          deny:
            - {pkg: net/http, desc: HTTP belongs in app}
            - {pkg: database/sql, desc: SQL belongs in app}
            - {pkg: github.com/jackc, desc: SQL belongs in app}
            - {pkg: github.com/pressly, desc: SQL belongs in app}
            - {pkg: github.com/riverqueue, desc: jobs belong in app}
            - {pkg: modernc.org, desc: SQL belongs in app}
            - {pkg: github.com/google/go-github, desc: GitHub belongs in app}
            - {pkg: github.com/palantir, desc: GitHub belongs in app}
            - {pkg: github.com/bradleyfalzon, desc: GitHub belongs in app}
            - {pkg: github.com/shurcooL, desc: GitHub belongs in app}
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback # deferred, and fails after every commit
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: policy, checks and templates never read the clock; take the time as an argument
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(policy|checks|templates)/
      # A test's requests and queries end with the test.
      - linters: [noctx]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/approval-gate/approval-gate]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
