#!/usr/bin/env bash
# The last step of action.yml. Inputs come in variables, so that no text of theirs is run.
set -euo pipefail

drydock() { node "$(dirname "${BASH_SOURCE[0]}")/../dist/cli.js" "$@"; }
fail() {
  echo "::error title=Drydock::$1"
  exit 2
}
commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# A branch's first push has no earlier commit, which GitHub writes as zeros.
[[ $INPUT_BASE =~ [^0] ]] || fail 'This event names no earlier commit. Set the input "base".'

if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" ||
    fail 'The history cannot be fetched. Check out with "fetch-depth: 0".'
fi
base=$(commit_of "origin/$INPUT_BASE" || commit_of "$INPUT_BASE" ||
  { git fetch --quiet --no-tags --end-of-options origin "$INPUT_BASE" && commit_of FETCH_HEAD; }) ||
  fail 'The base is no branch or commit of this repository.'
merge_base=$(git merge-base HEAD "$base") || fail 'The base and this commit have no history in common.'

paths=()
while read -r path; do [[ -z $path ]] || paths+=("$path"); done <<<"$INPUT_PATHS"

if [[ $INPUT_FETCH == true ]]; then
  # The plan says what it lacks, and fails if the change touches that.
  drydock fetch --baseline "git:$merge_base" -- "${paths[@]}" || true
fi

markdown=$(mktemp "$RUNNER_TEMP/drydock-plan.XXXXXX")
echo "markdown-file=$markdown" >>"$GITHUB_OUTPUT"
status=0
drydock plan -o github --summary "$markdown" --baseline "git:$merge_base" --fail-on "$INPUT_FAIL_ON" \
  ${INPUT_SHARD:+"--shard=$INPUT_SHARD"} -- "${paths[@]}" || status=$?
cat "$markdown" >>"$GITHUB_STEP_SUMMARY"
exit "$status"
