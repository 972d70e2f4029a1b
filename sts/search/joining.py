"""Matching the rows of one table with those of another, whose texts are written differently."""

from collections.abc import Iterator, Sequence

from sts.network import Network
from sts.search.index import Index, Reranker, search_given
from sts.search.mismatch import DIFFERENT
from sts.search.rows import Hit, Rows, text_columns

DEFAULT_THRESHOLD, DEFAULT_RERANKER = 0.2, None


def best_matches(
    index: Index, texts: Sequence[str], threshold: float | None = None
) -> Iterator[Hit | None]:
    least = DEFAULT_THRESHOLD if threshold is None else threshold
    for hits in search_given(index, texts, 1, least):
        yield hits[0] if hits and hits[0].mismatch in (None, DIFFERENT) else None


def join(
    left: Rows,
    right: Rows,
    column: str | None = None,
    right_column: str | None = None,
    *,
    threshold: float | None = None,
    rerank: Reranker = DEFAULT_RERANKER,
    kb: Network = None,
) -> list[Hit | None]:
    """Return for each row of `left` its best match in `right`, or None under `threshold` (0.2).

    The columns name the key of each side's text. For sentences, give `rerank="accurate"`.
    """
    texts = [row[0] for row in text_columns(left, column, one=True)[0]]
    return list(best_matches(Index(right, right_column, kb=kb, rerank=rerank), texts, threshold))
