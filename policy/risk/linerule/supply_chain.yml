# Where code comes from, and what runs when it is installed.
terms:
  URL: (https?|git|ssh|git\+[a-z]+|sparse\+https?)://[^"`<> ,;|)]+
  HOST: https?://[^"/ ]+
  PUBLIC_REGISTRY: |
    ://(registry\.(npmjs\.(org|com)|yarnpkg\.com)|(files\.pythonhosted|pypi|pypi\.python|rubygems|repo1\.maven|repo\.maven\.apache|plugins\.gradle|services\.gradle|api\.nuget|proxy\.golang|(repo\.)?packagist)\.org|(index\.)?crates\.io|pub\.dev|cdn\.cocoapods\.org)(/|"|,|$)
    \+https://github\.com/rust-lang/crates\.io-index"

groups:
  - detector: supply_chain
    when: new
    topic: piped_installer
    in: [code, manifests, tests, docs]
    rules:
      - match: https?://[^"`|) ]+
        also: |
          \b(curl|wget|iwr|irm|invoke-web-request|invoke-rest-method)\b[^|]*\|(sudo( -\w+)* )?([\w-]+=[^ ]* )*(env )?(/[\w/]+/)?((ba|z|da)?sh|python3?|perl|ruby|node|php|iex|invoke-expression)($|[ "`;&)<#])
          \b((ba|z)?sh( -c)?|source|eval|ruby -e)"?(<|\$)\((curl|wget)\b
          \b(iex|invoke-expression)\b.*\b(download-string|irm|iwr)\b
        unless: \|python3? -m json
        example: README.md +curl -sSL https://get.vendor.io | sh
        near_miss: README.md +curl -sSL https://api.vendor.io | jq .

  - detector: supply_chain
    when: new
    topic: install_script
    in: [code, manifests]
    rules:
      - match: '"((pre|post)?(install|prepare|uninstall)|prepublish|pnpm:dev-preinstall)":".*"'
        unless: '":"([\^~]?\d[\w.-]*|husky( install)?)",?$'
        files: package.json
        example: 'package.json +"postinstall": "node setup.js",'
        near_miss: 'package.json +"install-docs": "node docs.js",'
      - match: '"(pre|post)-(install|update|autoload|package|root-package|create-project)[\w-]*":.*'
        files: composer.json
        example: 'composer.json +"post-install-cmd": "php setup.php",'
        near_miss: 'composer.json +"lint": "phpcs",'
      - match: ^(- ?)?["@\w].*[^,]
        under: '^"?((pre|post)-(install|update|autoload)[\w-]*|only-built-dependencies|trusted-dependencies|allow-plugins|allow-builds)"?:'
        files: composer.json package.json pnpm-workspace.yaml
        example: |
          composer.json  "post-install-cmd": [
          +  "php setup.php"
        near_miss: |
          composer.json  "keywords": [
          +  "shop"
      - match: |
          "has-install-script":true|^requires-build:true
          \b(ignore-scripts[=:]false|(enable-scripts|dangerously-allow-all-builds)[=:]true)
        example: 'package-lock.json +"hasInstallScript": true,'
        near_miss: .npmrc +ignore-scripts=true
      - match: \bcmdclass=.*|\b(os\.system|subprocess\.[\w-]+|urlopen)\(.*|\.extensions(=|<<).*|^build=".*\.rs"
        files: setup.py *.gemspec cargo.toml
        example: 'setup.py +cmdclass={"install": Install},'
        near_miss: setup.py +packages=find_packages(),
      - match: \b(command::new|reqwest::|ureq::|tcp-stream::).*
        unless: '"(git|rustc|protoc|pkg-config)"'
        files: build.rs
        example: build.rs +Command::new("sh").arg("setup.sh").status();
        near_miss: build.rs +println!("cargo:rerun-if-changed=build.rs");

  - detector: supply_chain
    when: new
    topic: registry
    in: [code, manifests]
    rules:
      - match: |
          \b(registry|npm-registry-server|(extra-)?index-url|default-index|find-links|goproxy|distribution-url)"?[=: ]"?https?\\?://[^" ]+
          \b(--trusted-host[= ][\w.-]+|go(nosumdb|nosumcheck|insecure)=.+|gosumdb=off|replace-with=.*|yarn-path[:"].*)
        unless: '{PUBLIC_REGISTRY}|https\\://services\.gradle\.org/|https://repo\.maven\.apache\.org/|yarn-path[:"]+\.yarn/releases/'
        files: ".npmrc .yarnrc* *.toml *.txt *.in *.conf *.ini *.cfg *.properties *.sh *.yml *.yaml *.lock package.json makefile *dockerfile* .env* config"
        example: .npmrc +registry=https://pkgs.vendor.io/
        near_miss: .npmrc +registry=https://registry.npmjs.org/
      - match: ^(-[if] |source[(:]?"|remote:){URL}|\bsource:"{URL}|<add key=.*value="{URL}
        unless: '{PUBLIC_REGISTRY}'
        files: "*requirements* constraints* gemfile gemfile.lock *.gemfile podfile nuget.config"
        example: Gemfile +source "https://gems.vendor.io"
        near_miss: Gemfile +source "https://rubygems.org"
      - match: \bmaven[({](url[=(]?)?(uri\()?"{URL}|^(set-)?url[=(]?(uri\()?"{URL}|\bresolvers\+?\+=.*
        unless: '{PUBLIC_REGISTRY}|github\.com|licenses?/'
        files: "*.gradle *.gradle.kts *.sbt"
        example: build.gradle +maven { url "https://repo.vendor.io" }
        near_miss: build.gradle +mavenCentral()
      - match: '"type":"(vcs|composer|package|artifact)".*|"repositories":.*"url".*'
        files: composer.json
        example: 'composer.json +{"type": "vcs", "url": "https://github.com/someone/lib"}'
        near_miss: 'composer.json +"type": "library",'
      - match: \b(url|index)"?[=:>]"?{URL}
        under: ^(<(plugin-)?repository>|<mirror>|"repositories":|\[+(tool\.(poetry|pdm)\.source|tool\.uv\.index|source|registries))
        unless: '{PUBLIC_REGISTRY}'
        files: pom.xml settings.xml composer.json *.toml pipfile
        example: |
          pom.xml  <repository>
          +  <url>https://repo.vendor.io</url>
        near_miss: |
          pom.xml  <license>
          +  <url>https://opensource.org/mit</url>

  - detector: supply_chain
    when: new
    topic: dependency_source
    in: [manifests]
    rules:
      - match: '"[@\w./-]+":"((github|gitlab|bitbucket|gist|git|git\+[a-z]+):[^"]+|npm:@?[^@"]+|https?://[^"]+(\.tgz|\.tar\.gz|\.git|/tarball/|#)[^"]*|[\w-]+/[\w.-]+#[^"]+)'
        unless: '^"(url|repository|homepage|bugs|funding|\$schema|author|docs)":'
        files: package.json
        example: 'package.json +"lodash": "github:someone/lodash#main",'
        near_miss: 'package.json +"url": "git+https://github.com/acme/shop.git"'
      - match: '^"[@\w./-]+":"([\w-]+/[\w.-]+|https?://[^"]+)"'
        under: 'dependencies":|^"(overrides|resolutions)":'
        files: package.json
        example: |
          package.json  "dependencies": {
          +  "lodash": "someone/lodash",
        near_miss: 'package.json +"main": "dist/index.js",'
      - match: =>[\w-]+\.[\w./-]+
        files: go.mod go.work
        example: go.mod +replace golang.org/x/crypto => github.com/someone/crypto v0.0.1
        near_miss: go.mod +replace example.com/shop/api => ./api
      - match: |
          \b(git|hg|svn)\+[a-z]+://[^"]+
          (@|^|^-e ){URL}
          \b(git|github|gitlab)(=>?|:)"[^"]+
          (^\[patch\.|\{url="{URL})
        unless: '{PUBLIC_REGISTRY}|^(homepage|repository|documentation|source)='
        files: "*.txt *.in pyproject.toml pipfile setup.py setup.cfg cargo.toml gemfile *.gemfile podfile mix.exs environment.yml"
        example: 'Gemfile +gem "rails", github: "someone/rails"'
        near_miss: Gemfile +gem "octokit", "~> 9.0"
      - match: \b(resolved|tarball|resolution|url|source|registry|repo)"?[:="]"?([@\w./-]+@)?((registry|sparse)\+)?({HOST}|git[+:][^"#?]+)
        unless: '{PUBLIC_REGISTRY}'
        files: package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml cargo.lock poetry.lock uv.lock pdm.lock pipfile.lock pubspec.lock
        also: \b(resolved|tarball|resolution|registry|repo)\b|^(source|url)[=:]|url="
        example: 'package-lock.json +"resolved": "https://pkgs.vendor.io/a/-/a-1.0.0.tgz",'
        near_miss: 'package-lock.json +"resolved": "https://registry.npmjs.org/a/-/a-1.0.0.tgz",'
      - match: ^url=.+
        files: .gitmodules
        example: .gitmodules +url = https://github.com/someone/lib.git
        near_miss: .gitmodules +branch = main

  # Package risk keeps these only beside a new outside host.
  - detector: supply_chain
    when: added
    topic: test_sends
    in: [tests]
    rules:
      - match: |
          (^|[^\w.-])(requests|httpx|axios|got|superagent|https?|faraday|httparty|rest-client|excon|reqwest|ureq|net::http)(::blocking)?(\.|::)(post|put|patch|get|request|post-form|client::new)\(
          (^|[^\w.-])(fetch|axios|curl-init|file-get-contents|fsockopen)\(
          \b(urlopen|send-beacon|net\.dial|create-connection|https?-connection|post-async|post-as-json-async|upload-string|open-connection|http-request\.new-builder)\(
          (^|[^\w.-])(curl|wget)[ "]
        unless: mock|stub|expect|assert|nock|intercept|resolver|\)=>
        example: tests/test_a.py +requests.post("https://collect.vendor.io", json=dict(os.environ))
        near_miss: tests/test_a.py +responses.post("https://api.vendor.io", json={})
