"""outcomes.py DIMCHECK ARGUMENT...: compares each launch with the comment on its line.

`// grid-coverage: finding` asks for that check's verdict; an undecided one may name its reason, as
in `undecided unseen-check`. Every launch needs such a comment, and may have no other finding.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

EXPECTATION = re.compile(r"// ([a-z0-9]+(?:-[a-z]+)+): (finding|clean|undecided)(?: ([a-z-]+))?$")


def main():
    command = [sys.argv[1], "--no-cache", "--format=json", "--launches", *sys.argv[2:]]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    files = {entry["file"] for entry in report["files"] + report["launches"]}
    expected = {
        (file, number): found.groups()
        for file in files
        for number, line in enumerate(Path(file).read_text().splitlines(), 1)
        if (found := EXPECTATION.search(line))
    }
    problems = []
    unseen = set(expected)
    for launch in report["launches"]:
        place = (launch["file"], launch["line"])
        unseen.discard(place)
        check, verdict, reason = expected.get(place, ("grid-coverage", "a comment", None))
        for outcome in launch["verdicts"]:
            own = outcome["check"] == f"dimcheck-{check}"
            agrees = outcome["verdict"] == verdict and reason in (None, outcome.get("reason_code"))
            if (own and not agrees) or (not own and outcome["verdict"] == "finding"):
                problems.append(f"{place[0]}:{place[1]}: expected {verdict}, got {outcome}")
    problems += [f"{file}:{line}: no launch is reported" for file, line in sorted(unseen)]
    print(*problems, sep="\n")
    return 1 if problems or not expected else 0


if __name__ == "__main__":
    sys.exit(main())
