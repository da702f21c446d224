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
    container: debian:12 # whose compilers and QEMU the figures are for
    timeout-minutes: 60
    steps:
      - name: Install what the checkout and .ci/run start with
        run: apt-get update -qq && apt-get install -qq --yes --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - name: Run every check
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE" && .ci/run
