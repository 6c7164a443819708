#!/usr/bin/env python3
"""usage: conda_forge.py PREFIX SPEC...

Installs packages from conda-forge into the folder PREFIX, unless it already has just these.
Uses micromamba if it is on PATH, and otherwise the Python package py-rattler.
"""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path


async def install_with_rattler(prefix: Path, specs: list[str]) -> None:
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


def install(prefix: Path, specs: list[str]) -> None:
    wanted = " ".join(specs)
    stamp = prefix / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if prefix.exists():
        shutil.rmtree(prefix)
    print(f"installing from conda-forge, into {prefix}: {wanted}", file=sys.stderr)
    if shutil.which("micromamba"):
        options = ["--quiet", "--yes", "--override-channels", "--channel=conda-forge"]
        command = ["micromamba", "create", *options, f"--prefix={prefix}", *specs]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit("micromamba could not install them")
    else:
        asyncio.run(install_with_rattler(prefix, specs))
    stamp.write_text(wanted)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    install(Path(sys.argv[1]).absolute(), sys.argv[2:])
