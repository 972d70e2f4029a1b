"""Trying an index on a log of queries, and choosing the threshold of its answers."""

from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lkb.errors import InputError
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.io.tables.roles import MISSING_MARKS
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.search.index import MAX_QUERY_CHARACTERS, Index
from sts.search.rows import TEXT, group_key

_QUERY = TEXT._replace(name="query", aliases=f"consulta mensagem message {TEXT.aliases}")
_EXPECTED = (
    "esperado esperada correto certa intent intenção grupo group entry entrada label position"
)
_NO_ENTRY = MISSING_MARKS | {"none", "nenhum", "nenhuma", "out_of_scope", "oos", "fora"}


class Confusion(NamedTuple):
    expected: str | None
    found: str
    times: int
    example: str


class Calibration(NamedTuple):
    """How an index did on a log. The last three shares are at `threshold`."""

    queries: int
    out_of_scope: int
    """How many of them have no right entry."""
    accuracy: float | None
    """The share of the others whose first hit is right."""
    threshold: float
    precision: float | None
    """The share of the answers that are right."""
    recall: float | None
    """The share of the queries with an entry that get it as their answer."""
    refused: float | None
    """The share of the queries without an entry that get no answer."""
    confusions: list[Confusion]
    """Wrong first hits, and answers to queries without an entry, the most frequent first."""


def threshold_for(scores: np.ndarray, right: np.ndarray, precision: float) -> float:
    """Return the threshold that gives most right answers at this precision, or else 1."""
    order = np.argsort(-scores, kind="stable")
    scores, hits = np.append(scores[order], 0), right[order].cumsum()
    fits = (hits >= precision * np.arange(1, len(hits) + 1) - 1e-9) & (scores[:-1] > scores[1:])
    if not (fits & (hits > 0)).any():
        return 1.0
    last = int((hits * fits).argmax())
    return round(float(scores[last : last + 2].mean()), 5)


def _share(found: np.ndarray) -> float | None:
    return round(float(found.mean()), 3) if len(found) else None


class _Entries:
    """An entry goes by its group's name, by the text of one of its rows, or by a row's position."""

    def __init__(self, index: Index) -> None:
        contents = index.collection().contents
        texts, labels = (
            list(map(group_key, own.each())) for own in (contents.texts, contents.labels)
        )
        self.names = [label or text for label, text in zip(labels, texts, strict=True)]
        keys = [*map(str, range(len(texts))), *texts, *self.names]
        self._named = dict(zip(map(str.casefold, keys), self.names * 3, strict=True))

    def named(self, expected: Any) -> str | None:
        key = group_key(expected).casefold()
        if key not in self._named and key not in _NO_ENTRY:
            raise InputError(
                f"the index has no entry {expected!r}; leave it empty if none is right"
            )
        return self._named.get(key)


def calibrate(index: Index, log: Iterable[tuple[str, Any]], precision: float = 0.9) -> Calibration:
    """Try `index` on (query, right entry) pairs, and find the threshold for a wanted precision.

    The entry is a group's name, a row's text or its position, or None if no entry is right.
    Set `index.threshold` to the result's to use it.
    """
    if not isinstance(precision, Real) or not 0 < precision <= 1:
        raise InputError(
            f"precision is a share above 0 and up to 1, such as 0.9, not {precision!r}"
        )
    entries = _Entries(index)
    asked = [(query, entries.named(expected)) for query, expected in log]
    if not asked or not len(index):
        raise InputError("there is no query to try" if len(index) else "the index is empty")
    hits = [hit for [hit] in index.search_many([query for query, _ in asked], 1)]
    found = [entries.names[hit.position] for hit in hits]
    scores = np.array([0 if hit.mismatch else hit.score for hit in hits])
    right = np.array([name == expected for name, (_, expected) in zip(found, asked, strict=True)])
    in_scope = np.array([expected is not None for _, expected in asked])
    threshold = threshold_for(scores, right, precision)
    answered = scores >= threshold
    wrong = np.flatnonzero(~right & (in_scope | answered)).tolist()
    examples = {(asked[n][1], found[n]): asked[n][0] for n in reversed(wrong)}
    counts = Counter((asked[n][1], found[n]) for n in wrong)
    return Calibration(
        len(asked),
        int((~in_scope).sum()),
        _share(right[in_scope]),
        threshold,
        _share(right[answered]),
        _share((right & answered)[in_scope]),
        _share(~answered[~in_scope]),
        [Confusion(*pair, times, examples[pair]) for pair, times in counts.most_common()],
    )


def read_log(
    index: Index, path: StrPath, options: TableOptions
) -> tuple[list[tuple[str, str]], list[str]]:
    """Return a file's queries with their right entries, and notes on what was skipped."""
    entries = _Entries(index)

    def checked(query: str, expected: str) -> tuple[str, str]:
        entries.named(expected)
        return checked_text(query, "the query", MAX_QUERY_CHARACTERS), expected

    expected = Role("expected", f"{_EXPECTED} {index.group or ''}")
    with read_table(path, [_QUERY, expected], options) as table:
        return [pair for _, pair in table.checked(checked) if pair], table.notes
