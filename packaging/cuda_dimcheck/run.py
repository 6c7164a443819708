"""The dimcheck-run command, which must stay in this package to find the runtime library."""

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin/dimcheck-run"


def main() -> None:
    if not PROGRAM.exists():
        print("dimcheck-run: this wheel was built without the GPU runtime", file=sys.stderr)
        sys.exit(2)
    # Python ignores these, and the checked program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, sys.argv)
