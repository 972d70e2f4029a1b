"""A file of pairs with its features beside each row, streamed."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from lkb.errors import InputError
from lkb.io.tables.read import Table, distinct_names
from lkb.paths import StrPath
from sts.datasets.pair_files import checked_rows
from sts.models.loading import load
from sts.models.settings import parse_settings
from sts.models.systems import system_module
from sts.network import Network
from sts.papers.analysis import SENTENCES_KEPT
from sts.papers.pair_features import MAX_CHARACTERS, PairFeatures
from sts.papers.scorer import PaperScorer
from sts.progress import progress_bar


def system_features(system: str, settings: Mapping[str, Any], kb: Network) -> PairFeatures:
    """Return a system's features, not yet fitted."""
    features: PairFeatures = parse_settings(system_module(system).Settings, settings).extractor(kb)
    return features


def model_features(model: StrPath, kb: Network) -> PairFeatures:
    scorer = load(model, kb)
    if not isinstance(scorer, PaperScorer):
        raise InputError(f"{model} is not an asapp, hybrid or inesc-id model")
    return scorer.features


def with_features(
    table: Table, features: PairFeatures, show_progress: bool = False
) -> tuple[Iterator[list[Any]], list[str]]:
    """Return the rows and their columns. Unfitted features are fitted on the first rows."""
    pairs = checked_rows(table, MAX_CHARACTERS)
    head = list(islice(pairs, SENTENCES_KEPT // 2))
    if not (fitting := [pair for _, pair in head if pair]):
        raise InputError(f"{table.name} has no pairs")
    if not hasattr(features, "resources_"):
        features.fit(fitting)

    def rows() -> Iterator[list[Any]]:
        remaining = chain(head, pairs)
        with progress_bar("Features", table.row_count, show_progress) as advance:
            while batch := list(islice(remaining, PaperScorer.batch_size)):
                good = [pair for _, pair in batch if pair]
                measured = iter(features.measure(good).round(6).tolist() if good else ())
                blank = [None] * len(features.columns_)
                yield from (
                    [*row.cells, *(next(measured) if pair else blank)] for row, pair in batch
                )
                advance(len(batch))

    return rows(), distinct_names([*table.columns, *features.columns_])
