#!/usr/bin/env python3
"""Times re-checking after an edit, in dimcheck-clangd and in stock clangd.

Each edit doubles another number in a statement of the unsaved buffer, in a kernel or on the host,
and is timed until its diagnostics arrive. The two servers take turns, so that a busy machine slows
both alike.
"""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from lsp_client import serve


@dataclass
class Timings:
    """Seconds for each edit."""

    elapsed: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)


def cpu_seconds(pid: int) -> float:
    # The id that Linux's clock_getcpuclockid() gives, which Python does not wrap.
    return time.clock_gettime((~pid << 3) | 2)


def wait_until_idle(pid: int) -> None:
    """clangd indexes the standard library in the background after it opens its first file."""
    used = 0.0
    while cpu_seconds(pid) - used > 0.001:
        used = cpu_seconds(pid)
        time.sleep(0.3)


def edited(text: str, count: int) -> list[str]:
    """Versions of `text` that differ from it in one number, and from the version before in two."""
    statement = r"(?m)^[ \t]+[^\s/#*].*;"
    spans = [
        number.span()
        for line in re.finditer(statement, text)
        for number in re.compile(r"(?<![\w.%])[1-9]\d*(?![\w.])").finditer(text, *line.span())
    ]
    return [
        f"{text[:begin]}{2 * int(text[begin:end])}{text[end:]}\n// edit {edit}\n"
        for edit, (begin, end) in enumerate(random.Random(1).choices(spans, k=count))
    ]


def measure(path: Path, commands: Sequence[Sequence[str]], edits: int) -> list[Timings]:
    text = path.read_text(errors="replace")
    results = [Timings() for _ in commands]
    with ExitStack() as stack:
        servers = [stack.enter_context(serve(command, path.parent)) for command in commands]
        for (client, pid), command in zip(servers, commands, strict=True):
            for error in (d for d in client.edit(path, text) if d["severity"] == 1):
                print(f"{path.name}: {command[0]} has an error: {error['message']}")
            wait_until_idle(pid)
        for version in edited(text, edits):
            for (client, pid), timings in zip(servers, results, strict=True):
                start, start_cpu = time.perf_counter(), cpu_seconds(pid)
                client.edit(path, version)
                timings.elapsed.append(time.perf_counter() - start)
                timings.cpu.append(cpu_seconds(pid) - start_cpu)
    return results


def compare(stock: list[float], ours: list[float]) -> str:
    before, after = statistics.median(stock), statistics.median(ours)
    return (
        f"median {before * 1000:.0f} -> {after * 1000:.0f} ms ({after / before:.2f}x; "
        f"all edits {sum(ours) / sum(stock):.2f}x)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="CUDA sources")
    parser.add_argument("--edits", type=int, default=40)
    parser.add_argument("--stock", default="clangd-22")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        # Stock clangd needs these flags to parse nvcc's dialect. Both servers get them.
        write = [args.build / "bin/dimcheck", f"--write-compile-commands={folder}", *args.files]
        subprocess.run(write, check=True)
        servers = args.stock, f"{args.build}/bin/dimcheck-clangd"
        commands = [[server, f"--compile-commands-dir={folder}"] for server in servers]
        all_stock: list[float] = []
        all_ours: list[float] = []
        for path in args.files:
            stock, ours = measure(path.resolve(), commands, args.edits)
            all_stock += stock.cpu
            all_ours += ours.cpu
            print(
                f"{path.name}: elapsed {compare(stock.elapsed, ours.elapsed)}, "
                f"CPU {compare(stock.cpu, ours.cpu)}"
            )
        print(f"all files: CPU {compare(all_stock, all_ours)}")


if __name__ == "__main__":
    main()
