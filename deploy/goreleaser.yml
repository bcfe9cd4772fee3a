# From the repository's root: goreleaser release --config deploy/goreleaser.yml --clean
version: 2
project_name: approval-gate

builds:
  - main: ./cmd/approval-gate
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]

archives:
  - formats: [tar.gz]
    # By name, so that deploy/.env never ships.
    files:
      - LICENSE
      - README*
      - docs
      - deploy/alerts.yml
      - deploy/app-manifest.json
      - deploy/approval-gate.service
      - deploy/env.example
      - deploy/ruleset.json

checksum:
  name_template: checksums.txt

release:
  draft: true
