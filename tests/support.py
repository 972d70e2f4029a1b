"""Paths and helpers that tests share."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from lkb.cli import main

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
TINY_SOURCES = FIXTURES / "sources"
SHARED_DATA = ROOT.parent / "shared" / "data"


def require(available, what):
    """Skip the test without `what`, but fail in CI, where everything must be there."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def run_lkb(*arguments, db=None, stdin=None):
    """Run the `lkb` command in this process. A traceback fails the test."""
    options = ["--db", str(db)] if db else []
    command = [*options, *map(str, arguments)]
    return CliRunner().invoke(main, command, input=stdin, catch_exceptions=False)


def survivors(processes, seconds=20):
    """Wait for processes to end, and return those that have not. An orphan may stay a zombie."""

    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + seconds
    while (alive := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return alive
