name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian has Chromium as a package, and root may install it. Bubblewrap and the offline network need namespaces.
    container:
      image: golang:1.26-bookworm
      options: --privileged
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends npm python3-venv
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
