"""Running the trained networks in ONNX Runtime."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import onnxruntime

from lkb.errors import ModelError
from sts.alignment.grid import Grid
from sts.alignment.lexicon import Lexicon

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

JUDGE = "judge.onnx"
NEITHER, FORWARD, BACKWARD, BOTH = range(4)


class Verdicts(NamedTuple):
    scores: np.ndarray
    logits: np.ndarray
    """For NEITHER, FORWARD (only `a` implies `b`), BACKWARD and BOTH."""
    hidden: np.ndarray
    """By pair: features of the pair in any order, of `a` then `b`, and of `b` then `a`."""


def judge_inputs(grid: Grid, lexicon: Lexicon) -> dict[str, np.ndarray]:
    inputs = {"cells": grid.cells}
    for side, words in (("a", grid.a), ("b", grid.b)):
        inputs[f"vectors_{side}"] = lexicon.vectors.take(words["row"], axis=0)
        inputs[f"traits_{side}"] = words["traits"].astype(np.int32)
    return inputs


def open_session(path: Path) -> Any:
    """A session has no threads of its own, so it survives a fork. `in_threads` shares the work."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each shape of input
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise ModelError(f"{path} is missing or damaged: {error}") from None


def thread_count() -> int:
    """Return OMP_NUM_THREADS, which process pools set for their workers, or the cores at hand."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(1, int(limit))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], threads: int
) -> Iterator[Outcome]:
    if threads < 2:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
