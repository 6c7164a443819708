# shellcheck shell=bash
# Installs what ./dev needs. Each need_* function does nothing when its need is already met.

deps_dir=${root:?}/build-deps
# shellcheck disable=SC2034 # read by ./dev
test_packages=(git python3 dpkg-dev file)

say() {
  printf 'dev: %s\n' "$*" >&2
}

fail() {
  say "error: $*"
  exit 2
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here, so assuming that you have the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing with apt-get: ${missing[*]}"
  # One unreachable third-party source fails the update, yet the install may not need it.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 ||
    fail "could not install ${missing[*]}. docs/install.md lists the requirements."
}

# need_llvm MAJOR
need_llvm() {
  need_packages "llvm-$1-dev" "llvm-$1-tools" "libclang-$1-dev" "clang-tidy-$1"
}

# need_wheels NAME REQUIREMENT...: installs Python packages in the environment build-deps/NAME.
need_wheels() {
  local folder=$deps_dir/$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
  need_packages python3-venv ca-certificates
  say "installing with pip, into $folder: $*"
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet "$@" >&2
  echo "$*" >"$folder/installed"
}

need_linters() {
  need_packages clang-format-22 shellcheck
  need_wheels lint ruff==0.17.8 mypy==2.5.0
  PATH=$deps_dir/lint/bin:$PATH
}

# nvidia_prefix NAME: where NVIDIA's packages are in the environment build-deps/NAME.
nvidia_prefix() {
  echo "$deps_dir/$1"/lib/python*/site-packages/nvidia/cu13
}

# Sets toolkit to the machine's CUDA toolkit, or else to one made of NVIDIA's Python packages, and
# cuda_options to the CMake options that name it.
need_cuda() {
  local nvcc
  nvcc=$(PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin command -v nvcc) || {
    need_wheels cuda nvidia-cuda-{nvcc,crt}==13.0.88 nvidia-nvvm==13.0.88 \
      nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-curand==10.4.0.35
    toolkit=$(nvidia_prefix cuda)
    # Python packages cannot hold the links that nvcc and CMake look for.
    ln -sfn lib "$toolkit/lib64"
    ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
    nvcc=$toolkit/bin/nvcc
  }
  # The nvcc on PATH may be a link or a wrapper script, so ask it where it lives.
  toolkit=$("$(realpath "$nvcc")" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p')
  toolkit=$(realpath "$toolkit/..")
  # nvcc follows from this. CMake would delete a cache that spells its path in another way.
  cuda_options=("-DCUDAToolkit_ROOT=$toolkit")
}

# Adds what the runtime needs beyond the toolkit to cuda_options. Call need_cuda first.
need_runtime() {
  need_packages python3-pip
  local api
  api=$(CUDACXX=$toolkit/bin/nvcc "$root/runtime/cmake/get-sanitizer-api")
  say "the Compute Sanitizer API, from the toolkit or else installed with pip, is in $api"
  cuda_options+=(-DDIMCHECK_BUILD_RUNTIME=ON "-DDIMCHECK_SANITIZER_API_DIR=$api")

  # The tests of the cubin scan compare it with NVIDIA's disassembler.
  if [[ ! -x $toolkit/bin/nvdisasm ]]; then
    need_wheels nvdisasm nvidia-cuda-nvdisasm==13.2.86
    cuda_options+=("-DDIMCHECK_NVDISASM=$(nvidia_prefix nvdisasm)/bin/nvdisasm")
  fi
}
