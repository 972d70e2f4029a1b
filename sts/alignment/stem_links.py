"""The word links of an explanation: by stem, by lemma, and by one or two relations."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lkb import KnowledgeBase
from lkb.graph.adjacency import Adjacency
from lkb.relations import BY_CODE
from lkb.text.tokens import Token, plain_stem, tokens
from sts.alignment.stems import ALPHA, BETA, DEFAULT_GRAPH, Unshared, sources_graph, sureness
from sts.results import Reasons, WordLink

Match = tuple[str, str, dict[str, Any]]
"""A stem of each text, and the other fields of their WordLink."""


def _reach(words: Unshared, side: int, graph: Adjacency) -> dict[int, tuple[int, str]]:
    """Return each neighbour of a text's words, with the surest of the words that reach it."""
    steps = []
    for word, stems in words.stems_by_id[side].items():
        edges = np.arange(*graph.starts[word : word + 2])
        near = zip(sureness(graph, edges).tolist(), graph.targets[edges].tolist(), strict=True)
        steps += [(sure, min(stems), target) for sure, target in near]
    return {target: (sure, stem) for sure, stem, target in sorted(steps)}


def _network_matches(words: Unshared, kb: KnowledgeBase, graph: str) -> Iterator[Match]:
    """Yield the closest matches first."""
    snapshot = kb.snapshot()
    first, second = words.stems_by_id
    for word in sorted(first.keys() & second.keys()):
        yield min(first[word]), min(second[word]), {"relation": "lemma", "weight": ALPHA}
    for ends, step in sorted(words.joined(0, [graph]).items(), key=lambda it: it[1])[::-1]:
        name, sources = BY_CODE[step.relation].name, snapshot.graphs.source_names(step.sources)
        yield *ends, {"relation": name, "weight": ALPHA, "votes": step.votes, "sources": sources}
    near_a, near_b = (_reach(words, side, sources_graph(snapshot, graph)) for side in (0, 1))
    between = sorted(near_a.keys() & near_b.keys(), key=lambda n: -min(near_a[n][0], near_b[n][0]))
    for node in between:
        via = snapshot.vocabulary.words[node]
        yield (
            near_a[node][1],
            near_b[node][1],
            {"relation": "two-steps", "weight": BETA, "via": via},
        )


def _link(a: Token, b: Token, **fields: Any) -> WordLink:
    return WordLink(a.text, b.text, span_a=(a.start, a.end), span_b=(b.start, b.end), **fields)


def align(a: str, b: str, kb: KnowledgeBase | None, graph: str = DEFAULT_GRAPH) -> Reasons:
    """Link each word to its closest match in the other text. Without `kb`, only stems match."""
    sides = tokens(a), tokens(b)
    by_stem: list[dict[str, list[Token]]] = [{}, {}]
    for side, found in zip(sides, by_stem, strict=True):
        for token in side:
            found.setdefault(plain_stem(token.text.lower()), []).append(token)

    links = []
    linked = [set(by_stem[0].keys() & by_stem[1].keys()) for _ in sides]
    for stem in linked[0]:
        for one, other in zip(by_stem[0][stem], by_stem[1][stem], strict=False):
            relation = "same" if one.text.lower() == other.text.lower() else "stem"
            links.append(_link(one, other, relation=relation, weight=1.0))
    if kb is not None:
        words = Unshared(kb.snapshot(), *([token.text for token in side] for side in sides))
        for first, second, fields in _network_matches(words, kb, graph):
            if first not in linked[0] or second not in linked[1]:
                links.append(_link(by_stem[0][first][0], by_stem[1][second][0], **fields))
                linked[0].add(first)
                linked[1].add(second)

    unmatched_a, unmatched_b = (
        [found[0].text for stem, found in by_stem[side].items() if stem not in linked[side]]
        for side in (0, 1)
    )
    links.sort(key=lambda link: (link.span_a, link.span_b))
    return Reasons(links, unmatched_a, unmatched_b, [])
