"""PULO: `offset-pos<TAB>word<TAB>confidence`."""

from collections.abc import Iterable, Iterator, Sequence

from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.readers.aligned import Sense, add_senses, synset_key

# Scores come in two clusters: 55, and about 2 for senses that were aligned automatically.
_AUTOMATIC_BELOW = 10
_AUTOMATIC_WEIGHT = 0.5


def _senses(rows: Iterable[Sequence[str]], collector: Collector) -> Iterator[Sense]:
    for row in rows:
        collector.count()
        try:
            offset, word, score = row
            weight = _AUTOMATIC_WEIGHT if float(score) < _AUTOMATIC_BELOW else 1.0
        except ValueError:
            collector.skip(MALFORMED)
            continue
        if key := synset_key(offset.removeprefix("por-30-")):
            yield key, word, weight
        else:
            collector.skip(MALFORMED)


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    lines = (row for file in files for row in rows_of(file.text()))
    rows = (line.split("\t") for line in lines if not line.startswith("synset\t"))
    add_senses(_senses(rows, collector), {}, collector)
