"""Embedding the texts of a file, a block at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from lkb.io.tables.read import TableOptions, read_table
from lkb.paths import StrPath
from sts.datasets.checks import checked_text
from sts.datasets.pair_files import TEXT
from sts.models.shipped.embedder import embed

_TEXTS_IN_A_BLOCK, _DECIMALS = 2048, 6


def texts_of(path: StrPath, options: TableOptions, say: Callable[[str], None]) -> Iterator[str]:
    with read_table(path, [TEXT], options) as table:
        for row in table:
            yield checked_text(row.values[0], f"{table.place(row.line)}: the text")
    for note in table.notes:
        say(note)


def embedded(texts: Iterable[str]) -> Iterator[tuple[str, list[float]]]:
    remaining = iter(texts)
    while block := list(islice(remaining, _TEXTS_IN_A_BLOCK)):
        yield from zip(block, embed(block).astype(float).round(_DECIMALS).tolist(), strict=True)
