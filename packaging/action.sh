#!/usr/bin/env bash
# usage: action.sh identify|install|check
# The steps of action.yml. Its inputs come as INPUT_* variables, so that no shell reads them as code.
set -euo pipefail

source_dir=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
home=${RUNNER_TEMP:?}/dimcheck

# GitHub unpacks an action without its history, and a branch's name says nothing of its content.
identify() {
  cd "$source_dir"
  find CMakeLists.txt pyproject.toml clang-plugin cmake docs/checks packaging -type f -print0 |
    sort -z | xargs -0 sha256sum | sha256sum | sed 's/ .*//; s/^/hash=/'
}

install() {
  python3 -m venv "$home/venv"
  if [[ -z ${INPUT_WHEEL:-} ]] && ! compgen -G "$home/wheel/*.whl" >/dev/null; then
    DIMCHECK_BUILD_RUNTIME=OFF "$home/venv/bin/pip" wheel --wheel-dir "$home/wheel" "$source_dir"
  fi
  local built=("$home"/wheel/*.whl)
  "$home/venv/bin/pip" install --quiet -- "${INPUT_WHEEL:-${built[0]}}"
}

check() {
  local command=("$home/venv/bin/dimcheck" "--min-decided=${INPUT_MIN_DECIDED:-0}") line
  [[ -z ${INPUT_CHANGED_SINCE:-} ]] || command+=("--changed-since=$INPUT_CHANGED_SINCE")
  if [[ -n ${INPUT_SARIF:-} ]]; then
    command+=(--format=sarif)
    exec >"$INPUT_SARIF"
  else
    command+=(--format=github)
  fi
  while IFS= read -r line; do
    [[ -z $line ]] || command+=("$line")
  done <<<"${INPUT_PATHS:-}"$'\n'"${INPUT_ARGS:-}"
  XDG_CACHE_HOME=$home/cache exec "${command[@]}"
}

case ${1:-} in
identify | install | check) "$1" ;;
*)
  echo "usage: action.sh identify|install|check" >&2
  exit 2
  ;;
esac
