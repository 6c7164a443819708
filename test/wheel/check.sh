#!/usr/bin/env bash
# usage: check.sh WHEEL
# Installs the wheel as a user would, outside the checkout, and tests what it gives.
set -euo pipefail
wheel=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root/examples/laplace.cu" .
export XDG_CACHE_HOME=$work/cache
venv="$work/an environment"

# Runs a command for which the checkout and LLVM are empty folders, where the system allows that.
isolated() {
  if ! unshare --map-root-user --mount true 2>/dev/null; then
    "$@"
    return
  fi
  # shellcheck disable=SC2016 # expanded by the inner shell
  unshare --map-root-user --mount bash -ec 'for folder in "$0" /usr/lib/llvm-*; do
    [[ ! -d $folder ]] || mount -t tmpfs none "$folder"; done; exec "$@"' "$root" "$@"
}

# finds_the_bug COMMAND...
finds_the_bug() {
  isolated "$@" >output 2>&1 || true
  cat output
  grep -q dimcheck-dim3-comma output
  grep -q dimcheck-missing-axis output
}

test_it_is_under_60_mb() {
  (($(stat -c %s "$wheel") < 60000000))
}

test_it_has_the_notices_and_nothing_of_nvidia() {
  python3 -m zipfile -e "$wheel" unpacked
  ls unpacked/*.dist-info/licenses/packaging/licenses/{llvm,libbacktrace,zstd}.txt
  [[ -z $(find unpacked -name '*sanitizer-public*' -o -name 'libcud*' -o -name host_defines.h) ]]
  [[ $(grep -rlE 'Copyright.*NVIDIA Corporation|__cudaRegisterFatBinaryEnd' unpacked/cuda_dimcheck) == "" ]]
}

test_it_needs_only_glibc_2_28() {
  local file
  for file in "$venv"/bin/dimcheck{,-clangd} "$venv"/lib/*/site-packages/cuda_dimcheck/{bin,lib}/*; do
    readelf --dynamic --version-info --wide "$file" >elf
    [[ $(grep NEEDED elf | grep -vE 'lib(c|m|dl|rt|pthread|sanitizer-public)\.so|ld-linux') == "" ]]
    [[ $(grep -o 'GLIBC_2[0-9.]*' elf | cat - <(echo GLIBC_2.28) | sort -V | tail -1) == GLIBC_2.28 ]]
    [[ $(grep -F "$root" elf) == "" ]]
  done
}

test_the_command_needs_no_toolkit() {
  finds_the_bug "$venv/bin/dimcheck" --no-toolkit laplace.cu
  grep -q '(1 whole' output
}

test_it_finds_the_cuda_12_wheels_of_its_environment() {
  "$venv/bin/pip" install --quiet nvidia-cuda-{runtime,nvcc,cccl}-cu12==12.9.*
  printf '#include <%s>\n' cuda_fp16.h thrust/pair.h >libraries.cu
  echo 'static_assert(__CUDACC_VER_MAJOR__ == 12 && CUDART_VERSION == 12090);' >>libraries.cu
  finds_the_bug env -i "XDG_CACHE_HOME=$XDG_CACHE_HOME" PATH=/nowhere "$venv/bin/dimcheck" \
    laplace.cu libraries.cu
  grep -q '(2 whole' output
}

test_the_language_server_reports() {
  mkdir editor
  cp laplace.cu editor
  echo "WarningsAsErrors: 'dimcheck-*'" >editor/.clang-tidy
  finds_the_bug "$venv/bin/dimcheck-clangd" --check=editor/laplace.cu --check-locations=false
}

test_the_runtime_loads_with_nvidias_wheel() {
  isolated "$venv/bin/dimcheck-run" -- "$venv/bin/python" -c '
import ctypes, os, sys
ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"])
api, = {line.split(None, 5)[5] for line in open("/proc/self/maps") if "sanitizer-public" in line}
assert api.startswith(sys.prefix), api'
}

test_pytest_finds_the_plugin_and_the_plugin_finds_the_runtime() {
  "$venv/bin/pip" install --quiet pytest
  mkdir python
  echo 'def test_loaded(): assert "libdimcheck-rt" in open("/proc/self/maps").read()' >python/test_it.py
  isolated "$venv/bin/python" -m pytest --dimcheck python
}

test_the_action_installs_it_and_annotates() {
  export RUNNER_TEMP=$work/runner INPUT_WHEEL=$wheel INPUT_PATHS=laplace.cu
  "$root/packaging/action.sh" install
  "$root/packaging/action.sh" check >output || (($? == 1))
  grep -q '^::warning file=laplace.cu,line=58' output
}

python3 -m venv "$venv"
"$venv/bin/pip" install --quiet "${wheel}[runtime]"

passed=0 failed=0
for name in $(compgen -A function test_); do
  # Not as a condition, in which bash would ignore each failure but the last.
  set +e
  (
    set -ex
    "$name"
  ) >log 2>&1
  status=$?
  set -e
  if ((status == 0)); then
    echo "PASS: $name"
    ((++passed))
  else
    echo "FAIL: $name"
    cat log
    ((++failed))
  fi
done
echo "wheel: $passed passed, $failed failed"
((failed == 0))
