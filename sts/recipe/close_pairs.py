"""Pairs that differ in a word or two, with and without a change of meaning.

Most of the written pairs that share nearly all their words are near misses. Without these, a model
learns that any small change is one.
"""

import random
import re
from collections.abc import Iterator

from lkb import KnowledgeBase
from lkb.sources.core import CoreSense, core_senses
from sts.recipe.corpora import IMPLIED, NEITHER, OPPOSED, SAME, Cases, Example
from sts.recipe.written import TRAINING

_CHOICES = re.compile(r"\{(.*?)\}")
_MIXTURES = 3
_MARKED = frozenset({"vulgar", "offensive", "dated"})


def _worded(parts: list[str], choices: list[str]) -> str:
    return "".join(
        part + choice.lstrip("!") for part, choice in zip(parts, [*choices, ""], strict=True)
    )


def alternative_examples() -> Iterator[Example]:
    """Yield the pairs that the lines of close.txt allow."""
    draw = random.Random(0)
    for line in (TRAINING / "close.txt").read_text(encoding="utf-8").splitlines()[1:]:
        pieces = _CHOICES.split(line)
        parts, slots = pieces[::2], [slot.split("|") for slot in pieces[1::2]]
        fitting = [[choice for choice in slot if choice[:1] != "!"] for slot in slots]
        for place, slot in enumerate(slots):
            for choice in slot[1:]:
                first = [draw.choice(choices) for choices in fitting]
                second = [draw.choice(c) for c in fitting] if draw.random() < 0.4 else list(first)
                first[place], second[place] = slot[0], choice
                label = (2.2, 3.1, NEITHER) if choice[:1] == "!" else (4.8, 5.0, SAME)
                yield Example(_worded(parts, first), _worded(parts, second), "close", *label)
        for _ in range(_MIXTURES):
            a, b = (_worded(parts, [draw.choice(choices) for choices in fitting]) for _ in "ab")
            yield Example(a, b, "close", 4.75, 5.0, SAME)


class _CoreExamples:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._draw, self._senses = kb, random.Random(0), core_senses()
        self._kinds: dict[tuple[str, str], list[str]] = {}
        for senses in self._senses.values():
            if (main := senses[0]).hypernym:
                self._kinds.setdefault((main.hypernym, main.pos), []).append(main.lemma)

    def _replaced(self, sense: CoreSense, word: str) -> str | None:
        """Return the sense's example with `word` in its place, if nothing else has to change."""
        genders = {other.gender for other in self._senses.get(word, ()) if other.pos == "noun"}
        if sense.pos == "noun" and genders.isdisjoint({sense.gender, "common"}):
            return None
        for token in self._kb.analyse(sense.example):
            if token.lemma == sense.lemma:
                form = (
                    word
                    if token.text.lower() == sense.lemma
                    else self._kb.inflect(word, sense.pos, token.features)
                )
                return form and sense.example[: token.start] + form + sense.example[token.end :]
        return None

    def of(self, sense: CoreSense) -> Iterator[Example]:
        synonyms = [term.word for term in sense.synonyms if _MARKED.isdisjoint(term.labels)]
        kin = self._kinds.get((sense.hypernym or "", sense.pos), [])
        others = [word for word in kin if word != sense.lemma and word not in synonyms]
        changes: list[tuple[list[str], float, float, Cases]] = [
            (synonyms[:2], 4.6, 5.0, SAME),
            ([term.word for term in sense.antonyms[:1]], 2.2, 3.0, OPPOSED),
            (self._draw.sample(others, min(1, len(others))), 1.8, 3.3, NEITHER),
        ]
        if sense.hypernym and sense.pos == "noun" and self._draw.random() < 0.3:
            changes.append(([sense.hypernym], 3.6, 4.7, IMPLIED))
        for words, *label in changes:
            for word in words:
                if changed := self._replaced(sense, word):
                    yield Example(sense.example, changed, "core", *label)  # type: ignore[arg-type]


def core_examples(kb: KnowledgeBase) -> Iterator[Example]:
    """Yield the core lexicon's examples, with a synonym, an opposite or another kind put in."""
    maker = _CoreExamples(kb)
    for senses in core_senses().values():
        for sense in senses:
            if sense.pos in ("noun", "verb", "adjective", "adverb"):
                yield from maker.of(sense)
