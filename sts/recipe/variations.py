"""Pairs made by changing one thing in a training sentence, which the corpora seldom show.

Their labels follow from the change, and their scores are only bounded.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

from lkb import KnowledgeBase
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.text.tokens import NEGATIONS
from sts.alignment.lexicon import CENTIZIPF, POS
from sts.alignment.words import FUNCTION_WORDS, WordReader
from sts.recipe.corpora import (
    ANY,
    IMPLIED,
    NEITHER,
    ONE_WAY,
    OPPOSED,
    SAME,
    UNRELATED,
    Cases,
    Example,
)

Words = list[str]
_ARTICLES = frozenset(("o", "a", "os", "as", "um", "uma"))
_AUXILIARIES = frozenset(("está", "estão", "é", "são", "foi", "foram", "tem", "vai", "pode", "há"))
_FINITE = ("ou", "eu", "iu", "am", "em", "rá", "rão", "ava", "ei", "a", "e", "o")
_LONGEST = 18


class Change(NamedTuple):
    make: Callable[[Words], Words | None]
    share: float
    low: float
    high: float
    cases: Cases


class Variations:
    def __init__(self, kb: KnowledgeBase, reader: WordReader, seed: int) -> None:
        self.kb, self.reader, self.lexicon = kb, reader, reader.lexicon
        self.random = random.Random(seed)
        self.forms_of: dict[str, Words] = {}
        for form in self.lexicon.forms[:60_000]:
            word = reader.word(form)
            if word.text == form:
                for lemma in dict.fromkeys((word.lemma, word.other_lemma)):
                    self.forms_of.setdefault(lemma, []).append(form)
        self.nouns = [form for form in self.lexicon.forms[300:6000] if self.has_class(form, NOUN)]

    def _words(self, text: str) -> Words:
        return [word.text for word in self.reader.read(text)]

    def has_class(self, form: str, pos: int) -> bool:
        index = self.lexicon.index.get(form)
        known = index is not None and form not in FUNCTION_WORDS
        return known and self.lexicon.table[index, POS] == pos

    def _finite(self, words: Words, place: int) -> bool:
        form = words[place]
        inflected = (
            self.has_class(form, VERB) and form.endswith(_FINITE) and not form.endswith("do")
        )
        after_article = place > 0 and words[place - 1] in _ARTICLES
        return (form in _AUXILIARIES or inflected) and not after_article

    def replaced(self, words: Words, options: Callable[[str], Words]) -> Words | None:
        for place in self.random.sample(range(len(words)), len(words)):
            if choices := [form for form in options(words[place]) if form not in words]:
                return [*words[:place], self.random.choice(choices), *words[place + 1 :]]
        return None

    def _related(self, form: str, relation: str, votes: int, limit: int) -> Words:
        """Return common words of the network, inflected like `form`."""
        if form in FUNCTION_WORDS or len(form) < 3:
            return []
        lemma, found = self.reader.word(form).lemma, []
        for related in self.kb.related(lemma, relation, limit=limit):
            alike = [
                other
                for other in self.forms_of.get(related.word, ())
                if (other == related.word if form == lemma else other[-2:] == form[-2:])
                and self.lexicon.table[self.lexicon.index[other], CENTIZIPF] > 300
            ]
            if alike and related.votes >= votes:
                # When each is among the other's best, both are likely meant in their main sense.
                back = [answer.word for answer in self.kb.related(related.word, relation, limit=2)]
                found += alike[:1] if relation == "hypernym" or lemma in back else []
        return found

    def negated(self, words: Words) -> Words | None:
        if not NEGATIONS.isdisjoint(words):
            return [word for word in words if word != "não"] if words.count("não") == 1 else None
        place = next((n for n in range(len(words)) if self._finite(words, n)), None)
        if "com" in words and self.random.random() < 0.15:
            place = words.index("com")
            return [*words[:place], "sem", *words[place + 1 :]]
        if place is None:
            return None
        place -= place > 0 and words[place - 1] in ("se", "me", "lhe")
        adverb = self.random.choices(("não", "nunca", "jamais"), (12, 2, 1))
        return words[:place] + adverb + words[place:]

    def opposite(self, words: Words) -> Words | None:
        return self.replaced(words, lambda form: self._related(form, "antonym", 2, 2))

    def synonymous(self, words: Words) -> Words | None:
        return self.replaced(words, lambda form: self._related(form, "synonym", 4, 1))

    def general(self, words: Words) -> Words | None:
        if not NEGATIONS.isdisjoint(words):
            return None
        return self.replaced(
            words, lambda w: self._related(w, "hypernym", 3, 2) if self.has_class(w, NOUN) else []
        )

    def other_noun(self, words: Words) -> Words | None:
        return self.replaced(
            words, lambda w: [self.random.choice(self.nouns)] if self.has_class(w, NOUN) else []
        )

    def other_number(self, words: Words) -> Words | None:
        def others(form: str) -> Words:
            if form.isdecimal():
                return [str(abs(int(form) + self.random.choice((-3, -1, 1, 2, 10, 9 * int(form)))))]
            return []

        return self.replaced(words, others)

    def _phrase_starts(self, words: Words) -> list[int]:
        return [
            place
            for place in range(len(words) - 1)
            if words[place] in _ARTICLES
            and not any(self.has_class(words[place + 1], pos) for pos in (VERB, ADJECTIVE, ADVERB))
            and words[place + 1] not in FUNCTION_WORDS
        ]

    def roles_swapped(self, words: Words) -> Words | None:
        """Exchange the subject with a noun phrase after the verb."""
        starts = self._phrase_starts(words)
        verb = next((n for n in range(2, len(words)) if self._finite(words, n)), len(words))
        if not starts or starts[0] + 2 > verb:
            return None
        subject, changed = starts[0], list(words)
        if later := [start for start in starts if start > verb]:
            changed[subject : subject + 2] = words[later[0] : later[0] + 2]
            changed[later[0] : later[0] + 2] = words[subject : subject + 2]
        elif nouns := [n for n in range(verb + 1, len(words)) if self.has_class(words[n], NOUN)]:
            changed[subject + 1], changed[nouns[0]] = words[nouns[0]], words[subject + 1]
        bare = self.random.random() < 0.15 and subject == 0 and later  # as names are in Brazil
        if bare:
            for sentence in (words, changed):
                del sentence[later[0]], sentence[0]
        return changed

    def reordered(self, words: Words) -> Words | None:
        """Move words without changing who does what."""
        starts = self._phrase_starts(words)
        for start in starts:
            if start + 3 in starts and words[start + 2] == "e":
                first, second = words[start : start + 2], words[start + 3 : start + 5]
                return [*words[:start], *second, "e", *first, *words[start + 5 :]]
        for place in range(len(words) - 2, max(3, len(words) - 5), -1):
            if words[place] in ("em", "no", "na", "durante", "nesta", "neste", "após"):
                return words[place:] + words[:place]
        return None

    def shortened(self, words: Words) -> Words | None:
        shorter = self.reordered(words)
        if shorter is None or shorter[0] in _ARTICLES or not NEGATIONS.isdisjoint(words):
            return None
        return words[: len(words) - 1 - words[::-1].index(shorter[0])]

    def examples(self, train: list[Example], count: int) -> list[Example]:
        """Return about `count` pairs."""
        changes = [
            Change(self.negated, 0.15, 2.2, 3.3, OPPOSED),
            Change(self.opposite, 0.15, 2.2, 3.3, NEITHER),
            Change(self.other_number, 0.09, 2.4, 3.5, OPPOSED),
            Change(self.roles_swapped, 0.14, 2.2, 3.4, NEITHER),
            Change(self.other_noun, 0.1, 1.5, 3.6, NEITHER),
            Change(self.synonymous, 0.12, 4.6, 5.0, SAME),
            Change(self.reordered, 0.06, 4.8, 5.0, SAME),
            Change(self.general, 0.04, 3.8, 4.9, ONE_WAY),
            Change(self.shortened, 0.04, 3.6, 4.7, ONE_WAY),
        ]
        texts = [(example, self._words(example.a), self._words(example.b)) for example in train]
        made: list[Example] = []
        for change in changes:
            made += self._changed(texts, change, round(change.share * count))
        return made + self._unrelated(train, count // 16) + self._single_words(count // 16)

    def _changed(
        self, texts: list[tuple[Example, Words, Words]], change: Change, count: int
    ) -> list[Example]:
        made: list[Example] = []
        # News is long and scarce, so it would hardly be drawn without a weight.
        weights = [4 if example.corpus in ("ptpt", "ptbr") else 1 for example, _, _ in texts]
        for example, a, b in self.random.choices(texts, weights, k=60 * count):
            if len(made) == count:
                break
            original = list(b)
            changed = change.make(original) if len(b) <= _LONGEST else None
            if not changed or changed == original:
                continue
            low = change.low
            # Spoiling a true paraphrase teaches that the change counts amid other rewording.
            spoils = change.make in (self.negated, self.opposite) and len(a) <= _LONGEST
            if spoils and example.cases in (SAME, IMPLIED) and self.random.random() < 0.6:
                original, low = a, 1.5
            pair = " ".join(original), " ".join(changed)
            made.append(Example(*pair, "variation", low, change.high, change.cases))
        return made

    def _unrelated(self, train: list[Example], count: int) -> list[Example]:
        made: list[Example] = []
        while len(made) < count:
            first, second = self.random.sample(train, 2)
            a, b = ({word.lemma for word in self.reader.read(e.b)} for e in (first, second))
            if all(self.lexicon.index.get(lemma, 200) < 200 for lemma in a & b):
                made.append(Example(first.b, second.b, "variation", 1.0, 1.2, UNRELATED))
        return made

    def _single_words(self, count: int) -> list[Example]:
        """Queries are often one word, which no corpus has."""
        kinds = [
            (self.synonymous, 4.4, 5.0, SAME),
            (self.opposite, 1.5, 2.8, OPPOSED),
            (self.general, 2.8, 4.2, ONE_WAY),
            (self.other_noun, 1.0, 1.4, UNRELATED),
            (lambda words: self.forms_of.get(words[0], [])[1:2], 4.0, 5.0, ANY),
        ]
        made: list[Example] = []
        for make, low, high, cases in kinds:
            words = self.random.sample(self.lexicon.forms[200:8000], 7800)
            pairs = ((word, other[0]) for word in words if (other := make([word])))
            for _, (a, b) in zip(range(count // len(kinds)), pairs, strict=False):
                made += [Example(a, b, "variation", low, high, cases)] * (a != b)
        return made
