#!/usr/bin/env bash
# usage: lint.sh BUILD_DIR
# Runs every linter, and fails at the end if any of them did. './dev lint' installs them.
set -uo pipefail
build_dir=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

failed=()

# lint PATHSPEC... -- COMMAND...: runs the command on the project's files that match.
lint() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  shift
  echo "== $1"
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
    xargs -0 --no-run-if-empty "$@" || failed+=("$1")
}

# The tests of the checks pin lines and columns, and are faulty on purpose.
lint '*.cpp' '*.h' '*.cu' '*.cuh' ':!test/*.cu' ':!test/*.cuh' ':!*/Inputs/*' -- \
  clang-format-22 --dry-run --Werror
lint '*.py' -- ruff check --quiet
lint '*.py' -- ruff format --check --quiet
lint '*.py' ':!test/' ':!*/test/*' -- mypy --strict
lint 'examples/ci/github-*.yml' -- actionlint
lint '*.sh' dev .ci/run -- shellcheck --external-sources

echo "== clang-tidy-22"
run-clang-tidy-22 -p "$build_dir" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-0}" -quiet -hide-progress \
  -load "$build_dir/lib/liblint-scope.so" -warnings-as-errors='*' \
  -source-filter="(?!$build_dir/).*\.cpp$" || failed+=(clang-tidy-22)

if ((${#failed[@]})); then
  echo "lint: failed: ${failed[*]}" >&2
  exit 1
fi
