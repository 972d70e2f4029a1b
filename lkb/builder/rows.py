"""The rows of each table of the database, in the order of its columns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from lkb.builder.forms import Forms
from lkb.builder.network import Network
from lkb.builder.vocabulary import Vocabulary
from lkb.builder.votes import Relations
from lkb.morphology.normal_form import unaccented
from lkb.relations import BY_CODE
from lkb.sources.parsed import ParsedSource
from lkb.storage import layout

Row = tuple[Any, ...]
_ROWS_AT_A_TIME = 100_000


def _zipped(*columns: np.ndarray) -> Iterator[Row]:
    for start in range(0, len(columns[0]), _ROWS_AT_A_TIME):
        parts = [column[start : start + _ROWS_AT_A_TIME].tolist() for column in columns]
        yield from zip(*parts, strict=True)


def sources(parsed_sources: Mapping[str, ParsedSource], relations: Relations) -> Iterator[Row]:
    for place, (name, parsed) in enumerate(parsed_sources.items()):
        skipped = json.dumps(parsed.skipped, sort_keys=True)
        attested = int(np.count_nonzero(relations.sources & (1 << place)))
        yield place, name, parsed.rows_read, skipped, attested


def relation_types() -> Iterable[Row]:
    return map(tuple, BY_CODE.values())


def words(vocabulary: Vocabulary, forms: Forms) -> Iterator[Row]:
    texts = np.array(vocabulary.words, object)
    pt_pt, pt_br = np.full((2, len(texts)), None)
    for place, spelling in vocabulary.varieties.items():
        pt_pt[place] = spelling.pt_pt if spelling.pt_pt != spelling.word else None
        pt_br[place] = spelling.pt_br if spelling.pt_br != spelling.word else None
    return _zipped(
        np.arange(len(texts)),
        texts,
        vocabulary.zipf,
        *forms.votes.T,
        vocabulary.headword,
        vocabulary.labels,
        pt_pt,
        pt_br,
    )


def spellings(vocabulary: Vocabulary) -> Iterator[Row]:
    for form in sorted(vocabulary.spellings):
        plain = unaccented(form)
        yield form, vocabulary.spellings[form], None if plain == form else plain


def analyses(forms: Forms) -> Iterator[Row]:
    join, pack = layout.WORD_SEPARATOR.join, layout.ENTRY.pack
    for form, entries in forms.entries.items():
        packed = [pack(e.id, e.zipf, *e.pos_votes, e.votes, e.headword) for e in entries]
        lemmas = join(forms.lemmas[form]) if form in forms.lemmas else None
        yield form, join([entry.word for entry in entries]), b"".join(packed), lemmas


def relations(merged: Relations) -> Iterator[Row]:
    return _zipped(
        merged.a, merged.type, merged.b, merged.pos_a, merged.pos_b, merged.votes, merged.sources
    )


def answers(
    vocabulary: Vocabulary, network: Network, chosen: np.ndarray, core_bit: int
) -> Iterator[Row]:
    keys = layout.answers_id(network.word.astype(np.int64), network.relation)
    # The sort is stable, so among equals the more common word leads.
    ranks = (keys << 16 | layout.FULL_CONFIDENCE - network.confidence)[chosen]
    order = np.flatnonzero(chosen)[np.argsort(ranks, kind="stable")]
    # A name keeps its capital where the core gives it, but the sources' caranguejo is no sign.
    size, names = len(vocabulary.words), vocabulary.capitalised
    written = np.array(vocabulary.words * 2, object)
    written[[size + word for word in names]] = list(names.values())
    spelling = (network.target + size * (network.sources & core_bit != 0))[order]
    facts = np.empty(len(order), [(name, layout.ARRAY_TYPES[name]) for name in layout.FACT_TYPES])
    for name in layout.FACT_TYPES:
        facts[name] = getattr(network, name)[order]
    texts, packed = written[spelling].tolist(), facts.tobytes()
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    join, size = layout.WORD_SEPARATOR.join, layout.FACT.size
    for key, start, end in _zipped(keys[order[starts]], starts, np.append(starts, len(order))[1:]):
        yield key, join(texts[start:end]), packed[start * size : end * size]


def adjacency(network: Network) -> Iterator[Row]:
    for name, kind in layout.ARRAY_TYPES.items():
        yield name, getattr(network, name).astype(kind).tobytes()


def _numbered(
    parsed_sources: Mapping[str, ParsedSource],
) -> Iterator[tuple[int, str, ParsedSource, int]]:
    """Yield each source's id, name and content, with the id of its first synset."""
    first = 0
    for place, (name, parsed) in enumerate(parsed_sources.items()):
        yield place, name, parsed, first
        first += len(parsed.synsets)


def synsets(parsed_sources: Mapping[str, ParsedSource]) -> Iterator[Row]:
    for source, _, parsed, first in _numbered(parsed_sources):
        for number, synset in enumerate(parsed.synsets, first):
            english = "\t".join(synset.english) or None
            yield number, source, synset.key, synset.pos, synset.definition, english


def synset_members(
    parsed_sources: Mapping[str, ParsedSource], vocabulary: Vocabulary
) -> Iterator[Row]:
    for _, name, parsed, first in _numbered(parsed_sources):
        ids = vocabulary.ids[name].tolist()
        for number, synset in enumerate(parsed.synsets, first):
            weights = synset.weights or (1.0,) * len(synset.members)
            members = sorted(zip(map(ids.__getitem__, synset.members), weights, strict=True))
            # Two spellings of one member keep the higher weight, which sorts last.
            yield from ((number, word, weight) for word, weight in dict(members).items())


def synset_links(parsed_sources: Mapping[str, ParsedSource]) -> Iterator[Row]:
    for _, _, parsed, first in _numbered(parsed_sources):
        number = {synset.key: place for place, synset in enumerate(parsed.synsets, first)}
        links = set()
        for a, code, b in parsed.synset_links:
            if a in number and b in number:
                link = (code, number[a], number[b])
                links.add(min(link, (BY_CODE[code].inverse, number[b], number[a])))
        yield from sorted((a, code, b) for code, a, b in links)


def definitions(
    parsed_sources: Mapping[str, ParsedSource], vocabulary: Vocabulary
) -> Iterator[Row]:
    for source, name, parsed, _ in _numbered(parsed_sources):
        ids = vocabulary.ids[name].tolist()
        for definition in parsed.definitions:
            yield None, ids[definition.word], source, definition.pos, definition.text
