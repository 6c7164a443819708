# shellcheck shell=bash
# Installs what ./dev needs. Each need_* function does nothing when its need is already met.

deps_dir=${root:?}/build-deps

say() {
  printf 'dev: %s\n' "$*" >&2
}

fail() {
  say "error: $*"
  exit 2
}

# apt_install PACKAGE...: fails, after saying why, if they are missing and cannot be installed.
apt_install() {
  command -v apt-get >/dev/null || return
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ((EUID != 0)); then
    if ! sudo -n true 2>/dev/null && ! { [[ -t 0 ]] && command -v sudo >/dev/null && sudo -v; }; then
      say "without root, apt-get cannot install: ${missing[*]}"
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  say "installing with apt-get: ${missing[*]}"
  # One unreachable third-party source fails the update, yet the install may not need it.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# For what has no substitute here.
need_packages() {
  apt_install "$@" || fail "could not install $*. docs/install.md lists the requirements."
}

need_python() {
  python3 -c 'import ensurepip' 2>/dev/null && return
  apt_install python3 python3-venv ca-certificates && return
  command -v micromamba >/dev/null ||
    fail "this needs Python's venv module, or else micromamba, which installs without root."
  need_conda python python=3.12 pip
}

# need_wheels NAME REQUIREMENT...: installs Python packages in the environment build-deps/NAME.
need_wheels() {
  local folder=$deps_dir/$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
  need_python
  say "installing with pip, into $folder: $*"
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet "$@" >&2
  echo "$*" >"$folder/installed"
}

# need_conda NAME SPEC...: installs conda-forge's packages in build-deps/NAME, and puts it on PATH.
need_conda() {
  local python=python3
  if ! command -v micromamba >/dev/null; then
    need_wheels rattler py-rattler==0.30.0
    python=$deps_dir/rattler/bin/python
  fi
  "$python" "$root/scripts/conda_forge.py" "$deps_dir/$1" "${@:2}" || fail "could not install ${*:2}"
  PATH=$deps_dir/$1/bin:$PATH
}

# llvm_packages MAJOR
llvm_packages() {
  echo "llvm-$1-dev" "llvm-$1-tools" "libclang-$1-dev" "clang-tidy-$1"
}

# The compiler, LLVM 22 and the tests' tools: Debian's if they can be had, and otherwise
# conda-forge's. A checkout that has used conda-forge's keeps to them.
from_conda=false
need_toolchain() {
  local packages
  read -ra packages < <(llvm_packages 22)
  if [[ ${DIMCHECK_TOOLCHAIN:-} != conda && ! -d $deps_dir/toolchain ]] &&
    apt_install "${packages[@]}" cmake ninja-build g++ clang-22 libgtest-dev libgmock-dev; then
    return
  fi
  [[ $(uname -m) == x86_64 ]] || fail "could not install LLVM 22. docs/install.md lists the requirements."
  from_conda=true
  mapfile -t packages <"$root/packaging/toolchain.txt"
  need_conda toolchain "${packages[@]}" cmake ninja gtest gmock lit python=3.12 pip
  export CMAKE_PREFIX_PATH=$deps_dir/toolchain
  export CMAKE_LIBRARY_PATH=$deps_dir/toolchain/x86_64-conda-linux-gnu/sysroot/usr/lib64
  # The machine's GCC may use a newer C library than the one that programs are linked with.
  export CUDAHOSTCXX=$deps_dir/toolchain/bin/x86_64-conda-linux-gnu-g++
  export NVCC_CCBIN=$CUDAHOSTCXX
  # Nor can it use this linker, which is now first on the path, for the projects that tests build.
  export CXX=$deps_dir/toolchain/bin/clang++
}

need_test_tools() {
  apt_install git python3 dpkg-dev file || say "the tests that need those will not run"
}

need_linters() {
  $from_conda || need_packages clang-format-22
  need_conda linters actionlint=1.7.12 shellcheck
  need_wheels lint ruff==0.17.8 mypy==2.5.0 py-rattler==0.30.0 pytest
  PATH=$deps_dir/lint/bin:$PATH
}

# nvidia_prefix NAME: where NVIDIA's packages are in the environment build-deps/NAME.
nvidia_prefix() {
  echo "$deps_dir/$1"/lib/python*/site-packages/nvidia/cu13
}

# is_usable NVCC: whether it is new enough for the runtime, and for conda-forge's GCC if need be.
is_usable() {
  local version oldest=12.4
  ! $from_conda || oldest=13.0
  version=$("$1" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
  printf '%s\n' "$oldest" "$version" | sort --version-sort --check=quiet && return
  say "passing over $1: it is CUDA $version, and this build needs $oldest"
  return 1
}

# Sets toolkit to the machine's CUDA toolkit, or else to one made of NVIDIA's Python packages, and
# cuda_options to the CMake options that name it. Call need_toolchain first.
need_cuda() {
  local nvcc
  if ! nvcc=$(PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin command -v nvcc) ||
    ! is_usable "$nvcc"; then
    need_wheels cuda nvidia-cuda-{nvcc,crt}==13.0.88 nvidia-nvvm==13.0.88 \
      nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85 nvidia-curand==10.4.0.35
    toolkit=$(nvidia_prefix cuda)
    # Python packages cannot hold the links that nvcc and CMake look for.
    ln -sfn lib "$toolkit/lib64"
    ln -sf libcudart.so.13 "$toolkit/lib/libcudart.so"
    nvcc=$toolkit/bin/nvcc
  fi
  # The nvcc on PATH may be a link or a wrapper script, so ask it where it lives.
  toolkit=$("$(realpath "$nvcc")" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p')
  toolkit=$(realpath "$toolkit/..")
  # nvcc follows from this. CMake would delete a cache that spells its path in another way.
  cuda_options=("-DCUDAToolkit_ROOT=$toolkit")
}

# Adds what the runtime needs beyond the toolkit to cuda_options. Call need_cuda first.
need_runtime() {
  python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip || {
    need_wheels pip pip
    PATH=$deps_dir/pip/bin:$PATH
  }
  local api
  api=$(CUDACXX=$toolkit/bin/nvcc "$root/runtime/cmake/get-sanitizer-api")
  say "the Compute Sanitizer API, from the toolkit or else installed with pip, is in $api"
  cuda_options+=(-DDIMCHECK_BUILD_RUNTIME=ON "-DDIMCHECK_SANITIZER_API_DIR=$api")

  # conda-forge has no libbacktrace, so it comes from the machine's GCC.
  if $from_conda; then
    local gcc_dir
    gcc_dir=$(dirname "$(gcc -print-file-name=libbacktrace.a 2>/dev/null)")
    if [[ -f $gcc_dir/include/backtrace.h ]]; then
      cuda_options+=("-DLibBacktrace_LIBRARY=$gcc_dir/libbacktrace.a"
        "-DLibBacktrace_HEADER=$gcc_dir/include/backtrace.h")
    else
      say "the GPU runtime is left out: it needs libbacktrace, which comes with GCC on Debian"
      cuda_options+=(-DDIMCHECK_BUILD_RUNTIME=OFF)
    fi
  fi

  # The tests of the cubin scan compare it with NVIDIA's disassembler.
  if [[ ! -x $toolkit/bin/nvdisasm ]]; then
    need_wheels nvdisasm nvidia-cuda-nvdisasm==13.2.86
    cuda_options+=("-DDIMCHECK_NVDISASM=$(nvidia_prefix nvdisasm)/bin/nvdisasm")
  fi
}
