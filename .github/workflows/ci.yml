name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-latest
    # .ci/run expects Debian and root. --init reaps the servers that tests leave to exit.
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 60
    env:
      APPROVAL_GATE_CI_TOOLS: /opt/approval-gate-ci
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: /opt/approval-gate-ci
          key: tools-${{ hashFiles('.ci/install') }}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
