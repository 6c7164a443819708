"""``pytest --dimcheck`` fails each test that makes a wrong CUDA launch, and shows its line."""

from __future__ import annotations

import ctypes
import importlib.metadata
import json
import linecache
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import pytest

MARKER = "no_dimcheck"
OPTIONS = "DIMCHECK_OPTIONS"
SANITIZER_LIBRARY = "libsanitizer-public.so"

Finding = dict[str, Any]


def find_library() -> str:
    launcher = shutil.which("dimcheck-run", path=sysconfig.get_path("scripts")) or shutil.which(
        "dimcheck-run"
    )
    if launcher is None:
        raise OSError("dimcheck-run is not on PATH; name the library with --dimcheck-library")
    answer = subprocess.run([launcher, "--print-library"], capture_output=True, text=True)
    if answer.returncode != 0:
        raise OSError(answer.stderr.strip())
    return answer.stdout.rstrip("\n")


def load_library(path: str) -> ctypes.CDLL:
    """Takes NVIDIA's Sanitizer API from its wheel if the loader does not find another."""
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        if SANITIZER_LIBRARY not in str(error):
            raise
    for package in importlib.metadata.distributions():
        if package.metadata["Name"].startswith("nvidia-cuda-sanitizer-api"):
            for file in package.files or []:
                if file.name == SANITIZER_LIBRARY:
                    ctypes.CDLL(str(file.locate()))
    return ctypes.CDLL(path)


class Runtime:
    """libdimcheck-rt.so, which starts to check launches as it is loaded."""

    def __init__(self, path: str) -> None:
        # The tests decide pytest's exit status, so a finding that was expected does not.
        options = os.environ.get(OPTIONS)
        os.environ[OPTIONS] = f"exitcode=0:print_summary=1:{options or ''}"
        try:
            self.library = load_library(path)
        finally:
            del os.environ[OPTIONS]
            if options is not None:
                os.environ[OPTIONS] = options
        self.library.dimcheck_check_now.restype = ctypes.c_char_p
        self.library.dimcheck_why_unchecked.restype = ctypes.c_char_p

    def why_unchecked(self) -> str:
        return os.fsdecode(self.library.dimcheck_why_unchecked())

    def check_now(self) -> list[Finding]:
        findings: list[Finding] = json.loads(os.fsdecode(self.library.dimcheck_check_now()))
        return findings


def describe(finding: Finding, root: Path) -> str:
    """The report, with the project's own Python lines in place of the stack."""
    lines = [line for line in finding["report"].splitlines() if not line.startswith("    #")]
    lines[0] = f"dimcheck: {finding['kind']}: {finding['message']}"
    own = []
    for frame in reversed(finding["stack"]):
        path = Path(frame["file"])
        if path.is_relative_to(root) and "site-packages" not in path.relative_to(root).parts:
            own.append(f"{path.relative_to(root)}:{frame['line']}: in {frame['function']}")
            own.append(f"    {linecache.getline(str(path), frame['line']).strip()}")
    if not own:
        return str(finding["report"])
    return "\n".join([*own, *(line for line in lines if "Build with -g" not in line)])


class Checker:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.outside_tests: list[Finding] = []

    def pytest_report_header(self) -> str:
        reason = self.runtime.why_unchecked()
        return (
            f"dimcheck: nothing is checked: {reason}" if reason else "dimcheck: checking launches"
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self) -> None:
        self.outside_tests += self.runtime.check_now()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Follows each phase of a test. If that failed by itself, the findings may be the cause."""
        findings = self.runtime.check_now()
        if not findings or item.get_closest_marker(MARKER):
            return
        text = "\n\n".join(describe(finding, item.config.rootpath) for finding in findings)
        if call.excinfo is not None:
            item.add_report_section(call.when, "dimcheck", text)
            return
        try:
            pytest.fail(text, pytrace=False)
        except pytest.fail.Exception:
            call.excinfo = pytest.ExceptionInfo.from_current()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.outside_tests += self.runtime.check_now()
        if self.outside_tests and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter, config: pytest.Config
    ) -> None:
        if reason := self.runtime.why_unchecked():
            terminalreporter.line(f"dimcheck: nothing was checked: {reason}", yellow=True)
        if self.outside_tests:
            terminalreporter.section("wrong launches outside any test", red=True)
        for finding in self.outside_tests:
            terminalreporter.line(describe(finding, config.rootpath))


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("dimcheck")
    group.addoption(
        "--dimcheck", action="store_true", help="fail each test that makes a wrong CUDA launch"
    )
    group.addoption(
        "--dimcheck-library",
        metavar="PATH",
        help="libdimcheck-rt.so (default: the one that dimcheck-run uses)",
    )


def start(config: pytest.Config, options: Any) -> None:
    if not options.dimcheck or config.pluginmanager.has_plugin("dimcheck-checker"):
        return
    try:
        runtime = Runtime(options.dimcheck_library or find_library())
    except OSError as error:
        raise pytest.UsageError(f"--dimcheck: {error}") from error
    config.pluginmanager.register(Checker(runtime), "dimcheck-checker")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may load kernels, and dimcheck must see that.
    start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{MARKER}: this test's wrong CUDA launches are deliberate")
    start(config, config.option)
