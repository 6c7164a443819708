"""Tests for `pytest --dimcheck` to run on the fake driver. test_process.py has their outcomes."""

import ctypes
import os

import pytest

driver = ctypes.CDLL(os.environ["TEST_DRIVER"])
driver.fakeStart(os.environ["TEST_CUBIN"].encode())
launch = driver.fakeLaunch

if "WRONG_AT_IMPORT" in os.environ:
    launch(b"line", 4, 16, 16)


@pytest.fixture
def wrong():
    launch(b"line", 4, 16, 16)


def test_right():
    launch(b"plane", 16, 16, 16)


def test_flat():
    launch(b"plane", 16, 16, 1)  # HERE flat


def test_right_afterwards():
    launch(b"plane", 16, 16, 16)


def test_flat_again():
    launch(b"plane", 16, 16, 1)  # HERE flat


def test_wrong_fixture(wrong):
    pass


@pytest.mark.no_dimcheck
def test_deliberate():
    launch(b"plane", 16, 16, 1)


def test_failing_anyway():
    assert launch(b"plane", 4, 64, 64) == 0, "its own failure"
