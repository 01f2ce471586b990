#!/usr/bin/env bash
# Installs the command line outside the checkout, from a tarball and from a git URL, and does the main job with each.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# prints STATUS TEXT COMMAND…
prints() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  printf '%s\n\n"%s" exited with %s. Expected %s, and "%s".\n' "$output" "${*:3}" "$status" "$1" "$2" >&2
  exit 1
}

try_install() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  echo '{ "private": true }' >package.json
  npm install --no-audit --no-fund --loglevel=error "$2"
  cp -r node_modules/drydock/media/examples .
  local drydock=node_modules/.bin/drydock
  prints 0 "$(node -p "require('$root/package.json').version")" $drydock --version
  prints 0 'deployment.apps/consumer created' $drydock run examples/4-terminating-pods/as-asked/rollout.drydock
  prints 0 '<html' $drydock run examples/3-deployment-and-bare-pod -o html
  prints 1 'nodePort' $drydock check examples/2-node-port-for-each-pod/as-asked
  prints 0 '"findings"' $drydock check examples/2-node-port-for-each-pod/solved -o json
  DRYDOCK=$PWD/$drydock node --test "$root/test/editor/neovim.ui.mjs"
  echo "Installed from a $1: passed"
}

(cd "$root" && npm pack --loglevel=error --pack-destination "$scratch" >/dev/null)
try_install tarball "$scratch"/drydock-*.tgz
try_install git-url "git+file://$root"
