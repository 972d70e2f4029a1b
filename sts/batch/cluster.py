"""Scoring on a Dask cluster. Workers need lkb-pt installed, and none of the client's files."""

import json
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from lkb.errors import InputError, LkbError
from sts.batch.bundle import bundle, open_bundle
from sts.batch.engine import Answer
from sts.datasets.checks import Pair
from sts.models.scorer import Scorer
from sts.results import Predictions

CONNECT_SECONDS = 10
_BATCHES_PER_THREAD = 3
_SECONDS_BETWEEN_COUNTS = 2
_loading = threading.Lock()


class ScorerPlugin(WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands a plugin once to each worker, also to one that joins or restarts."""

    idempotent = True

    def __init__(self, scorer: Scorer, name: str) -> None:
        self.name, self._release = name, version("lkb-pt")
        self._files = bundle(scorer)
        self._scorer: Scorer | None = None

    def setup(self, worker: Any) -> None:
        self._folder = Path(worker.local_directory) / self.name

    def scorer(self) -> Scorer:
        """Load in the first task, since `setup` would hold up the worker's heartbeat."""
        with _loading:
            if self._scorer is None and (own := version("lkb-pt")) != self._release:
                raise LkbError(f"a worker has lkb-pt {own}; install {self._release} on them all")
            if self._scorer is None:
                self._scorer, self._files = open_bundle(self._files, self._folder), {}
            return self._scorer

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def send_scorer(client: Any, scorer: Scorer, name: str) -> None:
    plugin = ScorerPlugin(scorer, name)
    try:
        client.run_on_scheduler(version, "lkb-pt")  # it unpickles each task
        client.register_plugin(plugin)
    except Exception as error:  # Dask may wrap a worker's error in a bare one.
        raise LkbError(
            f"cannot send the model; do the scheduler and every worker have lkb-pt? {error}"
        ) from None


def worker_scorer(name: str) -> Scorer:
    plugin: ScorerPlugin = get_worker().plugins[name]
    return plugin.scorer()


def _predict(name: str, pairs: bytes) -> Predictions:
    return worker_scorer(name).predict_checked([(a, b) for a, b in json.loads(pairs)])


@contextmanager
def _failure_reported() -> Iterator[None]:
    try:
        yield
    except (KilledWorker, CancelledError, OSError) as error:
        raise LkbError(f"the cluster could not finish; run the command again. {error}") from None


class Cluster:
    def __init__(self, client: Any, name: str) -> None:
        self._client, self._name = client, name
        self._threads, self._next_count = 1, 0.0

    def window(self) -> int:
        if time.monotonic() >= self._next_count:
            with _failure_reported():
                self._threads = max(sum(self._client.nthreads().values()), 1)
            self._next_count = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return _BATCHES_PER_THREAD * self._threads

    def submit(self, pairs: list[Pair]) -> Answer:
        if self._client.status != "running":
            raise LkbError("lost the connection to the scheduler; run the command again")
        # As bytes, since Dask would search a list for tasks and keys, item by item.
        packed = json.dumps(pairs, ensure_ascii=False).encode()
        return Answer(
            self._client.submit(_predict, self._name, packed, pure=False), _failure_reported
        )


@contextmanager
def on_cluster(scorer: Scorer, address: str, say: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    name = f"sts-{uuid.uuid4().hex}"
    try:
        if not client.nthreads():
            say(f"Waiting for workers; start them with: dask worker {address}")
        send_scorer(client, scorer, name)
        yield Cluster(client, name)
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError, KeyError):
                client.unregister_worker_plugin(name)
        client.close()
