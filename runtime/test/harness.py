"""What the process-level tests share. CMake names what it built in the environment."""

import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
RUNTIME = Path(__file__).resolve().parent.parent


def built(name):
    return os.environ[f"TEST_{name}"]


def needs_module(name):
    return unittest.skipUnless(importlib.util.find_spec(name), f"{name} is not installed")


def install(name, *arguments):
    """The folder `name` in the build, into which pip has put these packages, once."""
    folder = Path(built("PACKAGES")) / name
    stamp = folder / "installed"
    if not stamp.exists() or stamp.read_text() != " ".join(arguments):
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", folder]
        subprocess.run([*pip, *arguments], check=True)
        stamp.write_text(" ".join(arguments))
    return folder


def marked(path, name):
    """The numbers of the lines whose comment is "HERE name"."""
    lines = Path(path).read_text().splitlines()
    return [i for i, line in enumerate(lines, 1) if line.endswith(f"HERE {name}")]


class ProcessTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="dimcheck-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def execute(self, *command, options="", env=None, timeout=200):
        """Runs a command. The result's `report` is the JSON report, if one was written."""
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        options = f"json_path='{report}':probe_untested_gpus=1:{options}"
        environment = {**os.environ, "DIMCHECK_OPTIONS": options}
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env={**environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        result.report = json.loads(report.read_text()) if report.exists() else None
        return result

    def pytest(self, *arguments, paths=(), env=None):
        """Runs pytest with the plugin, which finds its library through dimcheck-run."""
        env = {
            "PYTHONPATH": os.pathsep.join(map(str, [RUNTIME / "python", *paths])),
            "PATH": os.pathsep.join([str(Path(built("RUN")).parent), os.environ["PATH"]]),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            **(env or {}),
        }
        options = ["-p", "pytest_dimcheck", "-p", "no:cacheprovider", "-rA"]
        result = self.execute(sys.executable, "-B", "-m", "pytest", *options, *arguments, env=env)
        outcomes = re.findall(r"^(FAILED|ERROR|PASSED) \S*::(\S+)", result.stdout, re.M)
        result.outcomes = {name: outcome for outcome, name in outcomes}
        return result

    def succeed(self, *command):
        result = self.execute(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def assertSilent(self, result):
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def assertFindings(self, result, *expected):
        """Each of `expected` is the start of one "kind: message" headline, in any order."""
        headlines = sorted(re.findall(r"^==\d+==ERROR: dimcheck: (.*)", result.stderr, re.M))
        self.assertEqual(len(headlines), len(expected), result.stderr)
        for headline, start in zip(headlines, sorted(expected), strict=True):
            self.assertEqual(headline[: len(start)], start, result.stderr)
        self.assertEqual(result.returncode, 1, result.stderr)

    def assertPointsTo(self, result, path, *lines):
        """The findings' innermost frames include these lines of `path`."""
        frames = [finding["stack"][0] for finding in result.report["findings"]]
        found = {frame["line"] for frame in frames if Path(frame["file"]).name == Path(path).name}
        self.assertTrue(lines)
        self.assertLessEqual(set(lines), found, result.stderr)
