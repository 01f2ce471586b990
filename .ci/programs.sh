# Installs the programs that the tests drive, and puts them on PATH. Sourced by .ci/run.
tools=${DRYDOCK_TOOLS:-$HOME/.cache/drydock/tools}

retry() { "$@" || { sleep 10; "$@"; } || { sleep 60; "$@"; }; }

as_root=()
((EUID == 0)) || as_root=(sudo)

missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v git >/dev/null || missing+=(git)
command -v nvim >/dev/null || missing+=(neovim)
command -v ps >/dev/null || missing+=(procps)
if ((${#missing[@]})); then
  retry "${as_root[@]}" apt-get update -qq
  retry "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# conda_install FOLDER PACKAGE…: the marker is written last, so an install that was cut short is made again.
conda_install() {
  local folder=$tools/$1
  shift
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$*" ]] && return
  rm -rf "$folder"
  retry micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/.installed"
}
# Apart, because code-server brings its own Node.js, which must stay off PATH.
conda_install editor code-server=4.114.0
conda_install renderers kustomize=5.8 kubernetes-helm=4.2 flux=2.8.8
conda_install linters actionlint=1.7 shellcheck=0.11
conda_install helm3 kubernetes-helm=3.19

# Debian's package is only unpacked, since installing it would start a system service.
if [[ ! -x $tools/registry/usr/bin/docker-registry ]]; then
  package=$(mktemp -d)
  download() { (cd "$package" && apt-get download -qq docker-registry); }
  download || { retry "${as_root[@]}" apt-get update -qq && retry download; }
  dpkg-deb --extract "$package"/*.deb "$package/root"
  rm -rf "$tools/registry"
  mv "$package/root" "$tools/registry"
  rm -rf "$package"
fi

export CODE_SERVER=$tools/editor/bin/code-server
export HELM_3=$tools/helm3/bin/helm
export DOCKER_REGISTRY=$tools/registry/usr/bin/docker-registry
export PATH=$tools/renderers/bin:$tools/linters/bin:$PATH
