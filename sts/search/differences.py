"""Accounting for the words in which two texts differ, and for the order of those that they share.

A model takes `iPhone 15` for `iPhone 15 Pro`. So duplicates and mismatched hits are decided here,
and a model is asked only about what this leaves in doubt.
"""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, Indel, LCSseq

from lkb.memo import Memo
from lkb.morphology.lists import word_set
from lkb.morphology.normal_form import unaccented
from lkb.pos import ADJECTIVE, NOUN, VERB
from lkb.relations import BY_CODE, BY_NAME, SYNONYM
from lkb.text.reader import QUESTION
from lkb.text.values import UNIT_WORDS
from sts.alignment.aligner import Aligner
from sts.alignment.lexicon import MODELS, NO_VECTOR, VECTOR_SCALE, load_lexicon
from sts.alignment.words import FUNCTION_WORDS, Word, records, spellings
from sts.models.scorer import Scorer
from sts.models.shipped.model import FastScorer
from sts.search.courtesy import without_courtesy
from sts.search.questions import FRAME_WORDS

if TYPE_CHECKING:
    from lkb import KnowledgeBase

# How two aligned words compare. The later, the further apart.
SAME, RESPELLED, DOUBTFUL, INFLECTED, UNRELATED = range(5)

_ARTICLES = {
    "o": "o",
    "os": "o",
    "um": "o",
    "uns": "o",
    "a": "a",
    "as": "a",
    "uma": "a",
    "umas": "a",
}
_CONTRACTIONS = {
    stem + ending: (preposition, _ARTICLES[ending])
    for preposition, stem in {"de": "d", "em": "n", "por": "pel"}.items()
    for ending in _ARTICLES
    if stem != "pel" or ending[0] != "u"
} | {"ao": ("a", "o"), "aos": ("a", "o"), "à": ("a", "a"), "às": ("a", "a")}
_MARKERS = word_set("de em por para com sem não e ou até desde contra sobre sob após só apenas")
_DENIALS = word_set("não sem")
_MY = word_set("meu minha meus minhas")
_OWNERS = {
    form: owner
    for owner, forms in {
        "meu": _MY,
        "teu": word_set("teu tua teus tuas"),
        "seu": word_set("seu sua seus suas"),
        "nosso": word_set("nosso nossa nossos nossas"),
        "vosso": word_set("vosso vossa vossos vossas"),
    }.items()
    for form in forms
}
# Markers that a rewording may exchange. `de` and `para` are not among them: voo de Lisboa.
_LOOSE_MARKERS = frozenset(
    map(
        frozenset, [*(("", m) for m in ("de", "em", "para", "a", "e")), ("a", "para"), ("de", "em")]
    )
)
_DIRECTIONS = dict.fromkeys(("em", "a", "por"), "para")
_OPTIONAL = word_set("é são está estão estou se")
_MOVABLE = word_set("ainda já também hoje ontem amanhã agora me se lhe")
_WANTING = word_set("quero queria gostaria desejo pretendo preciso necessito")
_ASKING = word_set("como onde quando quanto quanta quantos quantas qual quais quem porque posso")
_DOTTED = re.compile(r"([^\W\d_]{2,})[./]")
_DERIVED = [BY_NAME[name].code for name in ("nominalisation-of", "has-nominalisation")]
_LEAST_CONFIDENCE, _SURE_CONFIDENCE = 0.5, 0.75
_MOST_UNSHARED, _MOST_MOVED = 16, 24
_RARE_ZIPF, _TYPO_MARGIN, _SHORTEST_TYPO, _LONG_WORD = 2.8, 1.0, 4, 9
_OF_A_KIND, _PLURAL_MARGIN = 0.4, 0.8


class Item(NamedTuple):
    """A word, or a number with its unit, and the little words that lead up to it."""

    text: str
    word: Word
    marker: str
    """Its prepositions, conjunctions and negation."""
    gender: str
    owner: str
    place: int

    @property
    def denied(self) -> bool:
        return not _DENIALS.isdisjoint(self.marker.split())

    def __str__(self) -> str:
        return " ".join(filter(None, (self.marker, self.owner, self.text)))


def items(words: list[Word]) -> list[Item]:
    found: list[Item] = []
    markers: list[str] = []
    gender = owner = ""
    for word, after in zip(words, (*spellings(words[1:]), QUESTION), strict=True):
        text, leads = word.text, after != QUESTION
        if text == QUESTION or (text == "eu" and leads and not markers):
            continue
        # With no noun to come, it names something: bloco A, o meu.
        heads = leads and after not in _CONTRACTIONS and after not in _MARKERS
        if leads and text in _MARKERS:
            markers.append(text)
        elif leads and text in _CONTRACTIONS:
            preposition, gender = _CONTRACTIONS[text]
            markers.append(preposition)
        elif heads and text in _ARTICLES:
            gender = _ARTICLES[text]
        elif heads and text in _OWNERS:
            owner = _OWNERS[text]
        elif found and not markers and text in UNIT_WORDS and found[-1].text[-1].isdecimal():
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
        else:
            found.append(Item(text, word, " ".join(markers), gender, owner, len(found)))
            markers, gender, owner = [], "", ""
    return found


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
        changed = [(a, b) for a, b, how in self.pairs if how >= INFLECTED]
        return (
            [*map(str, self.only_a), *(str(a) for a, _ in changed)],
            [*map(str, self.only_b), *(str(b) for _, b in changed)],
        )

    @property
    def accounted(self) -> bool:
        unshared = self.only_a or self.only_b or any(how >= INFLECTED for *_, how in self.pairs)
        return not (unshared or self.reversed or self.scrambled or self.asks)


def parts_of_speech(word: Word) -> int:
    return int(records([word])["traits"][0, 1])


def _is_finite_verb(word: Word) -> bool:
    if word.text in FUNCTION_WORDS:
        return word.lemma.endswith("r")
    return (
        parts_of_speech(word) & VERB != 0 and word.lemma.endswith("r") and not is_participle(word)
    )


def is_participle(word: Word) -> bool:
    return word.text.removesuffix("s").endswith(("ado", "ada", "ido", "ida", "ído", "ída"))


def _is_bare_noun(item: Item) -> bool:
    classes = parts_of_speech(item.word)
    return (
        not item.marker and item.text not in FUNCTION_WORDS and (not classes or classes & NOUN > 0)
    )


def _is_one_verb(a: Item, b: Item) -> bool:
    """In another form, it may be the passive."""
    return (
        a.text == b.text and a.text not in FUNCTION_WORDS | FRAME_WORDS and _is_finite_verb(a.word)
    )


def _relates(pivot: Item, x: Item, y: Item) -> bool:
    """Whether the meaning changes when `x` and `y` pass to the other sides of `pivot`."""
    if pivot.marker or pivot.text in ("x", "vs") or _is_finite_verb(pivot.word):
        return True
    adjectives = parts_of_speech(x.word) & parts_of_speech(y.word) & ADJECTIVE
    return bool(adjectives) and parts_of_speech(pivot.word) == NOUN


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

    def __init__(self, aligner: Aligner) -> None:
        self.aligner, self._lexicon = aligner, aligner.lexicon
        self.relations = Memo(self._relations, 50_000).__getitem__
        """Returns the network's relations between a pair of words, each with its confidence."""
        self._kinship = Memo(self._how_related, 50_000).__getitem__

    def _relations(self, words: tuple[Word, Word]) -> dict[str, float]:
        if (links := self.aligner.links) is None:
            return {}
        ours, theirs = records(words)["nodes"][:, :2]
        graph = links.adjacency
        _, edges = graph.edges(ours.repeat(2), np.tile(theirs, 2))
        sure = graph.by_user(edges) | graph.in_core(edges)
        found = sorted(zip(np.maximum(graph.confidence[edges], sure), edges, strict=True))
        return {BY_CODE[int(graph.relation[e])].name: float(c) for c, e in found}

    def _is_typo(self, typed: Word, meant: Word) -> bool:
        a, b, zipf = unaccented(typed.text), unaccented(meant.text), self._lexicon.zipf
        if len(a) < _SHORTEST_TYPO or not (a + b).isalpha() or zipf(typed.text) >= _RARE_ZIPF:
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

    def _inflected_alike(self, a: Word, b: Word) -> bool:
        """Whether two synonyms have one number, or one tense and person."""
        links = self.aligner.links
        if links is None or not (_is_finite_verb(a) or _is_finite_verb(b)):
            return (a.text != a.lemma and a.text[-1] == "s") == (b.text[-1] == "s") or (
                a.text[-1] == "s" and b.text == b.lemma
            )
        ours, theirs = (
            {form.features for form in links.kb.forms(w.lemma) if form.form == w.text}
            for w in (a, b)
        )
        return not ours.isdisjoint(theirs)

    def _how_related(self, words: tuple[Word, Word]) -> int:
        a, b = words
        if self._is_typo(a, b) or self._is_typo(b, a) or (a.opaque and a.lemma == b.lemma):
            return RESPELLED
        if a.text in _WANTING and b.text in _WANTING:
            return DOUBTFUL
        if {a.lemma, a.other_lemma} & {b.lemma, b.other_lemma}:
            return INFLECTED
        relations = self.relations(words)
        if relations.get("antonym", 0) >= _LEAST_CONFIDENCE:
            return UNRELATED
        if relations.get(BY_CODE[SYNONYM].name, 0) >= _SURE_CONFIDENCE:
            return DOUBTFUL if self._inflected_alike(a, b) else INFLECTED
        derived = any(BY_CODE[code].name in relations for code in _DERIVED)
        return DOUBTFUL if derived and a.text == a.lemma and b.text == b.lemma else UNRELATED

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

    def _aligned(self, a: list[Item], b: list[Item], typed: str) -> dict[int, tuple[int, int]]:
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
        if min(len(ours), len(theirs)) > _MOST_MOVED:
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
            kinds = {
                (a[i], b[j]): self._kinship((a[i].word, b[j].word))
                for i in ours
                for j in theirs
                if a[i].text == a[i].word.text and b[j].text == b[j].word.text
            }
            for how in sorted(set(kinds.values()) - {UNRELATED}):
                pair_off(lambda x, y, how=how: kinds.get((x, y)) == how, how)  # type: ignore[misc]
        return found

    def _of_a_kind(self, x: Item, y: Item, exchanged: bool) -> bool:
        """Whether they could fill the same slot: two numbers, cities, colours or unknown names."""
        if x.text[0].isdecimal() or y.text[0].isdecimal():
            units = [item.word.text != item.text and item.text.split()[-1][:4] for item in (x, y)]
            return x.text[0].isdecimal() == y.text[0].isdecimal() and units[0] == units[1]
        table = records([x.word, y.word])
        ours, theirs = self._lexicon.vectors[table["row"]] / VECTOR_SCALE
        classes = table["traits"][:, 1].tolist()
        # Lisboa Recife and Recife Lisboa are two journeys, and nothing but their order says so.
        bare_nouns = x.marker == y.marker == "" and set(classes) == {NOUN} and x.text != y.text
        return bool(
            (table["row"] == NO_VECTOR).all()
            or (ours @ theirs >= _OF_A_KIND and bool(classes[0]) == bool(classes[1]))
            or (exchanged and bare_nouns and not self._has_plural(x) and not self._has_plural(y))
        )

    def _has_plural(self, item: Item) -> bool:
        """Names have none."""
        text, zipf = item.word.lemma, self._lexicon.zipf
        plurals = (f"{text}s", f"{text}es", f"{text[:-1]}is", f"{text[:-1]}ns", f"{text[:-2]}ões")
        return max(map(zipf, plurals)) > zipf(text) - _PLURAL_MARGIN

    def _order(self, pairs: list[tuple[Item, Item, int]], places: list[int]) -> Iterator[str]:
        """Yield what each two items that changed places or markers do to the meaning."""
        in_order = Indel.opcodes(places, sorted(places)).as_matching_blocks()
        still = {start + n for start, _, size in in_order for n in range(size)}
        moved = [n for n, (a, b, _) in enumerate(pairs) if n not in still or a.marker != b.marker]
        if len(moved) > _MOST_MOVED:
            yield "scrambled"
            return
        for i, j in combinations(moved, 2):
            first, second, third, fourth = (
                _DIRECTIONS.get(item.marker, item.marker) for item in (*pairs[i][:2], *pairs[j][:2])
            )
            if first != second and (first, second) == (fourth, third):
                yield "reversed"
        for one in set(moved) - still:
            for other in range(len(pairs)):
                i, j = sorted((one, other))
                if places[i] <= places[j]:
                    continue
                (x, x_there, _), (y, y_there, _) = pairs[i], pairs[j]
                between = [pairs[n] for n in range(i, j) if places[j] < places[n] < places[i]]
                pivots = [pivot for pivot, *_ in between]
                exchanged = places[i] - places[j] == j - i == len(pivots) + 1
                nouns = all(map(_is_bare_noun, (x, x_there, y, y_there)))
                if nouns and any(_is_one_verb(a, b) for a, b, _ in between):
                    yield "reversed"
                elif (x.marker != x_there.marker and y.marker != y_there.marker) or (
                    any(_relates(pivot, x, y) for pivot in pivots)
                    or (not {x.text, y.text} & FUNCTION_WORDS and self._of_a_kind(x, y, exchanged))
                ):
                    yield "scrambled"
                elif _MOVABLE.isdisjoint((x.text, y.text)):
                    yield "moved"

    def compare(self, a: str, b: str) -> Differences:
        """Account for the differences of two checked texts."""
        read = self.aligner.read(a, b)
        first, second = map(without_courtesy, read)
        first, second = self._joined(first, second), self._joined(second, first)
        ours, theirs = items(first), items(second)
        found = self._aligned(ours, theirs, f"{a} {b}")
        taken = {place for place, _ in found.values()}
        only_a = [item for n, item in enumerate(ours) if n not in found]
        only_b = [item for n, item in enumerate(theirs) if n not in taken]
        # A title leaves out the verb (elevador avariado), and Brazil the pronoun (acendeu-se).
        lone = only_a + only_b
        copula = len(lone) == 1 and lone[0].text in _OPTIONAL and not lone[0].marker
        if copula:
            only_a, only_b = [], []
        aligned = [(ours[i], theirs[j], how) for i, (j, how) in sorted(found.items())]
        pairs = list(self._agreeing(aligned, read, a, b))
        places = [j for _, (j, _) in sorted(found.items())]
        order = set(self._order(pairs, places))
        in_a_sentence = bool(order) and any(_is_finite_verb(item.word) for item in ours)
        return Differences(
            pairs,
            only_a,
            only_b,
            "reversed" in order,
            "scrambled" in order,
            copula or in_a_sentence or any(how == DOUBTFUL for *_, how in pairs),
            _asks_alone(first, second, b) or _asks_alone(second, first, a),
        )

    def _agreeing(
        self, pairs: list[tuple[Item, Item, int]], read: tuple[list[Word], ...], *typed: str
    ) -> Iterator[tuple[Item, Item, int]]:
        """Add what the little words say. Gender may differ only where a synonym changes it."""
        reworded: bool | None = None
        for a, b, how in pairs:
            regendered = how == SAME and a.gender and b.gender and a.gender != b.gender
            if regendered or (how == INFLECTED and self._agree(a.word, b.word)):
                if reworded is None:
                    own = [self.aligner.reader.read(text) for text in typed]
                    reworded = any(each == DOUBTFUL for *_, each in pairs) or any(
                        {w.lemma for w in now} - {w.lemma for w in before}
                        for now, before in zip(read, own, strict=True)
                    )
                how = RESPELLED if reworded else INFLECTED
            yield a, b, max(how, _markers(a, b))

    @staticmethod
    def _agree(a: Word, b: Word) -> bool:
        """Whether they are one adjective or participle in two genders."""
        adjectives = all(parts_of_speech(w) & ADJECTIVE or is_participle(w) for w in (a, b))
        return adjectives and a.text.rstrip("aos") == b.text.rstrip("aos")


def comparer_for(kb: "KnowledgeBase | None", scorer: Scorer | None = None) -> Comparer:
    """An aligner takes time and memory to make, so a shipped model's is used if it will do."""
    lexicon = load_lexicon(MODELS / "fast")
    if isinstance(scorer, FastScorer) and scorer.kb is kb and scorer.lexicon is lexicon:
        return Comparer(scorer.aligner())
    return Comparer(Aligner(lexicon, kb))
