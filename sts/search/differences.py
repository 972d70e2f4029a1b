"""Accounting for the words in which two texts differ, and for the order of those that they share.

A model takes `iPhone 15` for `iPhone 15 Pro`. So duplicates and mismatched hits are decided here,
and a model is asked only about what this leaves in doubt.
"""

import re
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel, LCSseq

from lkb.memo import Memo
from lkb.morphology.endings import inflections
from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import unaccented
from lkb.morphology.varieties import exclusive_words, variety_pairs
from lkb.pos import ADJECTIVE
from lkb.relations import BY_CODE, BY_NAME, SYNONYM
from lkb.text.reader import QUESTION
from sts.alignment.aligner import aligner_for
from sts.alignment.directions import run_opposite_ways
from sts.alignment.items import Item, is_finite_verb, is_participle, items
from sts.alignment.lexicon import MODELS, load_lexicon
from sts.alignment.words import FUNCTION_WORDS, Word, WordPair, lemmas, nodes, spellings
from sts.search.courtesy import without_courtesy
from sts.search.word_order import MOST_MOVED, REVERSED, SCRAMBLED, changes_of_order

if TYPE_CHECKING:
    from lkb import KnowledgeBase

# How two aligned words compare. The later, the further apart.
SAME, RESPELLED, DOUBTFUL, INFLECTED, UNRELATED = range(5)

# Markers that a rewording may exchange. `de` and `para` are not among them: voo de Lisboa.
_LOOSE_MARKERS = frozenset(
    map(
        frozenset, [*(("", m) for m in ("de", "em", "para", "a", "e")), ("a", "para"), ("de", "em")]
    )
)
_OPTIONAL = word_set("é são está estão estou se")
_WANTING = word_set("quero queria gostaria desejo pretendo preciso necessito")
_ASKING = word_set("como onde quando quanto quanta quantos quantas qual quais quem porque posso")
_DOTTED = re.compile(r"([^\W\d_]{2,})[./]")
_DERIVED = [BY_NAME[name].code for name in ("nominalisation-of", "has-nominalisation")]
_LEAST_CONFIDENCE, _SURE_CONFIDENCE = 0.5, 0.9
_MOST_UNSHARED = 16
_RARE_ZIPF, _TYPO_MARGIN, _SHORTEST_TYPO, _LONG_WORD = 2.8, 1.0, 4, 9


class Differences(NamedTuple):
    pairs: list[tuple[Item, Item, int]]
    """The aligned items, in the first text's order, with how they compare."""
    only_a: list[Item]
    only_b: list[Item]
    reversed: bool
    """Whether two things have changed places: who does what, from where to where."""
    scrambled: bool
    """Whether the order differs in a way that may change the meaning."""
    doubtful: bool
    """Whether a model must confirm the rest: synonyms, other prepositions, a sentence's order."""
    asks: bool
    """Whether one is a question and the other is not."""

    def unaccounted(self) -> tuple[list[str], list[str]]:
        """Return the words of each text that the other has no equivalent of."""
        changed = [(str(a), str(b)) for a, b, how in self.pairs if how >= INFLECTED]
        return (
            [*map(str, self.only_a), *(a for a, _ in changed)],
            [*map(str, self.only_b), *(b for _, b in changed)],
        )

    @property
    def accounted(self) -> bool:
        unshared = self.only_a or self.only_b or any(how >= INFLECTED for *_, how in self.pairs)
        return not (unshared or self.reversed or self.scrambled or self.asks)


def look_alike(a: Word, b: Word) -> bool:
    """Whether two words of one class differ in one letter: barraco and barraca, avó and avô."""
    ours, theirs = unaccented(a.text), unaccented(b.text)
    alike = len(ours) == len(theirs) and OSA.distance(ours, theirs) <= 1
    return alike and a.text not in FUNCTION_WORDS and a.pos & b.pos > 0


def _features(word: Word) -> set[str]:
    rules = [rule for lemma, rule in inflections().candidates(word.text) if lemma == word.lemma]
    return {"" if word.text == word.lemma else word.text}.union(*(r.features for r in rules))


def _inflected_alike(a: Word, b: Word) -> bool:
    """Whether two synonyms have one number, or one tense and person."""
    if is_finite_verb(a) or is_finite_verb(b):
        return not _features(a).isdisjoint(_features(b))
    return (a.text != a.lemma and a.text[-1] == "s") == (b.text[-1] == "s") or (
        a.text[-1] == "s" and b.text == b.lemma
    )


def _asks_alone(question: list[Word], other: list[Word], typed: str) -> bool:
    """A statement is no question, but people in a hurry leave out the question mark."""
    if question[-1].text != QUESTION or QUESTION in spellings(other):
        return False
    hurried = typed[0].islower() and typed[-1] not in ".!"
    return not hurried and _ASKING.isdisjoint(spellings(other[:3]))


def _markers(a: Item, b: Item) -> int:
    if a.owner != b.owner and {a.owner, b.owner} != {"", "meu"}:
        return INFLECTED
    if a.marker == b.marker:
        return SAME
    return DOUBTFUL if frozenset((a.marker, b.marker)) in _LOOSE_MARKERS else INFLECTED


class Comparer:
    """Holds for one revision of the network. Threads may share it."""

    def __init__(self, kb: "KnowledgeBase | None") -> None:
        self._lexicon = load_lexicon(MODELS / "fast")
        self.aligner = aligner_for(self._lexicon, kb)
        self.relations = Memo(self._relations, 50_000).__getitem__
        """Returns the network's relations between a pair of words, each with its confidence."""
        edits = [] if kb is None else kb.edits()
        # Equivalents only if the texts are from two countries, as mala and bolsa.
        self._regional = {
            frozenset(pair)
            for *pair, _ in variety_pairs()
            if exclusive_words().keys().isdisjoint(pair)
        } - {frozenset((edit.a, edit.b)) for edit in edits}
        self._kinship = Memo(self._how_related, 50_000).__getitem__

    def _relations(self, words: tuple[Word, Word]) -> dict[str, float]:
        if (links := self.aligner.links) is None:
            return {}
        graph, pairs = links.adjacency, product(*map(nodes, words))
        if not (places := [place for pair in pairs for place in graph.between(*pair)]):
            return {}
        edges = np.array(places)
        sure = graph.by_user(edges) | graph.in_core(edges)
        confidence = np.maximum(graph.confidence[edges], sure).tolist()
        found = sorted(zip(confidence, graph.relation[edges].tolist(), strict=True))
        return {BY_CODE[code].name: value for value, code in found}

    def _is_typo(self, typed: Word, meant: Word) -> bool:
        if (zipf := self._lexicon.zipf)(typed.text) >= _RARE_ZIPF:
            return False
        a, b = unaccented(typed.text), unaccented(meant.text)
        if len(a) < _SHORTEST_TYPO or not (a + b).isalpha():
            return False
        edits, is_word = OSA.distance(a, b, score_cutoff=2), self.aligner.reader.is_word
        if edits > 1 + (len(b) >= _LONG_WORD and a[:5] == b[:5]) or is_word(typed.text):
            return False
        # Another first letter makes another word (anormal), and a last one a name (Ivone, Ivona).
        if edits and (not {a[0], b[0]} <= set(a[:2]) & set(b[:2]) or a[1:] == b):
            return False
        if a[:-1] == b[:-1] and a != b and {a[-1], b[-1]} <= set("aeo"):
            return False
        known = is_word(meant.text) and not zipf(typed.text)
        return not edits or known or zipf(meant.text) > zipf(typed.text) + _TYPO_MARGIN

    def _how_related(self, words: tuple[Word, Word]) -> int:
        a, b = words
        if self._is_typo(a, b) or self._is_typo(b, a) or (a.opaque and a.lemma == b.lemma):
            return RESPELLED
        if a.text in _WANTING and b.text in _WANTING:
            return DOUBTFUL
        if {a.lemma, a.other_lemma} & {b.lemma, b.other_lemma}:
            return INFLECTED
        if {a.lemma, b.lemma} in self._regional:
            return UNRELATED
        relations = self.relations(words)
        if relations.get("antonym", 0) >= _LEAST_CONFIDENCE or (relations and look_alike(a, b)):
            return UNRELATED
        if relations.get(BY_CODE[SYNONYM].name, 0) >= _SURE_CONFIDENCE:
            return DOUBTFUL if _inflected_alike(a, b) else INFLECTED
        derived = any(BY_CODE[code].name in relations for code in _DERIVED)
        return DOUBTFUL if derived and a.text == a.lemma and b.text == b.lemma else UNRELATED

    def _how_alike(self, a: Item, b: Item) -> int:
        measures = a.text != a.word.text or b.text != b.word.text
        return UNRELATED if measures else self._kinship((a.word, b.word))

    def _abbreviates(self, short: str, full: str, dotted: set[str]) -> bool:
        if short not in dotted or not full.isalpha() or len(full) < len(short) + 2:
            return False
        a, b = unaccented(short), unaccented(full)
        if a[0] != b[0] or LCSseq.similarity(a, b) < len(a):
            return False
        # A real word before a full stop is more likely to end a sentence.
        return not self.aligner.reader.is_word(short) or (
            b.startswith(a) and len(a) <= 4 and a[-1] not in "aeiou" and self._lexicon.zipf(a) < 4
        )

    def _joined(self, words: list[Word], other: list[Word]) -> list[Word]:
        """Read two words as the other text's one: em baixo, smart watch."""
        lacking = set(spellings(other)).difference(spellings(words))
        if not lacking:
            return words
        found = words[:1]
        for word in words[1:]:
            whole = found[-1].text + word.text
            if whole in lacking and whole.isalpha() and len(found[-1].text) > 1:
                found[-1] = self.aligner.reader.word(whole)
            else:
                found.append(word)
        return found

    def _aligned(
        self, a: list[Item], b: list[Item], typed: str, give_up: bool
    ) -> dict[int, tuple[int, int]]:
        """Return each aligned place of `a`, with its place in `b` and how the words compare."""
        keys = [[(item.marker, item.text) for item in side] for side in (a, b)]
        found = {
            start + n: (other + n, SAME)
            for start, other, size in Indel.opcodes(*keys).as_matching_blocks()
            for n in range(size)
        }
        taken = {place for place, _ in found.values()}
        ours = [n for n in range(len(a)) if n not in found]
        theirs = [n for n in range(len(b)) if n not in taken]
        if min(len(ours), len(theirs)) > MOST_MOVED:
            return found

        def pair_off(test: Callable[[Item, Item], bool], how: int) -> None:
            for i in list(ours) if theirs else ():
                if (j := next((j for j in theirs if test(a[i], b[j])), None)) is not None:
                    found[i] = j, how
                    ours.remove(i)
                    theirs.remove(j)

        pair_off(lambda x, y: x.text == y.text and x.marker == y.marker, SAME)
        pair_off(lambda x, y: x.text == y.text, SAME)
        if ours and theirs and max(len(ours), len(theirs)) <= _MOST_UNSHARED:
            if dotted := set(_DOTTED.findall(typed.lower())):
                shortens = self._abbreviates
                pair_off(
                    lambda x, y: (
                        shortens(x.text, y.text, dotted) or shortens(y.text, x.text, dotted)
                    ),
                    RESPELLED,
                )
            options = []
            for i in ours:
                own = [(self._how_alike(a[i], b[j]), i, j) for j in theirs]
                options += (related := [option for option in own if option[0] != UNRELATED])
                if give_up and not related and a[i].text not in _OPTIONAL:
                    return found
            for how, i, j in sorted(options):
                if i not in found and j in theirs:
                    found[i] = j, how
                    theirs.remove(j)
        return found

    def compare(self, a: str, b: str, give_up: bool = False) -> Differences:
        """Account for the differences of two checked texts, or `give_up` at the first failure."""
        read = self.aligner.read(a, b, exact=True)
        first, second = map(without_courtesy, read)
        first, second = self._joined(first, second), self._joined(second, first)
        ours, theirs = items(first), items(second)
        found = self._aligned(ours, theirs, f"{a} {b}", give_up)
        taken = {place for place, _ in found.values()}
        only_a = [item for n, item in enumerate(ours) if n not in found]
        only_b = [item for n, item in enumerate(theirs) if n not in taken]
        # A title leaves out the verb (elevador avariado), and Brazil the pronoun (acendeu-se).
        lone = only_a + only_b
        copula = len(lone) == 1 and lone[0].text in _OPTIONAL and not lone[0].marker
        if copula:
            only_a, only_b = [], []
        aligned = [(ours[i], theirs[j], how) for i, (j, how) in sorted(found.items())]
        apart = give_up and (only_a or only_b)
        reworded = any(how == DOUBTFUL for *_, how in aligned)
        reworded = reworded or (not apart and self._was_reworded(read, a, b))
        pairs = [self._agreeing(*pair, reworded) for pair in aligned]
        order = set(() if apart else changes_of_order(pairs, self._lexicon))
        in_a_sentence = bool(order) and any(is_finite_verb(item.word) for item in ours)
        return Differences(
            pairs,
            only_a,
            only_b,
            REVERSED in order or (not apart and run_opposite_ways((first, second))),
            SCRAMBLED in order,
            copula or in_a_sentence or any(how == DOUBTFUL for *_, how in pairs),
            _asks_alone(first, second, b) or _asks_alone(second, first, a),
        )

    def _was_reworded(self, read: WordPair, a: str, b: str) -> bool:
        """Whether the aligner gave one text the other's equivalent of a word."""
        typed = map(self.aligner.reader.read, (a, b))
        return any({*lemmas(own)} - {*lemmas(now)} for own, now in zip(typed, read, strict=True))

    def _agreeing(self, a: Item, b: Item, how: int, reworded: bool) -> tuple[Item, Item, int]:
        """Add what the little words say. Gender may differ only where a synonym changes it."""
        regendered = how == SAME and a.gender and b.gender and a.gender != b.gender
        if regendered or (how == INFLECTED and self._agree(a.word, b.word)):
            how = RESPELLED if reworded else INFLECTED
        return a, b, max(how, _markers(a, b))

    @staticmethod
    def _agree(a: Word, b: Word) -> bool:
        """Whether they are one adjective or participle in two genders."""
        adjectives = all(w.pos & ADJECTIVE or is_participle(w) for w in (a, b))
        return adjectives and a.text.rstrip("aos") == b.text.rstrip("aos")
