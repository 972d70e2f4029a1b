"""OpenThesaurus's text export: `#` comments, then `a;b;c` for each synset."""

from collections.abc import Sequence

from lkb.pos import UNKNOWN
from lkb.sources.collector import Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.parsed import Synset


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    rows = [row for file in files for row in rows_of(file.text_in_any_encoding())]
    collector.count(len(rows))
    for position, row in enumerate(rows, 1):
        if len(words := [word for word in map(str.strip, row.split(";")) if word]) < 2:
            collector.skip("synset of one word")
        else:
            collector.add_synset(
                Synset(str(position), UNKNOWN, tuple(map(collector.number, words)))
            )
