import os
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor

import psutil
import pytest

from lkb.processes import process_pool
from tests.support import survivors

UNGUARDED_SCRIPT = """
import os, time
from lkb.processes import process_pool
with process_pool(2) as pool:
    pool.submit(time.sleep, 600)
    print(pool.submit(os.getpid).result(), flush=True)
    time.sleep(600)
"""


def test_workers_are_prepared_and_stop_with_the_block(tmp_path):
    with process_pool(1, lambda: os.chdir(tmp_path), {"LKB_COLOUR": "blue"}) as pool:
        assert pool.submit(os.getcwd).result() == str(tmp_path)
        assert pool.submit(os.getenv, "LKB_COLOUR").result() == "blue"
        worker = psutil.Process(pool.submit(os.getpid).result())
        pool.submit(time.sleep, 600)
    assert survivors([worker]) == []


def test_the_death_of_a_worker_is_raised():
    with process_pool(1) as pool, pytest.raises(BrokenExecutor):
        pool.submit(os._exit, 1).result()


def test_busy_and_idle_workers_die_with_a_killed_parent(tmp_path):
    (script := tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert worker in [process.pid for process in family]
    assert survivors(family) == []
