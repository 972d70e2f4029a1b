"""ConceptNet's assertions, streamed. The columns are: URI, relation, start, end and JSON."""

from collections.abc import Sequence

from lkb.pos import UNKNOWN, parse_pos
from lkb.relations import BY_NAME
from lkb.sources.collector import MALFORMED, OTHER_LANGUAGE, OTHER_RELATION, Collector
from lkb.sources.files import SourceFile

_RELATIONS = {
    f"/r/{theirs}": BY_NAME[ours].code
    for theirs, ours in {
        "Synonym": "synonym",
        "Antonym": "antonym",
        "IsA": "hypernym",
        "InstanceOf": "hypernym",
        "MannerOf": "hypernym",  # Between verbs: "A is a specific way to do B".
        "PartOf": "part-of",
        "HasA": "has-part",
        "MadeOf": "made-of",
        "Causes": "causes",
        "CreatedBy": "produced-by",
        "UsedFor": "has-purpose",
        "AtLocation": "has-place",
        "SimilarTo": "similar-to",
        "Entails": "entails",
        "HasContext": "in-domain",
        "RelatedTo": "related-to",
    }.items()
}
_POS = {letter: parse_pos(letter) for letter in "nvasr"}
_PORTUGUESE = "/c/pt/"
# Crowd-written rows also relate whole clauses, such as "estão com sono".
_MAX_WORDS = 3


def _term(uri: str) -> tuple[str, int]:
    word, _, sense = uri.removeprefix(_PORTUGUESE).partition("/")
    return word, _POS.get(sense.partition("/")[0], UNKNOWN)


def _add(line: bytes, collector: Collector) -> str | None:
    """Add a row that mentions Portuguese, or return why it is left out."""
    try:
        _, name, start, end, _ = line.decode().split("\t", 4)
    except ValueError:
        return MALFORMED
    if not (start.startswith(_PORTUGUESE) and end.startswith(_PORTUGUESE)):
        return OTHER_LANGUAGE
    if name not in _RELATIONS:
        return OTHER_RELATION
    (a, pos_a), (b, pos_b) = _term(start), _term(end)
    if max(a.count("_"), b.count("_")) >= _MAX_WORDS:
        return f"phrase of more than {_MAX_WORDS} words"
    collector.relate(a, _RELATIONS[name], b, pos_a, pos_b)
    return None


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    portuguese, foreign = _PORTUGUESE.encode(), 0
    for file in files:
        for line in file.lines():
            if portuguese not in line and line.startswith(b"/a/"):
                foreign += 1
                continue
            collector.count()
            if reason := _add(line, collector):
                collector.skip(reason)
    collector.count(foreign)
    collector.skip(OTHER_LANGUAGE, foreign)
