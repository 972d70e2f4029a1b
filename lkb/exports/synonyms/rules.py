"""Which queries should also find which words.

Each rule widens one query in one direction, and no engine applies a rule to another's output. So a
word with two senses does not join the synonyms of one to those of the other.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lkb.errors import InputError
from lkb.exports.selection import Selection
from lkb.exports.synonyms.terms import SearchTerms, engine_tokens
from lkb.exports.synonyms.vocabulary import everyday, native_senses, site_vocabulary
from lkb.graph.adjacency import Adjacency
from lkb.io.tables.source import TableOptions
from lkb.paths import StrPath
from lkb.relations import BY_CODE, HYPERNYM, HYPONYM, SYNONYM, parse_relations
from lkb.senses.inventory import Inventory, split
from lkb.storage.layout import LABELS, RUDE_MASK, VARIETY_MASK, StoredSense, answers_id

if TYPE_CHECKING:
    from lkb.knowledge_base import KnowledgeBase

DEFAULT_CONFIDENCE = 0.7
DEFAULT_LIMIT = 4
# The shares of its confidence that a rule keeps where the site's word is used in another sense,
# where the query usually means something else, and where hardly anyone types the query.
_UNUSED_SENSE, _MINOR_SENSE, _RARE_WORD = 0.5, 0.8, 0.9
_RARE_ZIPF = 2.5
# Nobody types a word alone for a sense that comes after these.
_KNOWN_SENSES = 2
# Old dictionaries list every loose synonym. Outside the core lexicon, a rule pays this for each
# answer that its query has, and for each that its word has, ahead of the other; up to a few.
_PER_BETTER_ANSWER, _MOST_BETTER_ANSWERS = 0.06, 5
# It pays this too where the query has so many synonyms that it must have several meanings.
_VAGUE_QUERY, _MANY_SYNONYMS = 0.12, 4
_LONGEST_RESPELLED = 3
_EXAMPLES_IN_A_NOTE = 10


class Expansion(NamedTuple):
    """A search for the word `query` should also find the word `found`."""

    query: int
    found: int
    relation: int
    confidence: float
    by_user: bool
    sense: StoredSense | None
    """The sense of `found` that it goes with."""
    votes: int
    sources: int


class Rule(NamedTuple):
    queries: list[str]
    """The spellings of one word."""
    found: list[str]
    """What else they find, best first."""


def _codes(selection: Selection) -> list[int]:
    codes = parse_relations(selection.relation) or {SYNONYM}
    if not codes <= {SYNONYM, HYPERNYM, HYPONYM}:
        raise InputError("search rules can follow only synonym, hyponym and hypernym")
    return sorted(codes)


def _backwards(edges: Adjacency, words: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the value that each relation has as seen from its other word."""
    inverse = np.array([BY_CODE[code].inverse if code in BY_CODE else 0 for code in range(256)])
    backwards = np.empty_like(values)
    backwards[np.lexsort((inverse[edges.relation], words, edges.targets))] = values[
        np.lexsort((edges.relation, edges.targets, words))
    ]
    return backwards


def _answers_ahead(edges: Adjacency, words: np.ndarray) -> np.ndarray:
    """Return, for each edge, how many of its word's edges are surer."""
    keys = words * 2.0 + (1 - edges.confidence.astype(float))
    return np.asarray(np.searchsorted(np.sort(keys), keys) - edges.starts[words])


def _examples(terms: Iterable[str]) -> str:
    listed = list(terms)
    return ", ".join(listed[:_EXAMPLES_IN_A_NOTE]) + ", …" * (len(listed) > _EXAMPLES_IN_A_NOTE)


def _is_rude(sense: StoredSense) -> bool:
    return not {"vulgar", "offensive"}.isdisjoint(split(sense.labels))


class Rules:
    """The search rules of a selection, for the whole language or for one site's vocabulary."""

    def __init__(
        self,
        kb: "KnowledgeBase",
        selection: Selection,
        limit: int = DEFAULT_LIMIT,
        vocabulary: StrPath | Iterable[str] | None = None,
        terms: bool | None = None,
        stop_words: str = "inside",
        table: TableOptions | None = None,
    ) -> None:
        if not isinstance(limit, int) or limit < 0:
            raise InputError(f"limit must be a whole number from 0, not {limit!r}")
        self.selection, self._limit, self._codes = selection, limit, _codes(selection)
        least = selection.min_confidence
        self.least = DEFAULT_CONFIDENCE if least is None else least
        self.terms = SearchTerms(selection, stop_words)
        self._zipf = self.terms.zipf
        self._spellings = cache(self.terms.of)
        self._inventory = Inventory(selection.snapshot)
        self._answers = cache(self._inventory.answers)
        self._senses = cache(lambda word: native_senses(self._inventory, word, selection.variety))
        self.site = None
        if vocabulary is not None:
            self.site = site_vocabulary(kb, selection, self._inventory, vocabulary, table, terms)
            if missing := self.site.missing:
                selection.notes.append(
                    f"The network lacks {len(missing):,} of your terms, which `lkb export review` "
                    f"lists: {_examples(missing)}"
                )

    def senses_in_use(self, word: int) -> list[StoredSense]:
        if self.site and word in self.site.senses:
            return [s for s in self._senses(word) if s.id in self.site.senses[word]]
        return self._senses(word)[:1]

    def _with(self, senses: list[StoredSense], other: int, code: int) -> StoredSense | None:
        key = answers_id(other, code)
        return next((sense for sense in senses if key in self._answers(sense.id)), None)

    def _usual(self, word: int, other: int, code: int, in_core: bool) -> StoredSense | None:
        """Return the sense in use of `word` that goes with `other`, if there is one."""
        senses = self.senses_in_use(word)
        # The order of a word's senses is only a guess where the core lexicon has no entry for it.
        if in_core and not any(sense.example for sense in senses):
            senses = [s for s in self._senses(word) if s.pos in {used.pos for used in senses}]
        return self._with(senses, other, code)

    def _is_false_friend(self, query: int, found: int, code: int, sense: StoredSense) -> bool:
        """Whether only the other variety has `query` for this sense, while ours uses the word."""
        word = self.selection.words[query]
        local = self.selection.snapshot.lookup.variety(self.selection.variety)
        if local is None or local.preference(word) < 1:
            return False
        rows = map(split, (sense.word_labels or "").split("\n"))
        return any(row[:1] == [word] and local.other in row for row in rows) and any(
            own.pos == sense.pos
            and local.other not in split(own.labels)
            # Outside the core lexicon, this very sense often lacks its variety's label.
            and (own.example or not self._with([own], found, code))
            for own in everyday(self._senses(query))
        )

    def _as_in_the_singular(self, found: list[Expansion]) -> Iterator[Expansion]:
        """Engines drop plurals, so a rule for `cuecas` would also be one for `cueca`."""
        words, id_of = self.selection.words, self.selection.snapshot.vocabulary.id_of
        sure = {each[:2] for each in found if each.confidence >= self.least}
        for each in found:
            query = words[each.query]
            shadowed = query.endswith("s") and self._zipf(query[:-1]) > self._zipf(query)
            singular = id_of(query[:-1]) if shadowed and not each.by_user else -1
            if singular < 0 or (singular, each.found) in sure:
                yield each

    def _weighed(
        self, query: int, found: int, code: int, in_core: bool
    ) -> tuple[float, StoredSense | None]:
        """Return the share of its confidence that a relation keeps as a rule, and its sense."""
        back, words = BY_CODE[code].inverse, self.selection.words
        is_rare = min(map(self._zipf, engine_tokens(words[query])), default=0) < _RARE_ZIPF
        share = _RARE_WORD if is_rare else 1.0
        sense = self._usual(found, query, back, in_core)
        if sense is None:
            share, sense = share * _UNUSED_SENSE, self._with(self._senses(found), query, back)
        elif _is_rude(sense) or self._is_false_friend(query, found, code, sense):
            share *= _UNUSED_SENSE
        if self._usual(query, found, code, in_core):
            return share, sense
        # On a site that never uses the query's word, people who type it mean what the site has.
        is_free = self.site is not None and query not in self.site.senses
        is_minor = is_free and self._with(self._senses(query)[:_KNOWN_SENSES], found, code)
        return share * (_MINOR_SENSE if is_minor else _UNUSED_SENSE), sense

    def _may_be_found(self) -> np.ndarray:
        """Return a mask of the words that a search may be widened to."""
        allowed = np.zeros(len(self.selection.words), bool)
        if self.site:
            allowed[list(self.site.senses)] = True
            return allowed
        labels, bits = self.selection.snapshot.vocabulary.labels, np.zeros(len(allowed), int)
        bits[list(labels)] = list(labels.values())
        allowed = bits & (RUDE_MASK | LABELS["misspelt"]) == 0
        if variety := self.selection.variety:
            allowed &= bits & VARIETY_MASK != VARIETY_MASK - LABELS[variety]
        return np.asarray(allowed)

    def candidates(self, least: float) -> list[Expansion]:
        """Return the expansions that are this sure, and the user's own, best first by query."""
        selection, names = self.selection, tuple(BY_CODE[code].name for code in self._codes)
        edges = selection.snapshot.adjacency(selection.graph.name, names, selection.pos)
        queries, by_user, allowed = edges.row_words(), edges.by_user(), self._may_be_found()
        # A search finds every use of the added word, so it too must usually mean the searched one.
        ahead = np.minimum(_answers_ahead(edges, queries), _MOST_BETTER_ANSWERS)
        loose = _PER_BETTER_ANSWER * (ahead + _backwards(edges, queries, ahead)) / 2
        shown = np.bincount(queries[edges.confidence >= 0.5], minlength=len(allowed))
        loose += _VAGUE_QUERY * (shown[queries] >= _MANY_SYNONYMS)
        sure = np.minimum(edges.confidence, _backwards(edges, queries, edges.confidence))
        sure = np.where(edges.in_core() | (edges.relation != SYNONYM), sure, sure * (1 - loose))
        keep = (by_user | (sure >= np.float32(least))) & np.isin(edges.relation, self._codes)
        keep &= allowed[edges.targets] | (by_user & (self.site is None))
        columns = queries, edges.targets, edges.relation, sure, by_user, edges.votes, edges.sources
        found = []
        for query, target, code, confidence, own, votes, sources, in_core in zip(
            *(column[keep].tolist() for column in (*columns, edges.in_core())), strict=True
        ):
            share, sense = self._weighed(query, target, code, in_core)
            confidence = 1.0 if own else round(confidence * share, 3)
            if confidence >= least:
                found.append(Expansion(query, target, code, confidence, own, sense, votes, sources))
        found = list(self._as_in_the_singular(found))
        return sorted(found, key=lambda e: (e.query, not e.by_user, -e.confidence, e.found))

    def accepted(self, candidates: list[Expansion]) -> Iterator[Expansion]:
        """Yield the candidates that become rules. The user's own pass any limit."""
        refused: dict[str, None] = {}
        for _, group in groupby(candidates, lambda expansion: expansion.query):
            room = self._limit
            for expansion in group:
                unsafe = [word for word in expansion[:2] if not self._spellings(word)]
                if expansion.by_user:
                    refused |= {self.selection.words[word]: None for word in unsafe}
                fits = expansion.by_user or (room > 0 and expansion.confidence >= self.least)
                if fits and not unsafe:
                    room -= 1
                    yield expansion
        if refused:
            self.selection.notes.append(
                f"Left out {len(refused):,} of your own terms, for a stop word (see --stop-words) "
                f"or a sign that tokenisers drop: {_examples(refused)}"
            )

    def made(self) -> list[Rule]:
        """Return the rules in alphabetical order."""
        # A word with two spellings needs a rule even if it has no synonym.
        in_graph = np.diff(self.selection.adjacency.starts) > 0
        in_graph &= [word.count(" ") < _LONGEST_RESPELLED for word in self.selection.words]
        added: dict[int, list[str]] = {
            word: []
            for word in self.selection.spellings()
            if in_graph[word] and (self.site is None or word in self.site.senses)
        }
        for expansion in self.accepted(self.candidates(self.least)):
            added.setdefault(expansion.query, []).extend(self._spellings(expansion.found))
        rules = (
            Rule(own := self._spellings(word), [t for t in dict.fromkeys(found) if t not in own])
            for word, found in added.items()
        )
        return sorted(rule for rule in rules if len(rule.queries) + len(rule.found) > 1)
