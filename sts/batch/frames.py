"""Scoring the rows of a pandas or Dask DataFrame."""

import uuid
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from lkb.errors import InputError, TableError, warn
from lkb.io.tables.columns import ColumnChoice
from lkb.io.tables.read import SAMPLE_ROWS
from lkb.io.tables.roles import cell_text
from lkb.paths import StrPath
from sts.batch.bundle import fingerprint
from sts.batch.cores import predict_on_cores
from sts.batch.rows import answer_cells, answer_columns, kept_names
from sts.datasets.checks import checked_pair
from sts.datasets.pair_files import FIRST, SECOND
from sts.models.loading import scorer_for
from sts.models.scorer import Scorer
from sts.models.systems import DEFAULT_MODEL
from sts.network import Network


@dataclass(frozen=True)
class _FrameScorer:
    scorer: Scorer | Callable[[], Scorer]
    """On a cluster, a function that finds the copy that the worker was sent."""
    columns: tuple[Hashable, Hashable]
    probabilities: bool
    keep_going: bool
    jobs: int | None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __dask_tokenize__(self) -> str:
        return self.token

    def __call__(self, frame: Any) -> Any:
        scorer = self.scorer if isinstance(self.scorer, Scorer) else self.scorer()
        sides = (frame[name].to_numpy(object, na_value=None) for name in self.columns)
        pairs, skipped = [], []
        for position, (a, b) in enumerate(zip(*sides, strict=True)):
            try:
                pairs.append(checked_pair(a, b, scorer.max_characters))
            except InputError as error:
                if not self.keep_going:
                    raise type(error)(f"row {frame.index[position]}: {error}") from None
                skipped.append(position)
        found = predict_on_cores(scorer, pairs, self.jobs)
        return self.extended(frame, answer_cells(found, self.probabilities, skipped))

    def extended(self, frame: Any, answers: list[Any]) -> Any:
        added = answer_columns(self.probabilities)
        import pandas

        new = pandas.DataFrame(answers, columns=list(added)).astype(added)
        names = [name for name in frame.columns if isinstance(name, str)]
        kept = frame.rename(columns=dict(zip(names, kept_names(names, added), strict=True)))
        return kept.assign(**{name: new[name].array for name in added})


def _no_rows(lazy_frame: Any) -> Any:
    from dask.dataframe.utils import make_meta

    return make_meta(lazy_frame)


def _text_columns(frame: Any, a: Hashable, b: Hashable) -> tuple[Hashable, Hashable]:
    names = list(frame.columns)
    if a is None and b is None:
        # A Dask frame stays lazy, so its names alone must tell.
        top = (_no_rows(frame) if hasattr(frame, "map_partitions") else frame).head(SAMPLE_ROWS)
        cells = [list(map(cell_text, column)) for column in top.to_numpy(object, na_value=None).T]
        with suppress(TableError):
            choice = ColumnChoice((FIRST, SECOND), list(map(str, names)), cells, (), "the frame")
            a, b = (names[choice.positions[role]] for role in "ab")
            if choice.passed_over():
                warn(f"scoring the columns {a!r} and {b!r}; a= and b= choose others")
    if a not in names or b not in names:
        raise InputError(f"name the two text columns with a= and b=, from: {names}")
    return a, b


def _default_client() -> Any:
    try:
        from distributed import default_client

        return default_client()
    except (ImportError, ValueError):
        return None


def score_frame(
    frame: Any,
    a: Hashable = None,
    b: Hashable = None,
    model: Scorer | StrPath = DEFAULT_MODEL,
    *,
    kb: Network = None,
    client: Any = None,
    probabilities: bool = False,
    keep_going: bool = False,
    jobs: int | None = None,
) -> Any:
    """Return `frame` with `score` and `entailment` for its columns `a` and `b`.

    A Dask frame stays lazy. With a `client`, or a default one, the model, the network and the
    edits go to each worker once, and stay there for later calls.
    """
    scorer = scorer_for(model, kb)
    work = _FrameScorer(scorer, _text_columns(frame, a, b), probabilities, keep_going, jobs)
    if not hasattr(frame, "map_partitions"):
        return work(frame)
    if client := client or _default_client():
        from sts.batch.cluster import send_scorer, worker_scorer

        name = f"sts-{fingerprint(scorer)}"
        send_scorer(client, scorer, name)
        work = replace(work, scorer=partial(worker_scorer, name))
    return frame.map_partitions(replace(work, jobs=1), meta=work.extended(_no_rows(frame), []))
