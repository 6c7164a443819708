"""All that includes a header of NVIDIA's must compile against the oldest and the newest."""

import unittest
from pathlib import Path

from harness import RUNTIME, ProcessTest, built, install

HOST_FOLDERS = ["hook", "probe/cuda", "coverage"]


class Toolkit(ProcessTest):
    def test_compiles(self):
        headers = install(self.version, "--no-deps", *self.packages)
        nvcc = self.folder / "nvcc"
        nvcc.write_text(f"#!/bin/sh\necho 'Cuda compilation tools, release {self.version}, V'\n")
        nvcc.chmod(0o755)
        script = RUNTIME / "cmake" / "get-sanitizer-api"
        fetched = self.execute(script, headers / "sanitizer-api", env={"CUDACXX": str(nvcc)})
        self.assertEqual(fetched.returncode, 0, fetched.stderr)
        api = Path(fetched.stdout.strip())
        self.assertTrue((api / "lib" / "libsanitizer-public.so").is_file())

        own = [f"-I{RUNTIME}", f"-I{RUNTIME / 'include'}", "-std=c++17"]
        folders = [api / "include", *headers.glob("nvidia/*/include")]
        # Taking a folder as one unit parses the headers only once.
        sources = [self.folder / f"{Path(folder).name}.cpp" for folder in HOST_FOLDERS]
        for folder, source in zip(HOST_FOLDERS, sources, strict=True):
            parts = sorted((RUNTIME / folder).glob("*.cpp"))
            source.write_text("".join(f'#include "{part}"\n' for part in parts))
        self.succeed(
            built("CXX"),
            *own,
            *(f"-isystem{folder}" for folder in folders),
            *("-fsyntax-only", "-Wall", "-Wextra", "-Werror"),
            *sources,
        )
        for patch in RUNTIME.glob("*/device/Patch.cu"):
            flags = ["-arch=sm_80", "-cubin", "--compile-as-tools-patch", f"-I{api / 'include'}"]
            self.succeed(built("NVCC"), *own, *flags, patch)


class Oldest(Toolkit):
    version = "12.4"
    packages = ("nvidia-cuda-runtime-cu12==12.4.*", "nvidia-cuda-nvcc-cu12==12.4.*")


class Newest(Toolkit):
    version = "13.5"
    packages = ("nvidia-cuda-runtime==13.5.*", "nvidia-cuda-crt==13.5.*")


if __name__ == "__main__":
    unittest.main(verbosity=2)
