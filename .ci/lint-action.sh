#!/usr/bin/env bash
# actionlint reads an action only through a workflow that uses it.
set -euo pipefail
repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
mkdir -p "$repository/.git" "$repository/.github/workflows"
cp action.yml "$repository"
cat >"$repository/.github/workflows/plan.yml" <<'WORKFLOW'
on: pull_request
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: plan
        uses: ./
        with: { paths: k8s, base: main, fail-on: warning, fetch: 'false' }
      - run: cat "$PLAN"
        env:
          PLAN: ${{ steps.plan.outputs.markdown-file }}
WORKFLOW
(cd "$repository" && actionlint)
shellcheck scripts/action.sh
