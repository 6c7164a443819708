"""Configures lit. docs/development.md lists the substitutions and features."""

# ruff: noqa: F821  (lit supplies `config`)
import os
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

source = Path(__file__).resolve().parent.parent
build = Path(config.build_dir)
plugin = build / "lib/libdimcheck-tidy.so"
# conda-forge keeps FileCheck and its kin apart.
llvm_programs = [config.llvm_tools_dir, f"{config.llvm_tools_dir}/../libexec/llvm"]

config.name = "dimcheck"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs", "fuzz", "unit", "wheel"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join([*llvm_programs, os.environ["PATH"]])
# These select a toolchain from conda-forge, for the projects that tests build.
for name in ("CXX", "CUDAHOSTCXX", "NVCC_CCBIN", "CMAKE_LIBRARY_PATH", "CMAKE_PREFIX_PATH"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
config.environment["XDG_CACHE_HOME"] = str(build / "test/cache")
config.available_features.add(f"llvm-{config.llvm_major}")

other_clang_tidy = "clang-tidy-22" if config.llvm_major == 19 else "clang-tidy-19"
programs = {
    "dimcheck": build / "bin/dimcheck",
    "dimcheck-clangd": build / "bin/dimcheck-clangd",
    "runtime": build / "bin/dimcheck-run",
    "git": "git",
    "dpkg": "dpkg-shlibdeps",
    "other-clang-tidy": other_clang_tidy,
}
config.available_features.update(name for name, path in programs.items() if shutil.which(path))

clang_tidy = [f"{config.llvm_tools_dir}/clang-tidy"]
if config.sanitizer_runtime:
    config.available_features.add("sanitizers")
    # LLVM's libraries are not instrumented, so they never unpoison what its headers poison.
    asan = "allow_user_poisoning=0:detect_container_overflow=0:exitcode=99"
    config.environment["ASAN_OPTIONS"] = asan
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=99"
    preload = [f"LD_PRELOAD={config.sanitizer_runtime}", f"ASAN_OPTIONS={asan}:detect_leaks=0"]
    clang_tidy = ["env", *preload, *clang_tidy]

cuda_flags = ["-xcuda", "-std=c++17", "--cuda-gpu-arch=sm_80", "-Wno-unknown-cuda-version"]
if config.cuda_root:
    config.available_features.add("cuda-toolkit")
    config.environment["CUDA_HOME"] = config.cuda_root
    config.environment["CUDACXX"] = f"{config.cuda_root}/bin/nvcc"
    cuda_flags += [f"--cuda-path={config.cuda_root}", f"-isystem{config.cuda_root}/include/cccl"]
    # Clang 19 includes a header that CUDA 13 no longer has.
    cuda_flags += [f"-idirafter{source}/test/Inputs/removed-headers"]

tidy = [*clang_tidy, f"--load={plugin}", "--quiet", "--checks=-*,dimcheck-*", "--header-filter=.*"]
tidy += [f"--extra-arg-before={flag}" for flag in cuda_flags]

# A name comes before any name that is a prefix of it.
commands = {
    "%dimcheck-clangd": [build / "bin/dimcheck-clangd"],
    "%dimcheck": [build / "bin/dimcheck"],
    "%clang-tidy": clang_tidy,
    "%other-clang-tidy": [other_clang_tidy],
    "%tidy": tidy,
    "%plugin": [plugin],
    "%python": [sys.executable],
    "%cmake": [config.cmake],
    "%cuda": [config.cuda_root],
    "%sanitizer-api": [config.sanitizer_api],
    "%root": [source],
    "%build": [build],
}
config.substitutions += [(name, shlex.join(map(str, words))) for name, words in commands.items()]
