"""Against a real `dask scheduler` and two `dask worker` processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any, NamedTuple

import pandas as pd
import pytest

import lkb
import sts
from sts.batch.rows import ScoredTable
from sts.models.overlap.system import PlusScorer
from tests.scoring.sts_command import EXAMPLES, run_sts
from tests.support import require

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
FRAME = pd.concat([pd.read_csv(EXAMPLES)] * 2, ignore_index=True)


class Cluster(NamedTuple):
    client: Any
    address: str
    workers: list[subprocess.Popen]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    require(find_spec("distributed"), "the dask extra")
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.kill)
            return process

        record = folder / "scheduler.json"
        start("scheduler", "--port", 0, "--scheduler-file", record)
        deadline = time.monotonic() + 120
        while not (record.exists() and record.read_text().endswith("}")):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.2)
        address = json.loads(record.read_text())["address"]
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", folder)
        workers = [start("worker", address, *options) for _ in range(2)]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield Cluster(client, address, workers)


@pytest.fixture
def edited_db(own_db):
    lkb.open(own_db).add("sopa", "synonym", "satélite")
    return own_db


def test_a_frame_is_scored_without_the_clients_files(cluster, edited_db, tiny_db):
    import dask.dataframe as dd

    expected = sts.score_frame(FRAME, model="cosine+", kb=edited_db)
    assert not expected.equals(sts.score_frame(FRAME, model="cosine+", kb=tiny_db))
    frame = dd.from_pandas(FRAME, npartitions=4)
    on_threads = sts.score_frame(frame, model="cosine+", kb=edited_db).compute(scheduler="threads")
    lazy = sts.score_frame(frame, model="cosine+", kb=edited_db, client=cluster.client)
    edited_db.parent.rename(edited_db.parent.with_name("moved-away"))
    for scored in (on_threads, cluster.client.compute(lazy).result()):
        assert scored.values.tolist() == expected.values.tolist()


def test_parts_equal_the_local_run_though_a_worker_is_killed(
    cluster, edited_db, tmp_path, monkeypatch
):
    monkeypatch.setattr(PlusScorer, "batch_size", 2)
    for number in range(4):
        FRAME[number * 12 : number * 12 + 12].to_parquet(tmp_path / f"{number}.parquet")

    def score(out, *more):
        options = ("--model", "cosine+", "--pairs", tmp_path / "*.parquet", "--out", tmp_path / out)
        return run_sts("score", *options, *more, db=edited_db).stderr

    def save_then_kill(*arguments, save=ScoredTable.save):
        save(*arguments)
        cluster.workers[0].kill()

    score("local")
    plugins = cluster.client.run(lambda dask_worker: sorted(dask_worker.plugins))
    monkeypatch.setattr(ScoredTable, "save", save_then_kill)
    assert "Scored 4 of 4" in score("remote", "--scheduler", cluster.address)
    assert pd.read_parquet(tmp_path / "remote").equals(pd.read_parquet(tmp_path / "local"))
    left = cluster.client.run(lambda dask_worker: sorted(dask_worker.plugins))
    assert len(left) == 1 and left.items() <= plugins.items()

    (tmp_path / "remote" / "2.parquet").unlink()
    assert "Scored 1 of 4" in score("remote", "--scheduler", cluster.address)


def test_a_worker_with_another_release_is_refused(cluster, tiny_db, monkeypatch):
    from sts.batch.cluster import ScorerPlugin

    def send_from_another_release(client, scorer, name):
        plugin = ScorerPlugin(scorer, name)
        plugin._release = "99"
        client.register_plugin(plugin)

    monkeypatch.setattr("sts.batch.cluster.send_scorer", send_from_another_release)
    options = ("--model", "cosine+", "--pairs", EXAMPLES, "--scheduler", cluster.address)
    assert "install 99 on them all" in run_sts("score", *options, db=tiny_db).stderr


def test_an_unreachable_scheduler(tiny_db, monkeypatch):
    require(find_spec("distributed"), "the dask extra")
    monkeypatch.setattr("sts.batch.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        options = ("--model", "cosine+", "--pairs", EXAMPLES, "--scheduler", address)
        assert "cannot reach a Dask scheduler" in run_sts("score", *options, db=tiny_db).stderr
