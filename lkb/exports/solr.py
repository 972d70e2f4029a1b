"""Synonym rules for Solr, Elasticsearch and OpenSearch that are safe to search with.

Each rule expands one word in one direction. Lucene never applies a rule to another's output, so
a word with two senses does not join the synonyms of one to those of the other.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import TextIO

import numpy as np

from lkb.errors import InputError
from lkb.exports.search_terms import SearchTerms, words_in
from lkb.exports.selection import Selection
from lkb.graph.adjacency import Adjacency
from lkb.io.tables.source import TableOptions
from lkb.paths import StrPath
from lkb.relations import BY_CODE, HYPERNYM, HYPONYM, SYNONYM, parse_relations
from lkb.storage.layout import LABELS, USER_BIT

DEFAULT_CONFIDENCE = 0.7
DEFAULT_LIMIT = 4
_EXAMPLES_IN_A_NOTE = 5
# Dictionaries give these a harmless sense (anal for anual), but texts mostly use another.
_RISKY_WORDS = (
    "anal bicha boceta broche buceta cacete cadela coito gozar gozo grelo pica piranha porra "
    "punheta puto rabo rola tesão transar trepar veado"
)


def _codes(selection: Selection) -> list[int]:
    codes = parse_relations(selection.relation) or {SYNONYM}
    if not codes <= {SYNONYM, HYPERNYM, HYPONYM}:
        raise InputError("search rules can follow only synonym, hyponym and hypernym")
    return sorted(codes)


def _backwards(edges: Adjacency, words: np.ndarray) -> np.ndarray:
    """Return the confidence of each relation as seen from its other word."""
    inverse = np.array([BY_CODE[code].inverse if code in BY_CODE else 0 for code in range(256)])
    backwards = np.empty_like(edges.confidence)
    backwards[np.lexsort((inverse[edges.relation], words, edges.targets))] = edges.confidence[
        np.lexsort((edges.relation, edges.targets, words))
    ]
    return backwards


def _unwanted(selection: Selection) -> np.ndarray:
    """Return the ids of the words that no search should be widened to."""
    rows = list(selection.snapshot.vocabulary.labels.items())
    ids, labels = np.array(rows, np.int64).reshape(-1, 2).T
    unwanted = labels & LABELS["obscene"] != 0
    if selection.variety:
        either = LABELS["pt-PT"] | LABELS["pt-BR"]
        unwanted |= labels & either == either - LABELS[selection.variety]
    risky = selection.snapshot.database.spelled(_RISKY_WORDS.split())
    return np.append(ids[unwanted], [entry.id for entry in risky.values()])


def _expansions(
    selection: Selection, codes: list[int], least: float, wanted: set[int] | None
) -> Iterator[tuple[int, int, bool]]:
    """Yield (word, what a search for it should also find, whether the user said so), best first."""
    edges = selection.snapshot.adjacency(
        selection.graph.name, tuple(BY_CODE[code].name for code in codes), selection.pos
    )
    words, users_own = edges.row_words(), edges.sources & USER_BIT != 0
    # A search finds every use of the added word, so it too must usually mean the searched one.
    sureness = np.minimum(edges.confidence, _backwards(edges, words))
    keep = users_own | (sureness >= np.float32(least)) & ~np.isin(
        edges.targets, _unwanted(selection)
    )
    keep &= np.isin(edges.relation, codes)
    if wanted is not None:
        keep &= np.isin(edges.targets, list(wanted))
    places = np.flatnonzero(keep)
    places = places[np.lexsort((-sureness[places], ~users_own[places], words[places]))]
    return zip(
        *(column[places].tolist() for column in (words, edges.targets, users_own)), strict=True
    )


def write_solr(
    selection: Selection,
    stream: TextIO,
    limit: int = DEFAULT_LIMIT,
    vocabulary: StrPath | Iterable[str] | None = None,
    keep_stop_words: bool = False,
    table: TableOptions | None = None,
) -> int:
    if not isinstance(limit, int) or limit < 0:
        raise InputError(f"limit must be a whole number from 0, not {limit!r}")
    codes = _codes(selection)
    least = DEFAULT_CONFIDENCE if selection.min_confidence is None else selection.min_confidence
    wanted = None if vocabulary is None else words_in(vocabulary, table, selection)
    terms = SearchTerms(selection, keep_stop_words)

    added: dict[int, list[int]] = {}
    refused: dict[str, None] = {}
    for word, group in groupby(_expansions(selection, codes, least, wanted), itemgetter(0)):
        found = list(group)
        users = [target for _, target, users_own in found if users_own]
        others = (target for _, target, users_own in found if not users_own and terms.of(target))
        added[word] = [*users, *islice(others, max(limit - len(users), 0))]
        if users:
            refused |= {
                selection.words[each]: None for each in (word, *users) if not terms.of(each)
            }
    # A word with two spellings needs a rule even if it has no synonym.
    in_graph = np.diff(selection.adjacency.starts) > 0
    spelled_twice = (
        w for w in terms.other_spellings if in_graph[w] and (wanted is None or w in wanted)
    )

    rules = []
    for word in {*added, *spelled_twice}:
        searched = terms.of(word)
        found_too = dict.fromkeys(
            searched + [t for each in added.get(word, ()) for t in terms.of(each)]
        )
        if searched and len(found_too) > 1:
            rules.append(f"{', '.join(searched)} => {', '.join(found_too)}\n")

    head = [selection.title, f"One-way rules with a confidence of {least:g} or more, from:"]
    stream.writelines(f"# {line}\n" for line in head + [s.attribution for s in selection.sources])
    stream.writelines(sorted(rules))
    if refused:
        selection.notes.append(
            f"Left out {len(refused):,} of your own terms, which hold a stop word (see "
            f"--keep-stop-words) or a sign that tokenisers drop: "
            + ", ".join(islice(refused, _EXAMPLES_IN_A_NOTE))
        )
    return len(rules)
