"""Prints a CUDA file that parses only if PyTorch has every name that the built-in declarations do.

usage: torch_names.py COMPILE_COMMANDS TORCH_INCLUDE HEADER_LIST
The database's one command must compile a file that includes the built-in declarations.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

# What older versions had, and helpers of the declarations' own.
OWN = re.compile(
    r"Operand|operator|lazyInitCUDA|IntList|packed_accessor$|THC|CHECK$|AT_INDEX_ERROR"
    r"|^ATen/CUDAGeneratorImpl"
    r"|^at::(T|N|PtrTraits|index_t|is_cuda)$"  # The parameters of alias templates.
)
SCOPES = ["at", "at::cuda", "at::cuda::detail", "at::native", "c10", "c10::cuda", "torch"]
CLASSES = ["at::TensorBase", "at::Tensor", "c10::TensorOptions", "c10::cuda::CUDAStream"]

command = json.loads(Path(sys.argv[1]).read_text())[0]["arguments"]
include = Path(sys.argv[2])


def compiler_says(*flags):
    return subprocess.check_output([*command, *flags], text=True).splitlines()


for header in Path(sys.argv[3]).read_text().split():
    # These need Python's own headers, or cannot be included twice.
    only_exists = re.search("pybind11|extension|python|ApplyGridUtils|UnpackRaw", header)
    roots = [include, include / "torch/csrc/api/include"]
    if not OWN.search(header) and not (only_exists and any((r / header).exists() for r in roots)):
        print(f"#include <{header}>")

names = sorted(set(compiler_says("-fsyntax-only", "-w", "-Xclang", "-ast-list")))
assert "at::TensorBase::numel" in names
scopes = {name.rpartition("::")[0] for name in names}
for number, name in enumerate(names):
    scope, _, last = name.rpartition("::")
    is_scope = name in scopes and last.islower()
    if OWN.search(name) or is_scope or not last.isidentifier() or scope.endswith("::" + last):
        continue
    if scope in SCOPES and last != "CUDACachingAllocator":
        print(f"namespace n{number} {{ using {name}; }}")
    elif scope in CLASSES:
        print(f"struct s{number} : {scope} {{ using {name}; }};")

for line in compiler_says("-E", "-dM", "-w"):
    if (macro := re.match(r"#define ((AT|C10|TORCH)_\w+)", line)) and not OWN.search(macro[1]):
        print(f"#ifndef {macro[1]}\n#error no {macro[1]}\n#endif")
