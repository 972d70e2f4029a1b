"""A run of rows with its own postings and vectors. It never changes once built."""

from collections.abc import Callable
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from lkb.memo import Memo
from sts.progress import progress_bar
from sts.search.analysis import shared_analyser
from sts.search.postings import Postings
from sts.search.rows import Strings
from sts.search.vectors import Cells, quantised

_LEMMA = attrgetter("lemma")


class Segment(NamedTuple):
    texts: Strings
    fields: Strings
    postings: Postings
    cells: Cells

    @classmethod
    def build(
        cls, texts: Strings, fields: Strings, advance: Callable[[float], None] = lambda _: None
    ) -> "Segment":
        analyser, numbers = shared_analyser(), dict[str, int]()
        number = Memo[str, int](
            lambda lemma: numbers.setdefault(analyser.term(lemma), len(numbers))
        )
        codes = np.empty((texts.size, analyser.dimensions), np.int8)
        lengths, tokens = np.empty(texts.size, np.int64), []
        rows = slice(0)
        for block in analyser.blocks(texts.each()):
            rows = slice(rows.stop, rows.stop + len(block))
            codes[rows], lengths[rows] = quantised(analyser.vectors(block)), list(map(len, block))
            lemmas = map(_LEMMA, chain.from_iterable(block))
            tokens.append(np.fromiter(map(number.__getitem__, lemmas), np.int32))
            advance(len(block))
        postings = Postings.build(list(numbers), np.concatenate(tokens), lengths)
        return cls(texts, fields, postings, Cells.build(codes))


def with_rows(
    segments: tuple[Segment, ...], texts: Strings, fields: Strings, show_progress: bool = False
) -> tuple[Segment, ...]:
    """Add rows. Each segment stays over four times the next, so there are few and most are kept."""
    if not texts.size:
        return segments
    while segments and segments[-1].texts.size <= 4 * texts.size:
        texts = Strings.joined([segments[-1].texts, texts])
        fields = Strings.joined([segments[-1].fields, fields])
        segments = segments[:-1]
    with progress_bar("Indexing", texts.size, show_progress) as advance:
        return (*segments, Segment.build(texts, fields, advance))
