"""PAPEL: triples, each with an optional ` :: register;domain;variety`."""

import re
from collections.abc import Iterator, Sequence

from lkb.sources.collector import Collector
from lkb.sources.files import SourceFile, rows_of
from lkb.sources.labels import labels_in, whole_word_labels
from lkb.sources.readers.triples import add_triples

_MARKS = re.compile(r" ?::.*")


def _uses(text: str, collector: Collector) -> Iterator[tuple[int, frozenset[str]]]:
    # A row does not say which of its words the marks belong to, so they count for both.
    for row in rows_of(text):
        triple, _, marks = row.partition("::")
        if len(fields := triple.split()) == 3:
            labels = labels_in(marks)
            yield collector.number(fields[0]), labels
            yield collector.number(fields[2]), labels


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    text = "\n".join(file.text() for file in files)
    triples, marked = _MARKS.subn("", text)
    add_triples(triples, collector, counted=False)
    if marked:
        collector.parsed.labels = whole_word_labels(_uses(text, collector))
